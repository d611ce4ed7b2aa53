"""95% intervals for a mean of bounded values, with the room as the unit.

Each end is a quantile of the mean under Dirichlet weights on the rooms, computed from a beta
distribution of the same mean and variance. With few rooms it errs on the wide side.
"""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from conformal import Estimate

Floats = NDArray[np.float64]

_TAIL = 0.025


def room_totals(
    values: Sequence[float] | Floats, rooms: Sequence[Hashable] | None
) -> tuple[Floats, Floats]:
    """Each room's sum and number of values. Without `rooms`, each value is a room."""
    places: dict[Hashable, int] = {}
    names = range(len(values)) if rooms is None else rooms
    index = np.array([places.setdefault(name, len(places)) for name in names], dtype=np.intp)
    return np.bincount(index, values).astype(float), np.bincount(index).astype(float)


def mean_interval(
    values: Sequence[float],
    rooms: Sequence[Hashable] | None = None,
    bounds: tuple[float, float] = (0, 1),
) -> Estimate | None:
    """The mean of `values`, which lie within `bounds`. None if there are none.

    Each end allows for one further room at that bound, so the interval does not collapse when
    all values agree. For independent values of 0 and 1 it is exactly Clopper-Pearson.
    """
    if not len(values):
        return None
    sums, sizes = room_totals(values, rooms)
    mean = float(sums.sum() / sizes.sum())
    low, high = -_upper(-sums, sizes, -bounds[0]), _upper(sums, sizes, bounds[1])
    # Adding zero turns -0.0 into 0.0.
    return Estimate(mean, min(low, mean) + 0.0, max(high, mean))


def _upper(sums: Floats, sizes: Floats, bound: float) -> float:
    """A quantile of the mean under Dirichlet weights on the rooms, by a beta of equal moments."""
    from scipy.special import betaincinv

    sums, sizes = np.append(sums, bound * sizes.max()), np.append(sizes, sizes.max())
    floor = float((sums / sizes).min())
    span = bound - floor
    if span < 1e-9:
        return float(bound)
    mean = sums.sum() / sizes.sum()
    variance = np.square(sums - mean * sizes).sum() / sizes.sum() ** 2 * len(sums) / (len(sums) + 1)
    share = (mean - floor) / span
    weight = share * (1 - share) * span**2 / variance - 1
    return floor + span * float(betaincinv(share * weight, (1 - share) * weight, 1 - _TAIL))
