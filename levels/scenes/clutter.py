"""Filling surfaces with small things, in lanes from left to right, so that none touch."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

from levels.scenes.ladder import MAX_CLUTTER
from levels.scenes.mesh import Point, Surface, cos_sin
from levels.scenes.spec import Kind, Pose, Thing
from levels.scenes.theme import FORMS, Theme

# The left, right and back of what must stay clear, up to the front edge of the surface.
Clearing = tuple[float, float, float]

_TRIES = 6
_TURNS = (0, 0, 12, -12, 25, -25)


def clutter(
    rng: Random, theme: Theme, surface: Surface, clear: list[Clearing], density: int
) -> Iterator[Thing]:
    """Things in the frame of the surface's middle."""
    if not density:
        return
    spacing = ((MAX_CLUTTER + 2) / density - 1) ** 1.5
    half, depth = surface.width / 2 - 0.01, surface.depth - 0.01
    # The things of a front lane are low and few, so that the back one still shows.
    split = depth * 0.1 if depth >= 0.34 else depth / 2
    lanes = [(-depth / 2, split, surface.headroom - 0.01, 0.07 * spacing)]
    if split < depth / 2:
        lanes.append((split, depth / 2, min(surface.headroom - 0.01, 0.2), 0.3 * spacing))
    used: list[Kind] = []
    for back, front, tallest, gap in lanes:
        x = rng.uniform(0, gap) - half
        while x < half - 0.04:
            for _ in range(_TRIES):
                kind, form, turn = (
                    rng.choice(theme.things),
                    rng.randrange(FORMS),
                    rng.choice(_TURNS),
                )
                # Rows of books and the like stand square.
                turn *= _footprint(kind, form, 0)[1][0] < 0.11
                (left, _, rear), (right, top, nose) = _footprint(kind, form, turn)
                end = x + right - left
                limit = min([front, *(z for a, b, z in clear if a < end and x < b)])
                slack = limit - back - (nose - rear)
                if kind not in used[-3:] and end <= half and top <= tallest and slack >= 0:
                    at = round(x - left, 4), 0, round(back + slack * rng.random() - rear, 4)
                    yield Thing(kind, (), Pose(at, turn), form, rng.choice(theme.tints))
                    x = end + 0.006 + gap * rng.random() ** 2
                    used.append(kind)
                    break
            else:
                x += 0.05


@lru_cache(maxsize=16384)
def _footprint(kind: Kind, form: int, turn: float) -> tuple[Point, Point]:
    """The box around its own box, once that is turned."""
    (left, _, back), (right, top, front) = Thing(kind, form=form).mesh.bounds
    cos, sin = cos_sin(turn)
    xs = [cos * x + sin * z for x in (left, right) for z in (back, front)]
    zs = [cos * z - sin * x for x in (left, right) for z in (back, front)]
    return (min(xs), 0, min(zs)), (max(xs), top, max(zs))
