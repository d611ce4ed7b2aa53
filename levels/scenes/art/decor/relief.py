"""Shapes that lie against a wall at z = 0, and the outlines that they follow."""

import numpy as np
from mapbox_earcut import triangulate_float64

from levels.scenes.mesh import Mesh, Paint, cos_sin, join, painted, unit
from levels.scenes.solids import Outline, box, lathe, oval

Points = list[tuple[float, float]]


def rectangle(width: float, height: float) -> Points:
    """Around the origin. Like every outline here, it runs anticlockwise."""
    return [(x * width / 2, y * height / 2) for x, y in ((1, -1), (1, 1), (-1, 1), (-1, -1))]


def chamfered(width: float, height: float, cut: float) -> Points:
    x, y = width / 2, height / 2
    return symmetric([(x - cut, -y), (x, cut - y), (x, y - cut), (x - cut, y)])


def arch(width: float, height: float, rise: float, point: float = 0) -> Points:
    """Standing on y = 0. Its top `rise` is round, or as pointed as `point`, up to 1."""
    quarter = [cos_sin(step * (90 - 35 * point) / 7) for step in range(8)]
    end_x, end_y = quarter[-1]
    right = [
        (width / 2 * (x - end_x) / (1 - end_x), height - rise * (1 - y / end_y)) for x, y in quarter
    ]
    return symmetric([(width / 2, 0), *right])


def star(radius: float, points: int, dip: float = 0.5) -> Points:
    """With a point at the top, and valleys at `dip` of its radius."""
    return [
        polar(radius * (dip if step % 2 else 1), 90 + 180 * step / points)
        for step in range(2 * points)
    ]


def symmetric(right: Outline) -> Points:
    """A whole outline from its right half, which runs upwards."""
    return [*right, *((-x, y) for x, y in reversed(right) if abs(x) > 1e-6)]


def polar(radius: float, degrees: float) -> tuple[float, float]:
    x, y = cos_sin(degrees)
    return radius * x, radius * y


def flat(outline: Outline, paint: Paint, *, fitted: bool = False) -> Mesh:
    """Seen from the front only. Its texture tiles, or is `fitted` to its box."""
    points = np.array(outline, float)
    faces = points[triangulate_float64(points, np.array([len(points)], np.uint32)).reshape(-1, 3)]
    corners = np.zeros((len(faces), 3, 3))
    corners[..., :2] = faces
    uvs = (faces - points.min(0)) / np.ptp(points, axis=0) if fitted else faces / _tile(paint)
    return painted(corners, np.broadcast_to((0.0, 0, 1), corners.shape), uvs * (1, -1), paint)


def moulding(outline: Outline, profile: Outline, paint: Paint, *, closed: bool = True) -> Mesh:
    """A mitred frame. Its profile is (inset, z), from the outside in; the grain follows it."""
    path = np.array([*outline, outline[0]] if closed else outline, float)
    steps = np.diff(path, axis=0)
    inward = unit(steps[:, ::-1] * (-1, 1))
    first, last = (inward[-1:], inward[:1]) if closed else (inward[:1], inward[-1:])
    before, after = np.concatenate([first, inward]), np.concatenate([inward, last])
    bend = (before * after).sum(1, keepdims=True)
    mitres = (before + after) / (1 + bend)
    section = np.array(profile, float)
    rises = np.diff(section, axis=0)
    slopes = unit(rises[:, ::-1] * (-1, 1))

    # Each corner of each triangle is at a point of the path and a point of the profile.
    edge, band = np.indices((len(steps), len(rises))).reshape(2, -1, 1)
    along, across = edge + np.array([0, 1, 1, 0, 1, 0]), band + np.array([0, 0, 1, 0, 1, 1])
    spots = path[along] + mitres[along] * section[across, :1]
    facing = np.where(bend[along] > 0.8, unit(mitres)[along], inward[edge])
    heights = np.broadcast_to(slopes[band, 1:], (*along.shape, 1))
    lengths, girths = (np.cumsum([0, *np.hypot(*each.T)]) for each in (steps, rises))
    grain = lengths[edge] + ((spots - path[edge]) * unit(steps)[edge]).sum(-1)
    return painted(
        np.concatenate([spots, section[across, 1:]], -1).reshape(-1, 3, 3),
        np.concatenate([facing * slopes[band, :1], heights], -1),
        np.stack([grain, girths[across]], -1) / _tile(paint),
        paint,
    )


