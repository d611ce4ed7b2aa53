"""Fit success against rung, and choose the rung to play next. Arrays in, numbers out.

A curve is a falling logistic with a floor and a ceiling. The fit weighs a fixed sample of such
curves by their likelihood, so it also holds where a maximum would not exist: at a clean step, or
when no room or every room was solved.

The sample is 65,536 Sobol points of the prior. Between whole rungs, success falls in a straight
line. Play stays within twice the highest rung solved, plus one, and plus one for each two rooms
under way or failed.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from escape_eval.intervals import Floats

Results = Sequence[tuple[int, bool]]
"""The rung of each room, and whether it was solved."""

_CURVES = 2**16
_TAIL = 0.025
# Steps that spread any stretch of turns evenly over 0 to 1, and unlike each other.
_GOLDEN, _SILVER = (math.sqrt(5) - 1) / 2, math.sqrt(2) - 1


@dataclass(frozen=True)
class _Sample:
    """Curves in the order of their crossings."""

    crossings: Floats
    """Where each passes a half, between whole rungs in a straight line; infinite off the ladder."""
    solved: Floats
    failed: Floats
    """Log-probabilities, by rung and curve."""


@cache
def _sample(top: int) -> _Sample:
    from scipy.special import expit, logit
    from scipy.stats import beta, qmc

    at, steep, low, high = qmc.Sobol(4, seed=0).random(_CURVES).T
    # Low rungs are likelier, and a curve can be the flatter the higher it lies.
    middle = (1.5 * top + 1) ** at - 1
    width = 0.1 * (10 * (middle + 3)) ** steep
    floor, lapse = 0.45 * beta.ppf([low, high], 0.7, 2.5) + 1e-4
    rise, rungs = 1 - floor - lapse, np.arange(1, top + 1)[:, None]
    chances = floor + rise * expit(logit((0.5 - floor) / rise) - (rungs - middle) / width)
    crossings = crossing(chances)
    order = np.argsort(crossings, kind="stable")
    chances = np.ascontiguousarray(chances[:, order])
    return _Sample(crossings[order], np.log(chances), np.log1p(-chances))


def crossing(chances: Floats) -> Floats:
    """The rating of each falling column of chances, whose rows are the rungs from 1 on."""
    passed, columns = (chances >= 0.5).sum(axis=0), np.arange(chances.shape[1])
    last = np.clip(passed, 1, len(chances) - 1)
    above, below = chances[last - 1, columns], chances[last, columns]
    between = last + (above - 0.5) / np.maximum(above - below, 1e-12)
    return np.select([passed == 0, passed == len(chances)], [-np.inf, np.inf], between)


class Fit:
    """What the results say of a player, on a ladder of `top` rungs. Their order does not matter."""

    def __init__(self, results: Results, top: int) -> None:
        from scipy.special import softmax

        self._sample, self._top = _sample(top), top
        self._highest = max((rung for rung, _ in results), default=0)
        self._best = max((rung for rung, solved in results if solved), default=0)
        self._rooms = len(results)
        likelihood = np.zeros(_CURVES)
        for rung, solved in sorted(set(results)):
            table = self._sample.solved if solved else self._sample.failed
            likelihood += results.count((rung, solved)) * table[rung - 1]
        self._weights = softmax(likelihood)
        self._below = np.cumsum(self._weights)

    def placement(self) -> tuple[float | None, float | None, float | None]:
        """The rating and the ends of its 95% interval. None is off the rungs that were tried."""
        rating, low, high = map(self._quantile, (0.5, _TAIL, 1 - _TAIL))
        return (
            round(rating, 2) if 1 <= rating <= self._highest else None,
            math.floor(100 * min(low, self._highest)) / 100 if low >= 1 else None,
            math.ceil(100 * max(high, 1)) / 100 if high <= self._highest else None,
        )

    @property
    def below_ladder(self) -> bool:
        return self._quantile(0.5) < 1

    def chances(self) -> Floats:
        """Of solving a room at each rung."""
        return np.asarray(np.exp(self._sample.solved) @ self._weights)

    def next_rung(self, turn: int) -> int:
        """A rung at which the rating may well lie. `turn` counts the rooms handed out so far.

        Each turn takes another quantile, so rooms that are played at once spread out, and the
        slope is measured along with the middle. High rungs are costly, so they must be earned.
        """
        rung = self._quantile(0.02 + 0.96 * ((0.25 + turn * _GOLDEN) % 1))
        reach = 2 * self._best + 1 + (turn - self._rooms) // 2
        return int(min(max(rung + (0.5 + turn * _SILVER) % 1, 1), reach, self._top))

    def _quantile(self, share: float) -> float:
        return float(self._sample.crossings[np.searchsorted(self._below, share)])
