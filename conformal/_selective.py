"""Learn-then-Test: a bound on P(wrong | commit), for a rule that abstains when it never commits."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from conformal._checks import Bools, Floats, Ints, PerRoom, numbers, rate
from conformal._episodes import Episodes, Outcomes
from conformal._stop import NeverCommitsWarning, rooms_needed

# Each further candidate threshold takes a share of delta, so a few beat a fine grid.
CANDIDATES = 5
# Thresholds may not depend on the rooms that test them, so some rooms only propose.
PROPOSING_ONE_IN = 5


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


def _propose(episodes: Episodes, rooms: Ints, alpha: float) -> Floats:
    """Candidate thresholds, from bold to cautious: among the wrong scores, then above them all."""
    worst, peaks = np.sort(episodes.worst[rooms])[::-1], np.sort(episodes.peak[rooms, -1])
    clear = peaks[peaks > worst[0]] if peaks[-1] > worst[0] else worst[:1]
    bold = [worst[int(share * alpha * len(rooms))] for share in (0.8, 0.5, 0.0)]
    return np.array([*bold, clear[0], clear[len(clear) // 2]])


def certified_threshold(
    episodes: Episodes,
    mask: Bools,
    play: Callable[[float], Outcomes],
    alpha: float,
    delta: float,
    thresholds: Floats | None = None,
) -> float:
    """The lowest threshold that passes on the rooms in `mask`, or +inf."""
    if thresholds is None:
        proposing = np.flatnonzero(mask)[::PROPOSING_ONE_IN]
        thresholds, mask = np.unique(_propose(episodes, proposing, alpha)), mask.copy()
        mask[proposing] = False
    played = [play(float(threshold)) for threshold in thresholds]
    wrong = [np.count_nonzero(ended.committed & ~ended.correct & mask) for ended in played]
    commits = [np.count_nonzero(ended.committed & mask) for ended in played]
    return float(thresholds[learn_then_test(wrong, commits, alpha, delta)].min(initial=math.inf))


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
        """Take the lowest threshold that passes. `thresholds` must not come from these rooms."""
        alpha, delta = rate(alpha, "alpha"), rate(delta, "delta")
        episodes = Episodes.of(confidence, correct)
        grid = None if thresholds is None else numbers(thresholds, "thresholds", ndim=1)
        every = np.ones(len(episodes), dtype=np.bool_)
        threshold = certified_threshold(episodes, every, episodes.stop_above, alpha, delta, grid)
        rule = cls(threshold, alpha, delta, len(episodes))
        if not rule.can_commit:
            warnings.warn(
                f"no threshold is certified at alpha = {alpha:g}, delta = {delta:g}, so the rule "
                f"always abstains: it has {rule.n} rooms, and needs about "
                f"{cls.rooms_needed(alpha, delta)} even when no commit is wrong",
                NeverCommitsWarning,
                stacklevel=2,
            )
        return rule

    @staticmethod
    def rooms_needed(alpha: float, delta: float = 0.1) -> int:
        """Enough rooms to certify a threshold at which all of them commit and none is wrong."""
        testing = rooms_needed(alpha, rate(delta, "delta") / CANDIDATES or delta)
        return -(-testing * PROPOSING_ONE_IN // (PROPOSING_ONE_IN - 1))

    @property
    def can_commit(self) -> bool:
        return self.threshold < math.inf

    def should_commit(self, confidence: float) -> bool:
        return bool(numbers(confidence, "confidence", ndim=0) > self.threshold)
