"""The episode-level stop rule: P(commit a wrong answer) <= alpha, over all steps at once."""

import math
import warnings
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from conformal._checks import Floats, PerRoom, rate
from conformal._episodes import Episodes
from conformal._p_values import Calibrator


class NeverCommitsWarning(UserWarning):
    """The rule is valid only because it can never commit."""


def rooms_needed(alpha: float, delta: float | None = None) -> int:
    """The fewest calibration rooms with which a `StopRule` can commit at all."""
    alpha = rate(alpha, "alpha")
    # As floats, these quotients would overflow for the smallest alphas.
    if delta is None:
        guess = math.floor(1 / Fraction(alpha)) - 1
        return guess if 1 / (guess + 1) <= alpha else guess + 1
    exact = Fraction(math.log(rate(delta, "delta"))) / Fraction(math.log1p(-alpha))
    return math.ceil(exact - Fraction(1, 10**9))


@lru_cache(maxsize=1024)
def commit_rank(n: int, alpha: float, delta: float | None = None) -> int:
    """k such that the rule commits above the k-th highest of n calibration scores; 0 is never."""
    ranks = np.arange(1, n + 1)
    if delta is None:
        return int((ranks / (n + 1) <= alpha).sum())
    from scipy.special import betainc

    # The chance of a new score above the k-th highest is Beta(k, n + 1 - k) over calibration sets.
    return int((betainc(n + 1 - ranks, ranks, 1 - alpha) <= delta * (1 + 1e-9)).sum())


def threshold_of(ascending: Floats, alpha: float, delta: float | None = None) -> float:
    """The confidence that a rule calibrated on these sorted scores must beat."""
    rank = commit_rank(len(ascending), alpha, delta)
    return float(ascending[-rank]) if rank else math.inf


class StopRule:
    """Commit when a confidence is rarely reached by a wrong answer in the calibration rooms.

    P(wrong commit) <= alpha, over calibration set and room together. With `delta`, the bound
    holds instead for the calibration set in hand, except for a share delta of such sets.
    """

    def __init__(self, worst: ArrayLike, alpha: float = 0.1, delta: float | None = None) -> None:
        """`worst` has one W per room, as from `worst_scores`; +inf for a room that errored."""
        self.alpha = rate(alpha, "alpha")
        self.delta = None if delta is None else rate(delta, "delta")
        self._calibrator = Calibrator(worst)
        self.worst = self._calibrator.scores
        self.n = len(self.worst)
        rank = commit_rank(self.n, self.alpha, self.delta)
        # The rule commits when p <= level, that is when confidence > threshold.
        self.level = self.alpha if delta is None else rank / (self.n + 1)
        self.threshold = threshold_of(self.worst, self.alpha, self.delta)
        if not self.can_commit:
            why = (
                f"{np.isposinf(self.worst).sum()} of {self.n} rooms have W = +inf"
                if rank
                else f"it needs {rooms_needed(alpha, delta)} calibration rooms and has {self.n}"
            )
            message = f"at alpha = {alpha:g} the rule can never commit: {why}"
            warnings.warn(message, NeverCommitsWarning, stacklevel=2)

    @classmethod
    def fit(
        cls, confidence: PerRoom, correct: PerRoom, alpha: float = 0.1, delta: float | None = None
    ) -> "StopRule":
        """Calibrate on rooms explored to the end: one sequence per room, one entry per step."""
        episodes = Episodes.of(confidence, correct)
        rule = cls(episodes.worst, alpha, delta)
        if rule.can_commit and episodes.peak.max() <= rule.threshold:
            warnings.warn(
                f"no calibration step beats the threshold {rule.threshold:g}, so the rule may "
                "never commit: wrong answers reach the top confidence (log-odds avoid ties there)",
                NeverCommitsWarning,
                stacklevel=2,
            )
        return rule

    @property
    def can_commit(self) -> bool:
        return self.threshold < math.inf

    def p_value(self, confidence: float, tiebreak: float | None = None) -> float:
        """(#{W >= confidence} + 1) / (n + 1). `tiebreak` smooths it: draw it once per episode."""
        return float(self._calibrator.p_values(confidence, tiebreak))

    def should_commit(self, confidence: float, tiebreak: float | None = None) -> bool:
        if tiebreak is not None and self.delta is not None:
            raise ValueError("the bound with delta is for plain p-values: leave tiebreak out")
        return self.p_value(confidence, tiebreak) <= self.level and bool(confidence > -math.inf)

    def __repr__(self) -> str:
        return (
            f"StopRule(n={self.n}, alpha={self.alpha}, delta={self.delta}, "
            f"threshold={self.threshold:g})"
        )


def worst_scores(confidence: PerRoom, correct: PerRoom) -> Floats:
    """W for each room: the highest confidence at which a rule could first fire and be wrong."""
    return Episodes.of(confidence, correct).worst


def fit_per_group(
    confidence: PerRoom,
    correct: PerRoom,
    groups: Iterable[Hashable],
    alpha: float = 0.1,
    delta: float | None = None,
) -> Mapping[Hashable, StopRule]:
    """One rule per group, each with its own bound. A room's group must be visible in play."""
    worst, labels = worst_scores(confidence, correct), list(groups)
    if len(labels) != len(worst):
        raise ValueError(f"there are {len(worst)} rooms but {len(labels)} group labels")
    return {
        group: StopRule(worst[[label == group for label in labels]], alpha, delta)
        for group in dict.fromkeys(labels)
    }
