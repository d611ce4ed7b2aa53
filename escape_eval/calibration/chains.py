"""Replaying rules on whole rooms, where a rule decides afresh at each lock."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from conformal import Contender, Episodes, Outcomes
from conformal._contenders import Tiebreaks, drawing
from conformal._episodes import first_true
from conformal._stop import threshold_of
from escape_eval.calibration.rules import RuleKind, RuleSpec
from escape_eval.calibration.schema import RecordedStep, Room
from escape_eval.calibration.scores import Confidence

Mask = NDArray[np.bool_]


class Chains:
    """Each recorded lock as an episode of its own, and the room that it belongs to.

    A room has a wrong commit if any of its locks has one, even a lock that the player would not
    have lived to see, so the replayed rate is never below the live one. It is correct if every
    lock's first answer is.
    """

    def __init__(self, rooms: Sequence[Room], confidence: Confidence) -> None:
        scores, marks, looks, owners = [], [], [], []
        for number, room in enumerate(rooms):
            locks = [list(steps) for _, steps in groupby(room.steps, key=lambda step: step.lock)]
            for steps in locks:
                scores.append([confidence(step.candidate, step.scores) for step in steps])
                marks.append([step.correct for step in steps])
                looks.append(np.cumsum([_looks(step, at) for at, step in enumerate(steps)]))
            # Where it broke off, it is a wrong commit. With no code at all, nothing is decided.
            if extra := room.ending is None or not locks:
                scores.append([-math.inf if room.ending else math.inf])
                marks.append([bool(room.ending and room.ending.correct)])
                looks.append(np.zeros(1, np.int64))
            owners += [number] * (len(locks) + extra)
        self._locks, self._owners = Episodes.of(scores, marks), np.array(owners)
        self._looks = np.concatenate(looks)
        self._starts = np.cumsum([0, *map(len, looks[:-1])])
        self._firsts = np.searchsorted(self._owners, range(len(rooms)))
        self._worst = np.maximum.reduceat(self._locks.worst, self._firsts)

    def stop_above(self, threshold: float) -> Outcomes:
        return self._by_room(self._locks.stop_above(threshold))

    def contender(self, kind: RuleKind, delta: float, tiebreaks: Tiebreaks) -> Contender:
        RuleSpec(kind=kind).require_chains()
        if kind == "smoothed":
            draw = drawing(tiebreaks, len(self._worst))
            return Contender(kind, len(self._worst), lambda mask: self._smoothed(mask, draw()))
        play, risk = lru_cache(maxsize=512)(self.stop_above), delta if kind == "beta" else None

        def calibrate(mask: Mask) -> Callable[[float], Outcomes]:
            worst = np.sort(self._worst[mask])
            return lambda alpha: play(threshold_of(worst, alpha, risk))

        if risk is None:
            return Contender(kind, len(self._worst), calibrate)
        return Contender(kind, len(self._worst), calibrate, "high-probability", risk)

    def _smoothed(self, mask: Mask, draws: NDArray[np.float64]) -> Callable[[float], Outcomes]:
        worst, scores = np.sort(self._worst[mask]), self._locks.confidence.T
        below, up_to = np.searchsorted(worst, scores), np.searchsorted(worst, scores, "right")
        p = (len(worst) - up_to + draws[self._owners] * (up_to - below + 1)) / (len(worst) + 1)
        parsed = ~np.isneginf(scores)
        return lambda alpha: self._by_room(self._locks.stop_at(first_true((p <= alpha) & parsed)))

    def _by_room(self, locks: Outcomes) -> Outcomes:
        wrong = np.logical_or.reduceat(locks.committed & ~locks.correct, self._firsts)
        return Outcomes(
            looks=np.add.reduceat(self._looks[self._starts + locks.looks], self._firsts),
            committed=wrong | np.logical_and.reduceat(locks.committed, self._firsts),
            correct=np.logical_and.reduceat(locks.correct, self._firsts),
        )


def _looks(step: RecordedStep, place: int) -> int:
    """A user's levels may have single questions among their whole rooms."""
    return min(place, 1) if step.looks is None else step.looks
