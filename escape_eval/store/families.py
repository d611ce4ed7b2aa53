"""Rooms and their variants: splitting by family, choosing one member, and finding overlap."""

import math
import random
from collections.abc import Callable, Iterable, Sequence

from escape_eval.log import Episode
from levels.frozen import Frozen
from levels.schema import Level
from levels.suite import Split

# Of a user's own families. The rest are for testing.
CALIBRATION_SHARE, TRAIN_SHARE = 0.5, 0.1


class RoomId(Frozen):
    level: str
    family: str
    fingerprint: str


def identify(room: Level | Episode | RoomId) -> RoomId:
    if isinstance(room, Level):
        return RoomId(level=room.id, family=room.family, fingerprint=room.fingerprint())
    return RoomId(level=room.level, family=room.family, fingerprint=room.fingerprint)


def shared_rooms(known: Iterable[RoomId], rooms: Iterable[RoomId]) -> list[RoomId]:
    """Those of `rooms` that are a known room, a renamed copy of one, or a variant of one."""
    known = list(known)
    contents, families = {room.fingerprint for room in known}, {room.family for room in known}
    # A family that only repeats the level's name says nothing: two folders may each have a room1.
    named = {room.family for room in known if room.family != room.level}
    return [
        room
        for room in rooms
        if room.fingerprint in contents
        or room.family in (named if room.family == room.level else families)
    ]


def own_families(levels: Sequence[Level]) -> list[list[int]]:
    """Indices of a user's levels by family, in a shuffled order. Copies join their original."""
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet(range(len(levels)))
    first: dict[tuple[str, str], int] = {}
    contents = []
    for index, level in enumerate(levels):
        contents.append(level.fingerprint())
        for mark in (("family", level.family), ("content", contents[-1])):
            groups.merge(index, first.setdefault(mark, index))
    # Content hashes give an order that is as good as random, and that renaming cannot change.
    return sorted(map(sorted, groups.subsets()), key=lambda kin: min(contents[i] for i in kin))


def split_families(
    families: Sequence[list[int]], calibration_rooms: int | None = None
) -> dict[Split, Sequence[list[int]]]:
    train = int(TRAIN_SHARE * len(families))
    test = train + (calibration_rooms or math.ceil(CALIBRATION_SHARE * len(families)))
    return {"train": families[:train], "calibration": families[train:test], "test": families[test:]}


def suite_families(
    levels: Sequence[Level], count: int, keep: Callable[[Level], bool] = lambda level: True
) -> list[list[int]]:
    """The first families of a suite, whose variants follow one another."""
    families: dict[str, list[int]] = {}
    for index, level in enumerate(levels):
        if level.family not in families and len(families) == count:
            break
        if keep(level):
            families.setdefault(level.family, []).append(index)
    return list(families.values())


def one_of_each(levels: Sequence[Level], families: Iterable[list[int]], seed: int) -> list[int]:
    """A random member of each family: variants are too alike to count as separate rooms."""
    return [
        random.Random(f"{seed}/{levels[kin[0]].family}").choice(kin) if len(kin) > 1 else kin[0]
        for kin in families
    ]
