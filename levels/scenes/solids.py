"""The shapes that all art is made of: boxes, lathes, tubes, extrusions and sheets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np
from mapbox_earcut import triangulate_float64

from levels.scenes.mesh import (
    NORMALS,
    UVS,
    Floats,
    Mesh,
    Paint,
    Point,
    cos_sin,
    join,
    painted,
    rewound,
    unit,
)

Outline = Sequence[tuple[float, float]]

# Bends of less than 40 degrees are shaded as smooth.
_SMOOTH = 0.76


def box(width: float, height: float, depth: float, paint: Paint, bevel: float = 0) -> Mesh:
    """Standing on the origin: 12 triangles, or 44 with edges that are rounded by `bevel`."""
    half = np.array([width, height, depth]) / 2
    signs, normals = _box_corners(bevel > 0)
    inset = min(bevel, 0.98 * half.min()) * (1 - np.abs(normals))
    corners = signs * (half - inset) + (0, height / 2, 0)
    return painted(corners, normals, _box_uvs(corners, normals[:, 0], half, paint), paint)


def lathe(profile: Outline, paint: Paint, sides: int = 16, arc: float = 360) -> Mesh:
    """A profile of (radius, height) spun about the y axis. An `arc` is centred on the front.

    Go up the outside. One that starts and ends on the axis is a solid; any other has two sides.
    """
    points = np.array(profile, float)
    circle = _circle(sides, arc)
    ends = np.stack([points[:-1], points[1:]], 1)
    outward = _outward(points, closed=False)

    def spun(pairs: Floats) -> Floats:
        radii, heights = pairs[..., :1], pairs[..., 1:]
        return np.stack(
            np.broadcast_arrays(radii * circle[:, 1], heights, radii * circle[:, 0]), -1
        )

    tile = _tile(paint)
    around = np.linspace(0, max(1, round(6.28 * points[:, 0].max() / tile)), sides + 1)
    along = (ends[..., 1:] + ends[..., :1]) / tile
    uvs = np.stack(np.broadcast_arrays(along, around), -1)
    mesh = _bands(spun(ends), spun(outward), uvs, paint)
    solid = arc == 360 and (points[0, 0] == points[-1, 0] == 0 or (points[0] == points[-1]).all())
    return mesh if solid else two_sided(mesh)


def cylinder(
    radius: float, height: float, paint: Paint, sides: int = 16, top: float | None = None
) -> Mesh:
    """Standing on the origin. With a `top` radius it tapers, to a cone at 0."""
    rim = [] if top == 0 else [(radius if top is None else top, height)]
    return lathe([(0, 0), (radius, 0), *rim, (0, height)], paint, sides)


def ball(radius: float, paint: Paint, sides: int = 12) -> Mesh:
    """Centred on the origin."""
    rows = max(5, sides // 2)
    profile = [cos_sin(180 * row / rows - 90) for row in range(rows + 1)]
    return lathe([(radius * x, radius * y) for x, y in profile], paint, sides)


def ring(radius: float, thickness: float, paint: Paint, sides: int = 16) -> Mesh:
    """A torus that lies flat around the origin. `thickness` is the radius of its wire."""
    path = [(radius * x, 0.0, radius * z) for x, z in _circle(sides, 360).tolist()]
    return tube(path, thickness, paint)


def tube(
    path: Sequence[Point], radius: float | Sequence[float], paint: Paint, sides: int = 6
) -> Mesh:
    """A rod along a path, with one radius or one for each point. It may end where it starts."""
    points = np.array(path, float)
    steps = unit(np.diff(points, axis=0))
    closed = np.allclose(points[0], points[-1])
    first, last = (steps[-1:], steps[:1]) if closed else (steps[:1], steps[-1:])
    tangents = unit(np.concatenate([first, steps]) + np.concatenate([steps, last]))
    # Carrying one side along keeps the rod from twisting.
    side = np.eye(3)[np.abs(tangents).max(0).round(6).argmin()]
    across = np.array([side := unit(side - way * (side @ way)) for way in tangents])
    circle = _circle(sides, 360)
    normals = across[:, None] * circle[:, :1] + np.cross(tangents, across)[:, None] * circle[:, 1:]
    rings = points[:, None] + normals * np.reshape(radius, (-1, 1, 1))
    bands, shading = (np.stack([each[:-1], each[1:]], 1) for each in (rings, normals))
    if not closed:
        caps = np.array([np.broadcast_arrays(points[0], rings[0]), rings[[-1, -1]]])
        caps[1, 1] = points[-1]
        flat = np.broadcast_to(np.array([-tangents[0], tangents[-1]])[:, None, None], caps.shape)
        bands, shading = np.concatenate([bands, caps]), np.concatenate([shading, flat])
    return _bands(bands, shading, (bands[..., :2] + bands[..., 2:]) / _tile(paint), paint)


def extrude(outline: Outline, depth: float, paint: Paint, holes: Sequence[Outline] = ()) -> Mesh:
    """A flat shape in x and y, made solid from z = 0 to `depth`."""
    loops = [_wound(outline, 1), *(_wound(hole, -1) for hole in holes)]
    points = np.concatenate(loops)
    ends = np.cumsum([len(loop) for loop in loops]).astype(np.uint32)
    faces = points[triangulate_float64(points, ends).reshape(-1, 3)]
    tile = _tile(paint)
    corners = np.pad(faces, ((0, 0), (0, 0), (0, 1)))
    face = painted(corners, np.broadcast_to((0.0, 0, 1), corners.shape), faces / tile, paint)
    parts = [face.at(z=depth), _reversed(face)]
    for loop in loops:
        path = np.concatenate([loop, loop[:1]])
        bands, normals = np.zeros((2, len(loop), 2, 2, 3))
        bands[..., :2] = np.stack([path[:-1], path[1:]], 1)[:, :, None]
        bands[:, :, 0, 2] = depth
        normals[..., :2] = _outward(path, closed=True)[:, :, None]
        parts.append(_bands(bands, normals, (bands[..., :2] + bands[..., 2:]) / tile, paint))
    return join(parts)


def sheet(width: float, height: float, paint: Paint, *, tiled: bool = False) -> Mesh:
    """A rectangle around the origin, seen from the front only. Its texture fills it, or tiles."""
    signs = np.array([[(-1, -1), (1, -1), (1, 1)], [(-1, -1), (1, 1), (-1, 1)]], float)
    corners = np.zeros((2, 3, 3))
    corners[..., :2] = signs * (width / 2, height / 2)
    uvs = (signs * (1, -1) + 1) / 2
    if tiled:
        uvs = (uvs - (0, 1)) * (width, height) / _tile(paint)
    return painted(corners, np.broadcast_to((0.0, 0, 1), corners.shape), uvs, paint)


def cloth(grid: Sequence[Sequence[Point]], paint: Paint) -> Mesh:
    """A smooth two-sided surface through rows of points: a curtain, a leaf, an open page."""
    points = np.array(grid, float)
    normals = unit(np.cross(np.gradient(points, axis=1), np.gradient(points, axis=0)))
    bands, shading = (np.stack([each[:-1], each[1:]], 1) for each in (points, normals))
    uvs = (bands[..., :2] + bands[..., 2:] * (1, 0) + bands[..., 2:] * (0, 0.5)) / _tile(paint)
    return two_sided(_bands(bands, shading, uvs, paint))


def two_sided(mesh: Mesh) -> Mesh:
    return join(mesh, _reversed(mesh))


def curve(*points: Point, steps: int = 8) -> list[Point]:
    """A Bézier curve as a path for `tube`."""
    along = np.linspace(0, 1, steps + 1)[:, None, None]
    hull = np.array(points, float)[None]
    while hull.shape[1] > 1:
        hull = hull[:, :-1] * (1 - along) + hull[:, 1:] * along
    return [(x, y, z) for x, y, z in hull[:, 0].tolist()]


def oval(width: float, height: float, sides: int = 20) -> list[tuple[float, float]]:
    """An outline around the origin."""
    return [(x * width / 2, y * height / 2) for x, y in _circle(sides, 360)[:-1].tolist()]


def _bands(corners: Floats, normals: Floats, uvs: Floats, paint: Paint) -> Mesh:
    """Strips of quads, from arrays indexed by strip, its two edges, and the points along them."""
    data = np.concatenate([corners, normals, uvs], -1)
    a, b, c, d = data[:, 0, :-1], data[:, 0, 1:], data[:, 1, 1:], data[:, 1, :-1]
    faces = np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 8)
    # Where a strip meets the axis, half of each quad has no area.
    faces = faces[(faces[..., :3] != faces[:, [1, 2, 0], :3]).any(2).all(1)]
    return painted(faces[..., :3], faces[..., 3:6], faces[..., 6:], paint)


def _outward(path: Floats, *, closed: bool) -> Floats:
    """The normals at both ends of each step of a flat path, shared across gentle bends."""
    own = unit(np.diff(path, axis=0)[:, ::-1] * (1, -1))
    first, last = (own[-1:], own[:1]) if closed else (own[:1], own[-1:])
    beside = np.stack([np.concatenate([first, own[:-1]]), np.concatenate([own[1:], last])], 1)
    gentle = (beside * own[:, None]).sum(-1, keepdims=True) > _SMOOTH
    return unit(own[:, None] + beside * gentle)


def _reversed(mesh: Mesh) -> Mesh:
    triangles = rewound(mesh.triangles)
    triangles[:, NORMALS:UVS] *= -1
    return replace(mesh, triangles=triangles)


def _wound(outline: Outline, sign: int) -> Floats:
    points = np.array(outline, float)
    (x, y), (next_x, next_y) = points.T, np.roll(points, -1, 0).T
    return points if sign * (x * next_y - y * next_x).sum() > 0 else points[::-1]


def _tile(paint: Paint) -> float:
    return paint.texture.metres if paint.texture else 1.0


def _box_uvs(corners: Floats, facing: Floats, half: Floats, paint: Paint) -> Floats:
    """On each face the grain, which is the texture's width, runs the longer way."""
    axes = np.array([(2, 1), (0, 2), (0, 1)])
    axes = np.where((half[axes[:, 1]] > half[axes[:, 0]])[:, None], axes[:, ::-1], axes)
    chosen = axes[np.abs(facing).argmax(1)]
    return np.take_along_axis(corners, chosen[:, None], 2) / _tile(paint) + half.sum() * 7.3


