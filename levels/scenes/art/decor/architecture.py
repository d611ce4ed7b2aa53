"""The parts that shells are built from."""

from collections.abc import Callable

from levels.scenes.art.decor.relief import moulding, rectangle
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import Outline, cylinder, sheet


def walls(wall: Callable[[float], Mesh], width: float, depth: float) -> Mesh:
    """Four, facing inward. `wall` builds one of a given length, at z = 0."""
    built = {length: wall(length) for length in (width, depth)[: 1 + (width != depth)]}
    back, side = built[width].at(z=-depth / 2), built[depth].at(z=-width / 2)
    return join(back, side.turned(90), back.turned(180), side.turned(270))


def band(length: float, low: float, high: float, paint: Paint) -> Mesh:
    """A wall's covering between two heights."""
    return sheet(length, high - low, paint, tiled=True).at(y=(low + high) / 2)


def floor(width: float, depth: float, paint: Paint) -> Mesh:
    return sheet(width, depth, paint, tiled=True).turned(x=-90)


def ceiling(width: float, depth: float, height: float, paint: Paint) -> Mesh:
    return overhead(sheet(width, depth, paint, tiled=True), height)


def overhead(relief: Mesh, height: float) -> Mesh:
    """What was built against a wall, turned to face down."""
    return relief.turned(x=90).at(y=height)


def course(width: float, depth: float, profile: Outline, paint: Paint) -> Mesh:
    """A skirting, rail or cornice around the room. Its profile is (relief, height), going up."""
    return overhead(moulding(rectangle(width, depth), [(out, -y) for out, y in profile], paint), 0)


def rail(low: float, high: float, relief: float) -> Outline:
    """The profile of a plain course with eased edges."""
    ease = min(relief, high - low) * 0.4
    face = [(relief, low + ease), (relief, high - ease)]
    return [(0, low), (relief - ease, low), *face, (relief - ease, high), (0, high)]


def corners(post: Mesh, width: float, depth: float) -> Mesh:
    """One in each corner. It is built for a corner at the origin, with the room at +x and +z."""
    return walls(lambda length: post.at(x=-length / 2), width, depth)


def pole(length: float, radius: float, paint: Paint, sides: int = 10) -> Mesh:
    """A log or pipe along the x axis, around the origin."""
    return cylinder(radius, length, paint, sides).turned(z=90).at(x=length / 2)


def bays(length: float, step: float) -> list[float]:
    """Where beams divide a length into an odd number of bays, which leaves the middle clear."""
    count = 2 * int((length / step - 1) / 2) + 1
    return [length * (beam / count - 0.5) for beam in range(1, count)]
