"""Input checks shared by the package, so that a mistake is named where it is made."""

from collections.abc import Iterable
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
# One sequence per room, one entry per step.
PerRoom = Iterable[ArrayLike]


def numbers(values: ArrayLike, name: str, ndim: int | None = None) -> Floats:
    """`values` as floats. Infinities are kept; NaN has no rank and is refused."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers only: {error}") from None
    if ndim is not None and array.ndim != ndim:
        raise ValueError(f"{name} must have {ndim} dimension(s), not shape {array.shape}")
    if np.isnan(array).any():
        raise ValueError(f"{name} holds NaN or None; write -inf for 'no confidence at all'")
    return array


def unit_numbers(values: ArrayLike, name: str, ndim: int | None = None) -> Floats:
    array = numbers(values, name, ndim)
    if ((array < 0) | (array > 1)).any():
        raise ValueError(f"{name} must lie between 0 and 1")
    return array


def flags(values: ArrayLike, name: str, ndim: int | None = None) -> Bools:
    array = numbers(values, name, ndim)
    if ((array != 0) & (array != 1)).any():
        raise ValueError(f"{name} must hold only True and False (or 1 and 0)")
    return array.astype(np.bool_)


def rate(value: float, name: str) -> float:
    if not isinstance(value, Real) or not 0 < value < 1:
        raise ValueError(f"{name} must be a number above 0 and below 1, not {value!r}")
    return float(value)
