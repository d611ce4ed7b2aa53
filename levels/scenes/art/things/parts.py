"""Shapes and small parts that many kinds share."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

import numpy as np

from levels.scenes.art.paints import FLAME
from levels.scenes.art.things.materials import BARK, LEAF, TIMBER, WAX, toned
from levels.scenes.mesh import COLOUR, NORMALS, UVS, Mesh, Paint, glow, join, painted, unit
from levels.scenes.solids import Outline, ball, cloth, curve, lathe, tube


def spun(profile: Outline, radius: float, height: float, paint: Paint, sides: int = 16) -> Mesh:
    """A solid from a profile in shares of its radius and height, closed at both ends."""
    points = [(x * radius, y * height) for x, y in profile]
    first, last = ([(0.0, y)] if x else [] for x, y in (points[0], points[-1]))
    return lathe([*first, *points, *last], paint, sides)


def bend(*points: tuple[float, float], steps: int = 5) -> list[tuple[float, float]]:
    """A Bézier curve as a profile or an outline."""
    return [(x, y) for x, y, _ in curve(*((x, y, 0) for x, y in points), steps=steps)]


def bent(radius: float, paint: Paint, *points: tuple[float, float], tip: float = 1) -> Mesh:
    """A rod along a Bézier curve in x and y, which thins to a share `tip` of its radius."""
    path = curve(*((x, y, 0) for x, y in points), steps=1 if len(points) == 2 else 6)
    return tube(path, np.linspace(radius, radius * tip, len(path)).tolist(), paint)


def dipped(mesh: Mesh, paint: Paint, low: float, high: float = 9) -> Mesh:
    """With another paint on the faces that lie between two heights: a stripe at no cost."""
    heights = mesh.triangles[:, 1:NORMALS:3]
    inside = (heights.min(1) > low - 1e-4) & (heights.max(1) < high + 1e-4)
    faces = mesh.triangles[inside].astype(float)
    stripe = painted(faces[:, :NORMALS], faces[:, NORMALS:UVS], faces[:, UVS:COLOUR], paint)
    return join(replace(mesh, triangles=mesh.triangles[~inside]), stripe)


def egg(x: float, y: float, z: float, paint: Paint, sides: int = 10) -> Mesh:
    """A ball with these three radii, centred on the origin."""
    return ball(x, paint, sides).scaled(1, y / x, z / x)


def forward(part: Mesh) -> Mesh:
    """What pointed up points to the front."""
    return part.turned(x=90)


def mirrored(part: Mesh) -> Mesh:
    return join(part, part.scaled(-1, 1, 1))


def symmetric(half: Outline) -> list[tuple[float, float]]:
    """A whole outline from its right half."""
    return [*half, *((-x, y) for x, y in reversed(half) if x)]


def around(part: Mesh, count: int, start: float = 0) -> Mesh:
    return join(part.turned(start + 360 * n / count) for n in range(count))


def corners(part: Mesh, width: float, depth: float) -> Mesh:
    """Four of a part, with their middles this far apart."""
    return join(part.at(x * width / 2, 0, z * depth / 2) for x in (-1, 1) for z in (-1, 1))


def spaced(count: int, span: float) -> list[float]:
    """The middles of equal parts of a span that is centred on 0."""
    return [span * ((n + 0.5) / count - 0.5) for n in range(count)]


def row(parts: Iterable[Mesh], gap: float = 0.004, width: float = 0.45) -> Mesh:
    """Side by side, up to the first that does not fit."""
    placed, x = [], 0.0
    for part in parts:
        if x + part.size[0] > width - 0.001:
            break
        placed.append(part.at(x - part.bounds[0][0]))
        x += part.size[0] + gap
    return join(placed).grounded()


def pile(parts: Iterable[Mesh], sink: float = 0) -> Mesh:
    """Each on the one before, or so far into it."""
    placed, y = [], 0.0
    for part in parts:
        placed.append(part.at(y=y - part.bounds[0][1]))
        y += part.size[1] - sink
    return join(placed)


def fitted(mesh: Mesh, width: float = 0.44, height: float = 0.41, depth: float = 0.29) -> Mesh:
    """Grounded, and shrunk if it grew too large. The defaults suit a small thing."""
    room = min(most / size for most, size in zip((width, height, depth), mesh.size, strict=True))
    return mesh.scaled(min(1, room)).grounded()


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


def fire(rng: Random, width: float, height: float, reach: float) -> Mesh:
    """Red tongues behind yellow ones."""
    profile = [(0.5, 0), (1, 0.2), (0.8, 0.42), (0.3, 0.72), (0, 1)]
    tongues = []
    for count, colour, size, z in ((5, "#ff6a1e", 1, -0.1), (4, "#ffc23c", 0.68, 0.1)):
        for x in spaced(count, width * size):
            tall = height * size * (1 - abs(x) / width) * rng.uniform(0.75, 1.1)
            tongue = spun(profile, width * 0.16 * size, tall, Paint(colour, glow=1.4), 7)
            tongues.append(tongue.turned(z=rng.uniform(-12, 12)).at(x, 0, z * width))
    return join(tongues, glow(reach).at(0, height * 0.8, width * 0.3))


def candle(radius: float, height: float, reach: float = 0, sides: int = 10) -> Mesh:
    wax = spun([(1, 0), (1, 0.97), (0.8, 1), (0, 0.97)], radius, height, WAX, sides)
    return join(wax, flame(reach=reach).at(y=height * 0.97))


def leaf(rng: Random, reach: float, rise: float, width: float, droop: float = 0.3) -> Mesh:
    """A folded blade that arches from the origin along x."""
    spine = curve((0, 0, 0), (reach * 0.25, rise * 1.3, 0), (reach, rise * (1 - droop), 0), steps=5)
    halves = (width * share / 2 for share in (0.08, 0.25, 0.85, 1, 0.7, 0.03))
    grid = [
        [(x - half * 0.2, y + half * 0.3, -half), (x, y, 0), (x - half * 0.2, y + half * 0.3, half)]
        for (x, y, _), half in zip(spine, halves, strict=True)
    ]
    return cloth(grid, toned(LEAF, rng.uniform(0.6, 1.4)))


def foliage(rng: Random, count: int, reach: float, rise: float, width: float) -> Mesh:
    """Leaves in a spiral: the outer ones low and drooping, the inner ones upright."""
    shares = [n / count for n in range(count)]
    return join(
        leaf(rng, reach * (1 - 0.6 * t), rise * (0.45 + 0.55 * t), width, 0.55 * (1 - t)).turned(
            137.5 * n + rng.uniform(-15, 15)
        )
        for n, t in enumerate(shares)
    )


def log(radius: float, length: float, sides: int = 10) -> Mesh:
    """Standing on one of its sawn ends."""
    profile = [(0.9, 0), (1, 0.004 / length), (1, 1 - 0.004 / length), (0.9, 1), (0.45, 1)]
    trunk = spun(profile, radius, length, BARK, sides)
    return dipped(dipped(trunk, TIMBER, length), TIMBER, 0, 0)
