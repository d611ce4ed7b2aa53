"""A recording as arrays, on which any rule or baseline is played with no model call."""

import math
import random
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from conformal import Contender, Episodes, Outcomes
from conformal._checks import Bools, Floats
from conformal._episodes import first_true
from escape_eval.calibration.schema import Calibration, RecordedStep, Room
from escape_eval.calibration.scores import Confidence
from levels.errors import UserError

FIXED_CONFIDENCES = (0.5, 0.9)


class RoomScores(NamedTuple):
    """What a rule is fitted on: one room, explored to the end. Arrays have a row for each step."""

    task: str
    worst: float
    """W: the highest confidence at which a threshold could first be passed by a wrong answer."""
    confidence: Floats
    correct: Bools
    variants: Floats
    """A column for each prompt variant."""


class Steps(NamedTuple):
    """What a rule decides on, with a row for each step: one in live play, and all in a replay."""

    confidence: Floats
    variants: Floats
    task: NDArray[np.str_]
    tiebreak: Floats
    """A uniform draw that all steps of an episode share."""


class Replay:
    """Recorded rooms under one score. `more` rooms follow the recording's own.

    In a whole room a rule decides afresh at each lock. The room has a wrong commit if any lock has
    one, even a lock that the player would not have lived to see, so the replayed rate is never
    below the live one. It is correct if every lock's first answer is.
    """

    def __init__(
        self, recording: Calibration, score: str | None = None, more: Sequence[Room] = ()
    ) -> None:
        if recording.of_votes:
            raise UserError(
                f"a recording of {recording.setup.agent} has no candidates to replay a rule on; "
                "give it with --paper, beside a recording of conformal"
            )
        self.rooms = (*recording.rooms, *more)
        self.confidence = confidence = Confidence.of(recording, score)
        self.variants = recording.variants.get(confidence.score, 0)
        self.chained = any(
            room.task == "escape" or len({step.lock for step in room.steps}) > 1
            for room in self.rooms
        )
        by_room = [self._locks_of(room) for room in self.rooms]
        locks = [lock for room in by_room for lock in room]
        self.episodes = Episodes.of(
            ([step.confidence for step in lock] for lock in locks),
            ([step.correct for step in lock] for lock in locks),
        )
        """One for each lock."""
        self._inside = np.arange(self.episodes.steps.max()) < self.episodes.steps[:, None]
        self._owners = np.repeat(range(len(by_room)), [sum(map(len, room)) for room in by_room])
        self._firsts = np.cumsum([0, *map(len, by_room[:-1])])
        self._looks = np.zeros(self._inside.shape, np.int64)
        self._looks[self._inside] = [step.looks for lock in locks for step in lock]
        self._variants = np.array([step.variants for lock in locks for step in lock])
        self.tiebreaks = [tiebreak(room.seed) for room in self.rooms]
        self._tasks = np.array([room.task for room in self.rooms])[self._owners]

    def _locks_of(self, room: Room) -> list[list["_Step"]]:
        def read(place: int, step: RecordedStep) -> _Step:
            variants = step.variant_scores.get(self.confidence.score, ())
            looks = min(place, 1) if step.looks is None else step.looks
            return _Step(
                self.confidence(step.candidate, step.scores), step.correct, variants, looks
            )

        groups = groupby(room.steps, key=lambda step: step.lock)
        locks = [[read(*numbered) for numbered in enumerate(steps)] for _, steps in groups]
        if room.ending is None:
            # Where play broke off, it is a wrong commit.
            if self.chained or not locks:
                locks.append([])
            locks[-1].append(_Step(math.inf, False, (math.inf,) * self.variants, bool(locks[-1])))
        elif not locks:
            # With no code at all, nothing is decided.
            locks = [[_Step(-math.inf, room.ending.correct, (-math.inf,) * self.variants, 0)]]
        return locks

    @cached_property
    def scored(self) -> list[RoomScores]:
        locks, cuts = self.episodes, np.flatnonzero(np.diff(self._owners)) + 1
        columns = (locks.confidence[self._inside], locks.correct[self._inside], self._variants)
        worst = np.maximum.reduceat(locks.worst, self._firsts).tolist()
        tasks = (room.task for room in self.rooms)
        return list(map(RoomScores, tasks, worst, *(np.split(c, cuts) for c in columns)))

    def steps(self, tiebreaks: Floats) -> Steps:
        """Every step of every room. `tiebreaks` has a draw for each room."""
        confidence = self.episodes.confidence[self._inside]
        return Steps(confidence, self._variants, self._tasks, tiebreaks[self._owners])

    def stop_where(self, commits: Bools) -> Outcomes:
        """`commits` has a flag for each of `steps`."""
        padded = np.zeros_like(self._inside)
        padded[self._inside] = commits
        locks = self.episodes.stop_at(first_true(padded.T))
        wrong = np.logical_or.reduceat(locks.committed & ~locks.correct, self._firsts)
        looks = self._looks.cumsum(axis=1)[np.arange(len(padded)), locks.looks]
        return Outcomes(
            looks=np.add.reduceat(looks, self._firsts),
            committed=wrong | np.logical_and.reduceat(locks.committed, self._firsts),
            correct=np.logical_and.reduceat(locks.correct, self._firsts),
        )

    @cached_property
    def merged(self) -> dict[str, Contender]:
        """Made together, since the ways of merging share their ranks."""
        rooms = self.scored
        found = Contender.merged([room.variants for room in rooms], [r.correct for r in rooms])
        return {rule.name: rule for rule in found}

    def singleton(self) -> Contender | None:
        """Only where every room is a closed choice with one right option, recorded to its end."""
        if any(room.right_option is None or room.ending is None for room in self.rooms):
            return None
        shares, labels = [], []
        for room in self.rooms:
            names = list(room.steps[0].option_probabilities)
            shares.append([[s.option_probabilities.get(n, 0.0) for n in names] for s in room.steps])
            labels.append(names.index(str(room.right_option)))
        return Contender.singleton(shares, labels)

    def baselines(self) -> dict[str, Outcomes]:
        episodes, confidence = self.episodes, self.episodes.confidence[self._inside]
        found = {"look at everything": self.stop_where(confidence > math.inf)}
        # A room that broke off has no oracle's stop, and counts as wrong here too.
        stops = [room.oracle_step if room.ending else len(room.steps) for room in self.rooms]
        if not self.chained and None not in stops:
            found["oracle's stop"] = episodes.stop_at(np.array(stops))
        for share in FIXED_CONFIDENCES:
            found[f"confidence > {share}"] = self.stop_where(confidence > self.confidence.at(share))
        for looks in () if self.chained else range(1, int(episodes.steps.max()) - 1):
            found[f"{looks} look{'s' * (looks > 1)}"] = episodes.stop_at(looks)
        return found


class _Step(NamedTuple):
    confidence: float
    correct: bool
    variants: tuple[float, ...]
    looks: int


def tiebreak(seed: int) -> float:
    """The episode's one draw. A new draw at each step would give a tie many chances to commit."""
    return random.Random(f"tiebreak/{seed}").random()


def from_room(outcomes: Outcomes, first: int) -> Outcomes:
    return Outcomes(outcomes.looks[first:], outcomes.committed[first:], outcomes.correct[first:])
