"""The paired permutation test, Holm's correction, and the rooms that a test needs.

The test swaps the two runs within whole rooms. It is exact up to 500,000 cases, and otherwise uses
100,000 seeded draws. The rooms needed come from the variance of the rooms' differences, and are
best read from two runs about as close as those to be compared.
"""

import math
from collections.abc import Hashable, Sequence
from statistics import NormalDist

import numpy as np

from escape_eval.intervals import room_totals

LEVEL, POWER = 0.05, 0.8
_MAX_EXACT, _DRAWS = 500_000, 100_000


def permutation_p(differences: Sequence[float], rooms: Sequence[Hashable] | None = None) -> float:
    """Two-sided: swap the two runs' results within any set of whole rooms.

    Rooms whose differences are equal in size are interchangeable, so the test can usually be
    exact. Where it cannot, it is estimated from seeded draws, and is never 0.
    """
    from scipy.special import gammaln

    sums, _ = room_totals(differences, rooms)
    moved = np.abs(sums[np.abs(sums) > 1e-9])
    _, firsts, counts = np.unique(moved.round(9), return_index=True, return_counts=True)
    groups = list(zip(moved[firsts].tolist(), counts.tolist(), strict=True))
    observed = abs(sums.sum()) - 1e-7
    if math.prod(count + 1 for _, count in groups) > _MAX_EXACT:
        rng = np.random.default_rng(0)
        drawn = sum(size * (2 * rng.binomial(count, 0.5, _DRAWS) - count) for size, count in groups)
        return (int(np.count_nonzero(np.abs(drawn) >= observed)) + 1) / (_DRAWS + 1)
    totals, logs = np.zeros(1), np.zeros(1)
    for size, count in groups:
        kept = np.arange(count + 1)
        ways = gammaln(count + 1) - gammaln(kept + 1) - gammaln(count - kept + 1)
        totals = np.add.outer(totals, size * (2 * kept - count)).ravel()
        logs = np.add.outer(logs, ways - count * math.log(2)).ravel()
    chances = np.exp(logs)
    return float(chances[np.abs(totals) >= observed].sum() / chances.sum())


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted p-values, in the order given."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[place]))
        adjusted[place] = highest
    return adjusted


def room_variance(values: Sequence[float], rooms: Sequence[Hashable] | None = None) -> float:
    """The variance of the mean, times the number of rooms. It needs two rooms."""
    sums, sizes = room_totals(values, rooms)
    residuals = (sums - sizes * sums.sum() / sizes.sum()) / sizes.mean()
    return float(np.square(residuals).sum() / (len(sums) - 1))


def rooms_to_detect(difference: float, variance: float) -> int:
    """Rooms for one paired test to find a true `difference` at `LEVEL`, with `POWER`."""
    # Runs that never disagreed show no variance, but a real difference brings some of its own.
    variance = max(variance, difference * (1 - difference))
    normal = NormalDist()
    under_null = normal.inv_cdf(1 - LEVEL / 2) * math.sqrt(variance + difference**2)
    rooms = ((under_null + normal.inv_cdf(POWER) * math.sqrt(variance)) / difference) ** 2
    # The exact test is discrete, and needs a few rooms more than its normal approximation.
    return math.ceil(rooms + 2 / difference)
