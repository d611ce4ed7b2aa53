"""A recording as arrays, on which any rule or baseline is played with no model call."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.backends import Price, Reply
from conformal import Contender, Episodes, Outcomes
from conformal._checks import Bools, Floats
from conformal._contenders import AtAlpha
from conformal._episodes import first_true
from conformal._give_up import patience, waits
from escape_eval.calibration.schema import Calibration, RecordedStep, Room, Tokens
from escape_eval.calibration.scores import Confidence
from levels.errors import UserError

FIXED_CONFIDENCES = (0.5, 0.9)
EVERYTHING = "look at everything"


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

    Costs are in tokens, or at the `price`.
    """

    def __init__(
        self,
        recording: Calibration,
        score: str | None = None,
        more: Sequence[Room] = (),
        price: Price | None = None,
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
        self._looks = self._totals([step.looks for lock in locks for step in lock])
        self._a_look_a_step = not self.chained and bool(
            (self._looks == np.arange(self._looks.shape[1]))[self._inside].all()
        )
        whole = (room.steps for room in self.rooms if room.ending and room.steps)
        counted = all(any(step.tokens for step in steps) for steps in whole)
        spent = [_cost(step.tokens, price) for lock in locks for step in lock] if counted else []
        self._costs = self._totals(spent) if any(spent) else None
        self._variants = np.array([step.variants for lock in locks for step in lock])
        self.tiebreaks = [tiebreak(room.seed) for room in self.rooms]
        self._tasks = np.array([room.task for room in self.rooms])[self._owners]

    def _totals(self, amounts: Sequence[float]) -> NDArray[Any]:
        """For each lock and step, the sum up to there."""
        padded = np.zeros(self._inside.shape, np.asarray(amounts).dtype)
        padded[self._inside] = amounts
        return padded.cumsum(axis=1)

    def _locks_of(self, room: Room) -> list[list["_Step"]]:
        def read(place: int, step: RecordedStep) -> _Step:
            variants = step.variant_scores.get(self.confidence.score, ())
            looks = min(place, 1) if step.looks is None else step.looks
            confidence = self.confidence(step.candidate, step.scores)
            return _Step(confidence, step.correct, variants, looks, step.tokens)

        groups = groupby(room.steps, key=lambda step: step.lock)
        locks = [[read(*numbered) for numbered in enumerate(steps)] for _, steps in groups]
        if room.ending is None:
            # Where play broke off, it is a wrong commit.
            if self.chained or not locks:
                locks.append([])
            locks[-1].append(
                _Step(math.inf, False, (math.inf,) * self.variants, min(len(locks[-1]), 1))
            )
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
        """By lock, with its last step as `looks`. `commits` has a flag for each of `steps`."""
        padded = np.zeros_like(self._inside)
        padded[self._inside] = commits
        return self.episodes.stop_at(first_true(padded.T))

    def by_room(self, locks: Outcomes, most_wait: float | None = None) -> Outcomes:
        """From what `stop_where` gives. It gives up where a wait is longer than `most_wait`."""
        if self._a_look_a_step and self._costs is None and most_wait is None:
            return locks
        last, committed, correct, gave_up = locks.looks, locks.committed, locks.correct, None
        if most_wait is not None:
            gone = (self._waits > most_wait) & ~(committed & (last <= most_wait))
            last = np.where(gone, most_wait, last).astype(np.int64)
            committed, correct = committed & ~gone, correct & ~gone
            gave_up = np.logical_or.reduceat(gone, self._firsts)
        wrong = np.logical_or.reduceat(committed & ~correct, self._firsts)
        ends = np.arange(len(last)), last
        return Outcomes(
            looks=np.add.reduceat(self._looks[ends], self._firsts),
            committed=wrong | np.logical_and.reduceat(committed, self._firsts),
            correct=np.logical_and.reduceat(correct, self._firsts),
            cost=None if self._costs is None else np.add.reduceat(self._costs[ends], self._firsts),
            gave_up=gave_up,
        )

    def in_rooms(self, rule: Contender, give_up: float | None = None) -> Contender:
        """From a rule that plays locks, as `stop_where` does."""

        def calibrate(mask: Bools) -> AtAlpha:
            play, most_wait = rule.calibrate(mask), give_up and self.patience(give_up, mask)
            return lambda alpha: self.by_room(play(alpha), most_wait)

        solvable = self.solvable if give_up else None
        return replace(rule, calibrate=calibrate, give_up=give_up, solvable=solvable)

    @cached_property
    def _broke_off(self) -> Bools:
        return np.array([room.ending is None for room in self.rooms])

    @cached_property
    def solvable(self) -> Bools:
        """Rooms with a right answer at some step of each lock, and those that might have had."""
        right = np.logical_and.reduceat(self.episodes.correct.any(axis=1), self._firsts)
        return np.logical_or(right, self._broke_off)

    @cached_property
    def _waits(self) -> NDArray[np.int64]:
        return waits(self.episodes, self.confidence.likely)

    def patience(self, give_up: float, among: Bools | bool = True) -> float:
        """The most steps with no likely answer that a rule calibrated on these rooms sits out."""
        longest = np.where(
            self._broke_off, math.inf, np.maximum.reduceat(self._waits, self._firsts)
        )
        return patience(longest[self.solvable & among], give_up)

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
        found = {EVERYTHING: self.stop_where(confidence > math.inf)}
        # A room that broke off has no oracle's stop, and counts as wrong here too.
        stops = [room.oracle_step if room.ending else len(room.steps) for room in self.rooms]
        if not self.chained and None not in stops:
            found["oracle's stop"] = episodes.stop_at(np.array(stops))
        for share in FIXED_CONFIDENCES:
            found[f"confidence > {share}"] = self.stop_where(confidence > self.confidence.at(share))
        for looks in range(1, int(episodes.steps.max()) - 1) if self._a_look_a_step else ():
            found[f"{looks} look{'s' * (looks > 1)}"] = episodes.stop_at(looks)
        return {name: self.by_room(locks) for name, locks in found.items()}


class _Step(NamedTuple):
    confidence: float
    correct: bool
    variants: tuple[float, ...]
    looks: int
    tokens: Tokens | None = None


def _cost(tokens: Tokens | None, price: Price | None) -> float:
    if tokens is None:
        return 0.0
    if price is None:
        return float(tokens.prompt_tokens + tokens.completion_tokens)
    return price.of(Reply(text="", **dict(tokens)))


def tiebreak(seed: int) -> float:
    """The episode's one draw. A new draw at each step would give a tie many chances to commit."""
    return random.Random(f"tiebreak/{seed}").random()


def from_room(outcomes: Outcomes, first: int) -> Outcomes:
    columns = {name: column for name, column in vars(outcomes).items() if column is not None}
    return Outcomes(**{name: column[first:] for name, column in columns.items()})