@lru_cache(maxsize=256)
def _circle(sides: int, arc: float) -> Floats:
    return np.array([cos_sin(arc * (side / sides - 0.5)) for side in range(sides + 1)])


@lru_cache(maxsize=2)
def _box_corners(bevelled: bool) -> tuple[Floats, Floats]:
    """For each corner of each triangle: the box's corner that it is at, and the face it is on."""

    def vertex(signs: Sequence[int], axis: int) -> tuple[Sequence[int], Floats]:
        return signs, np.eye(3)[axis] * signs[axis]

    def placed(axis: int, *values: int) -> list[int]:
        return [values[(each - axis) % 3] for each in range(3)]

    polygons = [
        [vertex(placed(axis, side, *at), axis) for at in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        for axis, side in product(range(3), (-1, 1))
    ]
    if bevelled:
        polygons += [
            [
                vertex(placed(axis, end, *edge), (axis + face) % 3)
                for end, face in ((-1, 1), (1, 1), (1, 2), (-1, 2))
            ]
            for axis, edge in product(range(3), product((-1, 1), repeat=2))
        ]
        polygons += [[vertex(at, axis) for axis in range(3)] for at in product((-1, 1), repeat=3)]
    fans = [(each[0], each[n], each[n + 1]) for each in polygons for n in range(1, len(each) - 1)]
    data = np.array(fans, float)
    points = data.sum(2)
    inward = np.linalg.det(points) < 0
    data[inward] = data[inward, ::-1]
    return data[:, :, 0], data[:, :, 1]