def ridge(width: float, depth: float) -> Points:
    """The profile of a bar with chamfered edges."""
    edge = min(width, depth) * 0.22
    top = [(edge, depth), (width - edge, depth)]
    return [(0, 0), (0, depth - edge), *top, (width, depth - edge), (width, 0)]


def ogee(width: float, depth: float) -> Points:
    """The profile of a classical frame: a high outer bead, a hollow and a low inner bead."""
    shape = [(0, 0), (0, 8), (1, 10), (3, 10), (4, 7), (7, 5), (8, 6.5), (9, 6.5), (10, 4), (10, 0)]
    return [(inset * width / 10, z * depth / 10) for inset, z in shape]


def plaque(outline: Outline, depth: float, bevel: float, paint: Paint) -> Mesh:
    """A convex shape around the origin, which slopes up to its face over `bevel`."""
    edge = moulding(outline, [(0, 0), (0, depth * 0.4), (bevel, depth)], paint)
    return join(edge, flat(outline, paint).scaled(*_shrink(outline, bevel), 1).at(z=depth))


def slab(width: float, height: float, depth: float, paint: Paint, bevel: float = 0) -> Mesh:
    """A box with the middle of its back at the origin."""
    return box(width, height, depth, paint, bevel).at(0, -height / 2, depth / 2)


def boss(profile: Outline, paint: Paint, sides: int = 16) -> Mesh:
    """A lathe that points out of the wall."""
    return lathe(profile, paint, sides).turned(x=90)


def stud(radius: float, paint: Paint, sides: int = 6) -> Mesh:
    return boss(
        [(0, 0), (radius, 0), (radius * 0.7, radius * 0.5), (0, radius * 0.7)], paint, sides
    )


def porthole(radius: float, paint: Paint) -> Mesh:
    """A bolted rim, whose opening is three quarters as wide."""
    shape = [(0, 0), (0, 0.07), (0.15, 0.07), (0.17, 0.15), (0.23, 0.15), (0.25, 0)]
    profile = [(inset * radius, z * radius) for inset, z in shape]
    bolt = stud(radius * 0.05, paint._replace(shade=0.6)).at(0, radius * 0.925, radius * 0.07)
    return join(moulding(oval(2 * radius, 2 * radius, 28), profile, paint), wheeled(bolt, 10))


def spaced(length: float, step: float) -> list[float]:
    """The middles of the equal parts, about `step` long, of a length around 0."""
    count = max(1, round(length / step))
    return [length * ((part + 0.5) / count - 0.5) for part in range(count)]


def paired(right: Mesh) -> Mesh:
    """With its mirror image."""
    return join(right, right.scaled(-1, 1, 1))


def wheeled(spoke: Mesh, count: int, start: float = 0) -> Mesh:
    """Repeated around the z axis."""
    return join(spoke.turned(z=start + 360 * step / count) for step in range(count))


def hung(*parts: Mesh | list[Mesh]) -> Mesh:
    """Joined, centred, with the lowest point at y = 0 and the back against the wall."""
    mesh = join(*parts).grounded()
    return mesh.at(z=-mesh.bounds[0][2])


def _shrink(outline: Outline, by: float) -> tuple[float, float]:
    # A little less than the bevel, so that no crack opens between the face and its edge.
    width, height = np.ptp(np.array(outline, float), axis=0).tolist()
    return 1 - 1.8 * by / width, 1 - 1.8 * by / height


def _tile(paint: Paint) -> float:
    return paint.texture.metres if paint.texture else 1.0
