"""Shapes that have no name, and near twins of them."""

from collections.abc import Sequence
from functools import cache, lru_cache
from random import Random

import numpy as np

from levels.scenes.mesh import Floats, Mesh, Paint, cos_sin, painted

# How far the outline reaches, 1 to 3, at twelve even steps clockwise.
Reaches = tuple[int, ...]

_STEPS, RADIUS, DETAIL = 12, 0.0255, 0.015
# The hundredths of the way from one reach to the next, at the outline's points between them.
_EASE = np.array([0, 7, 25, 50, 75, 93])
_POINTS = _STEPS * len(_EASE)
_TURNINGS = (np.arange(_POINTS) + np.arange(_POINTS)[:, None]) % _POINTS
# The least difference from a sample. One lobe that is longer by a third of the radius makes 1.
TWIN, MIRRORED, UNLIKE = 1, 3, 5
KEY = "how far each outline reaches at twelve even steps, clockwise from the top"


def profiles(shapes: Sequence[Reaches]) -> Floats:
    """Each outline's distance from its middle at even steps, with 300 for the full radius."""
    here = np.array(shapes, float)[..., None]
    return np.reshape(100 * here + (np.roll(here, -1, 1) - here) * _EASE, (-1, _POINTS))


def differences(outlines: Floats, shape: Reaches) -> Floats:
    """The squared gap between each profile and `shape`, turned to fit it best."""
    # Whole numbers throughout, so the sums are exact on every platform.
    turned = profiles([shape])[0, _TURNINGS]
    squares = (outlines**2).sum(1) + (turned[0] ** 2).sum() - 2 * (outlines @ turned).max(1)
    return np.asarray(squares / (_EASE**2 + (100 - _EASE) ** 2).sum())


@cache
def _catalogue() -> tuple[list[Reaches], Floats]:
    """Every shape whose lobes are one or two steps wide, and its profile."""
    lobes = (3,), (2,), (3, 3), (2, 3), (3, 2)
    parts = [lobe + gap for lobe in lobes for gap in ((1,), (1, 1), (1, 1, 1))]
    runs: list[list[Reaches]] = [[()]]
    for size in range(1, _STEPS + 1):
        runs.append([run + p for p in parts if len(p) <= size for run in runs[size - len(p)]])
    whole = {min(run[n:] + run[:n] for n in range(_STEPS)) for run in runs[-1] if 3 in run}
    shapes = sorted(shape for shape in whole if len(_lobes(shape)) >= 2)
    return shapes, profiles(shapes)


@lru_cache(maxsize=360)
def _spokes(turn: int) -> Floats:
    return np.array([(*cos_sin(90 - turn - 360 * n / _POINTS), 0) for n in range(_POINTS)])


def outline(reaches: Reaches, turn: int, paint: Paint) -> Mesh:
    """Flat, around the origin, and turned clockwise."""
    rim = _spokes(turn) * profiles([reaches]).T * (RADIUS / 300)
    fan = np.stack([np.zeros_like(rim), rim, np.roll(rim, 1, 0)], 1)
    return painted(fan, np.broadcast_to((0.0, 0, 1), fan.shape), fan[..., :2], paint)


def _lobes(reaches: Sequence[int]) -> list[int]:
    """The steps at which the outline stands out on its own."""
    return [n for n, r in enumerate(reaches) if reaches[n - 1] < r > reaches[(n + 1) % _STEPS]]


def samples(rng: Random, count: int) -> tuple[list[Reaches], list[Reaches]]:
    """Shapes that are unlike each other and their own mirror images, and all unlike them."""
    every, outlines = _catalogue()
    shapes: list[Reaches] = []
    unlike = np.ones(len(every), bool)
    for n in rng.sample(range(len(every)), len(every)):
        if unlike[n] and differences(outlines[[n]], every[n][::-1])[0] >= MIRRORED:
            shapes.append(every[n])
            unlike &= differences(outlines, every[n]) >= UNLIKE
        if len(shapes) == count:
            break
    return shapes, [every[n] for n in np.flatnonzero(unlike)]


def twins(shapes: Sequence[Reaches], model: Reaches, fineness: int) -> list[Reaches]:
    """One lobe is gone, or when finer of another length, or the whole is mirrored."""
    options = [
        (*model[:n], 5 - model[n] if fineness >= 3 else 1, *model[n + 1 :]) for n in _lobes(model)
    ]
    options += [model[::-1]] * (fineness >= 2)
    return [each for each in options if differences(profiles(shapes), each).min() >= TWIN]


def told(reaches: Reaches, turn: int) -> str:
    top = -round(turn * _STEPS / 360) % _STEPS
    return "-".join(map(str, reaches[top:] + reaches[:top]))


def same(first: Reaches, second: Reaches) -> bool:
    return any(first == second[n:] + second[:n] for n in range(_STEPS))
