"""A check that new scores still look like the calibration scores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from conformal._checks import numbers, rate


@dataclass(frozen=True)
class Drift:
    distance: float
    """The largest gap between the two empirical distribution functions."""
    p_value: float
    drifted: bool


def drift_test(calibration: ArrayLike, scores: ArrayLike, level: float = 0.01) -> Drift:
    """Two-sample Kolmogorov-Smirnov test; ties only make it more cautious.

    Give one score per room from the first step, which every episode has whatever its rule. Later
    steps are seen only where the rule went on, so they differ even when nothing has changed.
    """
    from scipy.stats import ks_2samp

    old, new = numbers(calibration, "calibration", ndim=1), numbers(scores, "scores", ndim=1)
    if not len(old) or not len(new):
        raise ValueError("the drift test needs at least one score on each side")
    ranks = np.unique(np.concatenate([old, new]), return_inverse=True)[1]
    result = ks_2samp(ranks[: len(old)], ranks[len(old) :])
    p = float(result.pvalue)
    return Drift(float(result.statistic), p, p <= rate(level, "level"))
