"""Learn-then-Test: a bound on P(wrong | commit), for a rule that abstains when it never commits."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from conformal._checks import Bools, Floats, PerRoom, numbers, rate
from conformal._episodes import Episodes
from conformal._stop import NeverCommitsWarning, rooms_needed

# Each further candidate threshold takes a share of delta, so a few beat a fine grid.
MOST_CANDIDATES = 5


def learn_then_test(wrong: ArrayLike, commits: ArrayLike, alpha: float, delta: float) -> Bools:
    """Which policies are certified to have P(wrong | commit) <= alpha, all at once but for delta.

    Give, for each policy fixed in advance, its count of commits and of wrong ones on the
    calibration rooms. Exact binomial tests, joined by Bonferroni's correction.
    """
    from scipy.special import bdtr

    errors, trials = numbers(wrong, "wrong", ndim=1), numbers(commits, "commits", ndim=1)
    if errors.shape != trials.shape or ((errors < 0) | (errors > trials) | (trials % 1 > 0)).any():
        raise ValueError("wrong and commits need one count each per policy, with wrong <= commits")
    p = bdtr(errors, trials.astype(np.int64), rate(alpha, "alpha"))
    return p * len(p) <= rate(delta, "delta") * (1 + 1e-9)


@lru_cache(maxsize=256)
def _candidate_ranks(n: int, alpha: float, delta: float) -> tuple[int, ...]:
    """How many of n rooms each candidate lets commit. It depends on no score or label."""
    for count in range(MOST_CANDIDATES, 0, -1):
        fewest = rooms_needed(alpha, delta / count)
        if fewest + count <= n:
            return tuple(round(rank) for rank in np.linspace(n - 1, fewest, count))
    return ()


def candidate_thresholds(peaks: Floats, alpha: float, delta: float) -> Floats:
    """Order statistics of the rooms' top confidences, at fixed ranks.

    Given one of them, the rooms above it are an independent sample of the rooms that would commit,
    so its binomial test stays exact although the threshold comes from the data.
    """
    return np.sort(peaks)[::-1][list(_candidate_ranks(len(peaks), alpha, delta))]


def lowest_certified(
    thresholds: Floats, count: Callable[[float], tuple[int, int]], alpha: float, delta: float
) -> float:
    """`count` gives a threshold's wrong commits and commits on the calibration rooms."""
    counts = np.array([count(float(threshold)) for threshold in thresholds]).reshape(-1, 2)
    certified = learn_then_test(counts[:, 0], counts[:, 1], alpha, delta)
    return float(thresholds[certified].min(initial=math.inf))


@dataclass(frozen=True)
class SelectiveRule:
    """P(wrong | commit) <= alpha, except for a share delta of calibration sets."""

    threshold: float
    alpha: float
    delta: float
    n: int

    @classmethod
    def fit(
        cls,
        confidence: PerRoom,
        correct: PerRoom,
        alpha: float = 0.1,
        delta: float = 0.1,
        thresholds: ArrayLike | None = None,
    ) -> "SelectiveRule":
        """Take the lowest threshold that passes. Own `thresholds` must not come from these rooms."""
        alpha, delta = rate(alpha, "alpha"), rate(delta, "delta")
        episodes = Episodes.of(confidence, correct)
        if thresholds is None:
            candidates = candidate_thresholds(episodes.peak[:, -1], alpha, delta)
        else:
            candidates = numbers(thresholds, "thresholds", ndim=1)

        def count(threshold: float) -> tuple[int, int]:
            ended = episodes.stop_above(threshold)
            return int((ended.committed & ~ended.correct).sum()), int(ended.committed.sum())

        rule = cls(lowest_certified(candidates, count, alpha, delta), alpha, delta, len(episodes))
        if not rule.can_commit:
            warnings.warn(
                f"no threshold is certified at alpha = {alpha:g}, delta = {delta:g}, so the rule "
                f"always abstains: it has {rule.n} rooms, and needs "
                f"{rooms_needed(alpha, delta) + 1} even when no commit is wrong",
                NeverCommitsWarning,
                stacklevel=2,
            )
        return rule

    @property
    def can_commit(self) -> bool:
        return self.threshold < math.inf

    def should_commit(self, confidence: float) -> bool:
        return bool(numbers(confidence, "confidence", ndim=0) > self.threshold)
