"""Paints and small parts that many kinds share."""

from collections.abc import Sequence
from random import Random

import numpy as np

from levels.scenes.art.paints import FLAME, GRAIN, MOTTLE, WEAVE
from levels.scenes.mesh import Mesh, Paint, glow, join, painted, unit
from levels.scenes.solids import Outline, curve, lathe

BONE = Paint("#e2d5b5", MOTTLE, gloss=0.2)
CHINA = Paint("#f1eee4", gloss=0.8)
CLAY = Paint("#b4643c", MOTTLE)
COPPER = Paint("#c9744a", gloss=0.6, metal=1)
CORK = Paint("#b98d5a", MOTTLE)
GLASS = Paint("#bcd9dc", gloss=0.95, glow=0.1)
HOLLOW = Paint("#17120f", gloss=0)
LEATHER = Paint("#6b3f24", MOTTLE, gloss=0.3)
LINEN = Paint("#e2d7bd", WEAVE, gloss=0)
PEWTER = Paint("#8f959b", gloss=0.45, metal=0.9)
ROPE = Paint("#bfa06a", WEAVE, gloss=0)
TIMBER = Paint("#d6ae76", GRAIN)
WAX = Paint("#f2e6c4", gloss=0.3, glow=0.25)
DYES = ("#8c2b2b", "#27496d", "#2f6144", "#b9893a", "#5a3560", "#6e4326", "#cdbb92", "#2b6a70")


def dyed(rng: Random, gloss: float = 0.2) -> Paint:
    """Often the thing's own tint, so that one form looks different wherever it stands."""
    colour = rng.choice((*DYES, "tint", "tint", "tint"))
    return Paint(colour, gloss=gloss, shade=rng.uniform(0.6, 1.1))


def spun(profile: Outline, radius: float, height: float, paint: Paint, sides: int = 16) -> Mesh:
    """A solid from a profile in shares of its radius and height, closed at both ends."""
    points = [(x * radius, y * height) for x, y in profile]
    first, last = ([(0.0, y)] if x else [] for x, y in (points[0], points[-1]))
    return lathe([*first, *points, *last], paint, sides)


def bend(*points: tuple[float, float], steps: int = 5) -> list[tuple[float, float]]:
    """A Bézier curve as a profile or an outline."""
    return [(x, y) for x, y, _ in curve(*((x, y, 0) for x, y in points), steps=steps)]


def band(radius: float, y: float, height: float, paint: Paint, sides: int = 16) -> Mesh:
    """A hoop or label around something a little thinner."""
    return spun([(1, 0), (1, 1)], radius, height, paint, sides).at(y=y)


def forward(part: Mesh) -> Mesh:
    """What pointed up points to the front."""
    return part.turned(x=90)


def moulded(width: float, depth: float, profile: Outline, paint: Paint) -> Mesh:
    """A profile of (overhang, height) run around a rectangle, with mitred corners."""
    out, y = np.array(profile, float).T[..., None]
    x, z = (width / 2 + out) * (-1, 1, 1, -1), (depth / 2 + out) * (1, 1, -1, -1)
    rings = np.stack(np.broadcast_arrays(x, y, z), -1)
    after = rings[:, [1, 2, 3, 0]]
    walls = np.stack([rings[:-1], after[:-1], after[1:], rings[1:]], 2).reshape(-1, 4, 3)
    quads = np.concatenate([walls, [rings[0, ::-1], rings[-1]]])
    faces = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)
    normals = unit(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]))
    # As on a box, the grain runs the longer way of each face.
    longest = np.argsort([-width, -np.ptp(y), -depth], kind="stable").tolist()
    axes = np.array([[axis for axis in longest if axis != facing] for facing in range(3)])
    uvs = np.take_along_axis(faces, axes[np.abs(normals).round(6).argmax(1)][:, None], 2)
    tile = paint.texture.metres if paint.texture else 1
    return painted(faces, np.repeat(normals[:, None], 3, 1), uvs / tile + 9 * width, paint)


def flame(height: float = 0.035, reach: float = 0) -> Mesh:
    profile = [(0, 0), (0.8, 0.15), (1, 0.35), (0.55, 0.65), (0, 1)]
    tongue = spun(profile, height * 0.22, height, FLAME, 6)
    return join(tongue, [glow(reach).at(y=height)] if reach else [])


def candle(radius: float, height: float, reach: float = 0, sides: int = 10) -> Mesh:
    wax = spun([(1, 0), (1, 0.97), (0.8, 1), (0, 0.97)], radius, height, WAX, sides)
    return join(wax, flame(reach=reach).at(y=height * 0.97))


def row(parts: Sequence[Mesh], gap: float = 0.004, width: float = 0.45) -> Mesh:
    """Side by side, as many of them as fit."""
    placed, x = [], 0.0
    for part in parts:
        if x + part.size[0] <= width - 0.001:
            placed.append(part.at(x - part.bounds[0][0]))
            x += part.size[0] + gap
    return join(placed).grounded()
