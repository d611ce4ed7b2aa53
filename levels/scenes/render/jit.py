"""Compiling the renderer's loops, once for each machine.

numba notices a change only in a kernel's own file. After editing an `inline` function, touch the
files that call it.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba import njit

F = TypeVar("F", bound=Callable[..., Any])
Array = np.ndarray[Any, Any]
Vector = tuple[float, float, float]
# Casts that keep a kernel in single precision, and spare its indices the check for a minus sign.
f32: Any = np.float32
u32: Any = np.uint32


def exact(function: F) -> F:
    """For what ground truth rests on: plain IEEE arithmetic, the same on every processor."""
    return _compile(function)


def fast(function: F) -> F:
    """For light and colour, which may differ in the last bit."""
    return _compile(function, fastmath=True)


def inline(function: F) -> F:
    return njit(inline="always", error_model="numpy")(function)


def _compile(function: F, **options: bool) -> F:
    settings: dict[str, Any] = {"nogil": True, "error_model": "numpy", **options}
    try:
        # Kept beside the source or, where that is read-only, in the user's cache folder.
        return njit(cache=True, **settings)(function)
    except RuntimeError:  # Neither can be written.
        return njit(**settings)(function)
