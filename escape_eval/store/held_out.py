"""Which levels are kept out of a run: k-shot examples, what its adapter has seen, and what its
calibration has set aside."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from agents.shots import Shots
from escape_eval.store.families import RoomId, identify, own_families, shared_rooms
from escape_eval.store.tuning import TuneRecord
from levels.errors import LevelError, UserError
from levels.nlvr import NlvrLevels
from levels.schema import Level
from levels.suite import BUILT_IN_SUITES, SuiteLevels

logger = logging.getLogger("escape_eval")

# A suite keeps its splits apart, and a room can be slow to build, so few are looked at.
_SUITE_LEVELS_CHECKED = 20


@dataclass(frozen=True)
class HeldOut:
    levels: Sequence[Level]
    split: str | None
    """Of a suite. None for a user's own levels."""
    shots: Shots | None
    adapters: Sequence[TuneRecord]

    def apart_from(self, set_aside: Sequence[RoomId]) -> Sequence[int]:
        """All levels but those that a calibration has set aside."""
        everyone = range(len(self.levels))
        taken = set() if self.split else self._among(everyone, set_aside)
        return [index for index in everyone if index not in taken] if taken else everyone

    def suspects(self, indices: Sequence[int], split: str | None) -> Sequence[int]:
        """Those to build in a search for rooms of a suite's `split`; None for any other rooms.

        Only our own suites are known to keep their splits apart.
        """
        levels, apart = self.levels, self.split == "test" and split not in (None, "test")
        ours = isinstance(levels, SuiteLevels) and levels.suite.name in BUILT_IN_SUITES
        return indices[:_SUITE_LEVELS_CHECKED] if ours and apart else indices

    def unseen(self, indices: Sequence[int]) -> Sequence[int]:
        """Those that the adapter was not trained or validated on; or all, if none would be left."""
        seen = self._seen()
        return [index for index in indices if index not in seen] or indices

    def families(self) -> list[list[int]]:
        """A user's families to calibrate on: rooms that the model knows are not like fresh ones."""
        seen = self._seen()
        return [
            kin
            for kin in own_families(self.levels)
            if seen.isdisjoint(kin)
            and not (self.shots and self.shots.is_held_apart(self.levels[kin[0]]))
        ]

    def playable(self, indices: Sequence[int], count: int | None) -> Sequence[int]:
        """The first `count` of `indices` that are no examples, and the rest of a last group.

        Consistency over part of an NLVR group would be inflated.
        """
        levels, chosen = self.levels, indices[:count]
        if self.shots:
            if self.split is None:
                chosen = list(islice(self._without_examples(self.shots, indices), count))
            else:
                for index in chosen[:_SUITE_LEVELS_CHECKED]:
                    self.shots.for_level(levels[index])
            if not chosen:
                raise UserError(
                    "the examples take all of these levels; name others with shots_from"
                )
        if isinstance(levels, NlvrLevels) and chosen:
            group = next(group for group in levels.groups if chosen[-1] in group)
            if rest := [index for index in group if index > chosen[-1] and index in indices]:
                return list(dict.fromkeys([*chosen, *rest]))
        return chosen

    def count_trained(self, indices: Sequence[int], *, picked: bool) -> int:
        """How many of these levels were trained on. It tells the user, too, who may have `picked`
        them."""
        records = self.adapters
        if self.split not in (None, "train"):
            # A suite's other splits can reach an adapter only as exported files.
            records = [record for record in records if record.levels["suite"] is None]
        trained = self._among(indices, [room for record in records for room in record.training])
        if trained:
            message = (
                "the adapter was trained on %d of these %d levels, so the score is not held out"
            )
            logger.warning(message, len(trained), len(indices))
        elif not (self.split or picked) and (left_out := self._seen().difference(indices)):
            logger.info("leaving out %d levels that the adapter has seen", len(left_out))
        return len(trained)

    def _without_examples(self, shots: Shots, indices: Iterable[int]) -> Iterable[int]:
        for index in indices:
            try:
                level = self.levels[index]
            except LevelError:
                # The run logs it as an error.
                yield index
                continue
            if not shots.is_held_apart(level):
                shots.for_level(level)
                yield index

    def _seen(self) -> set[int]:
        rooms = [room for each in self.adapters for room in (*each.training, *each.validation)]
        return self._among(range(len(self.levels)), rooms)

    def _among(self, indices: Iterable[int], known: Sequence[RoomId]) -> set[int]:
        """The indices of levels that are known rooms, or copies or variants of them."""
        rooms = {}
        for index in indices if known else ():
            try:
                rooms[index] = identify(self.levels[index])
            except LevelError:
                continue  # The run reports it.
        shared = set(shared_rooms(known, rooms.values()))
        return {index for index, room in rooms.items() if room in shared}
