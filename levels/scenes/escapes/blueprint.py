"""What opens each lock of a room, and what each container hides. Nothing has a place yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from random import Random
from typing import NamedTuple

from levels.props.catalogue import PAIRS, thing, unrelated
from levels.scenes.art.carriers import CARRIERS
from levels.scenes.art.containers import CONTAINERS, Container
from levels.scenes.build import designed
from levels.scenes.ladder import MAX_PLACES, Difficulty
from levels.scenes.mechanism import Design, Mechanism, Prop
from levels.schema import EXIT

_MOST_CODES, _MOST_SPARES = 4, 3
# Places for each code, however few the rung gives.
_LEAST_LOOKALIKES = 2
_COLOURS = ("red", "green", "yellow", "orange", "pink", "purple")
# These lie flat in a drawer, and their targets could work a latch.
_TOOLS = ("screwdriver", "wrench", "hammer", "coin", "light bulb", "battery", "matchbox", "dart")
_ORNAMENTS = ("dice", "seashell", "hourglass")
_TARGETS = {pair.prop.name: pair.target.name for pair in PAIRS}


class Code(NamedTuple):
    mechanism: Mechanism
    answer: str
    design: Design


class Find(NamedTuple):
    """What one stage or container holds: a prop of a puzzle, or an item."""

    lock: int | None
    """The place in the chain of the lock that it belongs to. None for an item with no use."""
    prop: Prop | None = None
    item: str = ""
    in_the_dark: bool = False
    """Its writing shows only once its lamp is switched on."""

    @property
    def views(self) -> int:
        return len(self.prop.sights) if self.prop else 1


@dataclass(frozen=True)
class Blueprint:
    openers: Sequence[Code | str]
    """For each lock of the chain, its code or its item. The door is the last."""
    containers: Sequence[Container]
    """One for each lock but the door, and then one that has no lock."""
    hidden: Sequence[Find]
    """What each container holds."""
    shown: Sequence[Find]

    @property
    def locks(self) -> list[str]:
        return [*(container.name for container in self.containers[:-1]), EXIT]


def target_of(item: str) -> str:
    """What a lock that takes this item displays."""
    return _TARGETS.get(item) or item.replace(" key", " padlock")


def draw_blueprint(
    rng: Random, depth: int, hard: Difficulty, first_choice: Mechanism, others: Sequence[Mechanism]
) -> Blueprint:
    """Each container holds something without which the next lock stays shut."""
    spares = min(1 + hard.lookalikes // 4, _MOST_SPARES)
    # The close-ups that are left beside the door's and the containers'.
    places = MAX_PLACES - 1 - depth
    codes = _codes(rng, depth, hard, first_choice, others, places - spares)
    items = _items(rng, depth - len(codes), spares)
    openers = [codes.get(lock) or items.pop(0) for lock in range(depth)]
    needed = [
        [Find(lock, item=opener)]
        if isinstance(opener, str)
        else [Find(lock, prop) for prop in opener.design.props if prop.needed]
        for lock, opener in enumerate(openers)
    ]
    if written := [(finds, find) for finds in needed for find in finds if _is_written(find)]:
        finds, find = rng.choice(written)
        finds[finds.index(find)] = find._replace(in_the_dark=True)
    hidden = [_take_one(rng, finds) for finds in needed[1:]]
    shown = [find for finds in needed for find in finds]
    useless = [Find(None, item=item) for item in items]
    hidden.append(_take_one(rng, shown if any(find.views == 1 for find in shown) else useless))
    shown += useless
    used = sum(find.views for find in shown)
    wanted = max(hard.places - 1 - depth - used, _LEAST_LOOKALIKES * len(codes))
    shown += _lookalikes(codes, min(wanted, places - used))
    return Blueprint(openers, _containers(rng, hidden), hidden, shown)


def _codes(
    rng: Random,
    depth: int,
    hard: Difficulty,
    first_choice: Mechanism,
    others: Sequence[Mechanism],
    places: int,
) -> dict[int, Code]:
    """By their places in the chain. No mechanism comes twice."""

    def code(mechanism: Mechanism) -> Code:
        answer = mechanism.answers(hard).draw(rng)
        return Code(mechanism, answer, designed(mechanism, answer, hard, rng, rng, 1))

    def size(found: Code) -> int:
        return sum(len(prop.sights) for prop in found.design.props if prop.needed)

    # A board that spans views fits in no container, so it can be only for the first lock.
    door = depth - 1
    codes = {0 if first_choice.views(hard) > 1 else door: code(first_choice)}
    for lock in (door, *rng.sample(range(door), door)):
        if lock in codes or (lock != door and (len(codes) == _MOST_CODES or rng.random() < 0.45)):
            continue
        used = {found.mechanism.name for found in codes.values()}
        free = [m for m in others if m.name not in used and (lock == 0 or m.views(hard) == 1)]
        # Only writing can be left in the dark, so it comes more often.
        weights = [len(free) / 2 if m.name == "written_code" else 1 for m in free]
        found = code(rng.choices(free, weights)[0])
        if lock == door or size(found) + sum(map(size, codes.values())) <= places:
            codes[lock] = found
    return codes


def _items(rng: Random, locks: int, spares: int) -> list[str]:
    """One for each of `locks`, and then those that open nothing. None could stand for another."""
    tools = tuple(map(thing, _TOOLS))
    found = unrelated(rng, (), tools)
    keys = []
    if len(found) < locks or rng.random() < 0.6:
        found = unrelated(rng, (thing("key"),), tools)
        keys = [f"{colour} key" for colour in _COLOURS]
    names = [*(tool.name for tool in found), *rng.sample(keys, len(keys))[: max(3, locks)]]
    rng.shuffle(names)
    ornaments = unrelated(rng, tuple(found), tuple(map(thing, _ORNAMENTS)))
    return [*names, *(ornament.name for ornament in ornaments)][: locks + spares]


def _is_written(find: Find) -> bool:
    return bool(find.prop and find.prop.things[0].kind in CARRIERS)


def _take_one(rng: Random, finds: list[Find]) -> Find:
    return finds.pop(rng.choice([n for n, find in enumerate(finds) if find.views == 1]))


def _lookalikes(codes: dict[int, Code], places: int) -> list[Find]:
    """From each lock in turn, while there are places."""
    spare = [
        [Find(lock, prop) for prop in code.design.props if not prop.needed]
        for lock, code in sorted(codes.items())
    ]
    found: list[Find] = []
    for find in (find for turn in zip_longest(*spare) for find in turn if find):
        if find.views == 1 and len(found) < places:
            found.append(find)
    return found


def _containers(rng: Random, hidden: Sequence[Find]) -> list[Container]:
    """Only an item lies flat enough for a drawer."""
    (drawer,) = (each for each in CONTAINERS if each.motion == "drawer")
    upright = rng.sample([each for each in CONTAINERS if each != drawer], len(CONTAINERS) - 1)
    flat = [number for number, find in enumerate(hidden) if find.item]
    chosen = rng.choice(flat) if flat else None
    return [drawer if number == chosen else upright.pop() for number in range(len(hidden))]
