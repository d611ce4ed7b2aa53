"""The parts that furniture is made of. Fronts lie on z = 0, and everything stands on y = 0."""

from collections.abc import Callable
from random import Random

from levels.scenes.art.paints import DARK_WOOD, METAL, WOOD
from levels.scenes.art.things.materials import toned
from levels.scenes.art.things.parts import corners, forward, mirrored, moulded, spaced
from levels.scenes.mesh import Mesh, Paint, join, surface
from levels.scenes.solids import box, extrude, lathe, tube

ORDINALS = ("bottom", "second", "third", "fourth", "fifth")


def woods(rng: Random) -> tuple[Paint, Paint]:
    """A paint for the frame, and one that stands out from it for fronts and tops."""
    pale = DARK_WOOD._replace(shade=1.7)
    return rng.choice(((DARK_WOOD, WOOD), (DARK_WOOD, pale), (WOOD._replace(shade=0.7), WOOD)))


def clear(name: str, width: float, depth: float, y: float, headroom: float = 1.0) -> Mesh:
    """The surface of a board of this size, less its rounded edge."""
    return surface(name, width - 0.03, depth - 0.03, headroom).at(y=y)


def shelf_name(number: int, count: int) -> str:
    """Counted from the floor."""
    if count == 1:
        return "shelf"
    return f"{'top' if number == count - 1 else ORDINALS[number]} shelf"


def slab(width: float, depth: float, y: float, paint: Paint, thick: float = 0.04) -> Mesh:
    """A top with a moulded edge, whose upper face is at `y`."""
    profile = [
        (-0.016, -thick),
        (-0.012, -thick * 0.6),
        (0, -thick * 0.5),
        (0, -0.006),
        (-0.006, 0),
    ]
    return moulded(width, depth, profile, paint).at(y=y)


def plinth(width: float, depth: float, height: float, paint: Paint, out: float = 0.02) -> Mesh:
    """A base that steps in to carry a body of this width and depth."""
    profile = [(out, 0), (out, height * 0.7), (out * 0.4, height * 0.8), (out * 0.2, height)]
    return moulded(width, depth, profile, paint)


def cornice(width: float, depth: float, height: float, paint: Paint, out: float = 0.04) -> Mesh:
    """A crown that spreads from a body of this width and depth."""
    steps = (0.2, 0), (0.2, 0.15), (0.3, 0.45), (0.75, 0.7), (1, 0.75), (1, 1)
    return moulded(width, depth, [(x * out, y * height) for x, y in steps], paint)


def panel(width: float, height: float, paint: Paint, border: float = 0.045) -> Mesh:
    """A frame around a raised field."""
    steps = (0, 0), (0, 0.016), (-border, 0.016), (-border - 0.008, 0.004)
    frame = moulded(width, height, steps, paint)
    inner = width - 2 * border - 0.03, height - 2 * border - 0.03
    field = moulded(*inner, [(0, 0.002), (-0.014, 0.014)], toned(paint, 1.15))
    return forward(join(frame, field)).at(y=height / 2)


def knob(paint: Paint = METAL) -> Mesh:
    return forward(lathe([(0.007, 0), (0.007, 0.01), (0.017, 0.018), (0, 0.028)], paint, 8))


def thimble(radius: float, paint: Paint = METAL) -> Mesh:
    """The plate and collar through which a flue of this radius enters a wall."""
    steps = [(0.06, 0), (0.06, 0.008), (0.018, 0.014), (0.018, 0.04), (-radius, 0.04)]
    return forward(lathe([(0, 0), *((radius + out, y) for out, y in steps)], paint, 16))


def pull(paint: Paint = METAL, width: float = 0.09) -> Mesh:
    """A bail that hangs from a plate."""
    x = width / 2
    path = [(-x, 0, 0), (-x, -0.008, 0.018), (-x * 0.6, -0.022, 0.022)]
    path += [(-x, y, z) for x, y, z in reversed(path)]
    return join(tube(path, 0.005, paint, 4), box(width + 0.03, 0.024, 0.006, paint).at(y=-0.012))


def handle(rng: Random, paint: Paint = METAL) -> Mesh:
    return rng.choice((knob, pull))(paint)


def drawer(width: float, height: float, paint: Paint, grip: Mesh) -> Mesh:
    front = moulded(width, height, [(0, 0), (0, 0.008), (-0.012, 0.016)], paint)
    places = (-width / 4, width / 4) if width > 0.6 else (0,)
    return join(forward(front), [grip.at(x, z=0.016) for x in places]).at(y=height / 2)


def doors(width: float, height: float, paint: Paint, metal: Paint = METAL) -> Mesh:
    """One door, or a pair where it is wide."""
    pair = width > 0.55
    leaf = width / 2 - 0.004 if pair else width
    door = join(panel(leaf, height, paint), knob(metal).at(leaf / 2 - 0.024, height * 0.6, 0.016))
    door = door.at((leaf - width) / 2)
    return mirrored(door) if pair else door


def grid(
    width: float, height: float, across: int, down: int, front: Callable[[float, float], Mesh]
) -> Mesh:
    """Fronts that fill a face, with a rail between them."""
    rail = 0.022
    wide, high = (width - rail) / across, (height - rail) / down
    one = front(wide - rail, high - rail)
    row = join(one.at((n - (across - 1) / 2) * wide) for n in range(across))
    return join(row.at(y=rail + n * high) for n in range(down))


def leg(rng: Random, height: float, paint: Paint, thick: float = 0.06) -> Mesh:
    """Tapered or turned, under a square block."""
    r, block = thick / 2, min(0.13, height * 0.3)
    below = height - block
    turnings = (
        ((0.45, 0), (0.65, 0.06), (0.45, 0.1), (1, 0.72), (0.55, 0.86), (1, 0.93), (0.7, 1)),
        ((0.6, 0), (0.9, 0.08), (0.5, 0.16), (0.7, 0.4), (1.1, 0.6), (0.5, 0.85), (0.9, 1)),
        None,
    )
    if not (turning := rng.choice(turnings)):
        return moulded(thick, thick, [(-r * 0.45, 0), (0, below), (0, height)], paint)
    shaft = lathe([(0, 0), *((x * r, y * below) for x, y in turning), (0, below)], paint, 8)
    return join(shaft, box(thick, block, thick, paint).at(y=below))


def side(outline: list[tuple[float, float]], thick: float, paint: Paint) -> Mesh:
    """A board cut to an outline of (z, y), centred on x = 0."""
    return extrude(outline, thick, paint).turned(-90).at(thick / 2)


def table(rng: Random, width: float, depth: float, height: float, frame: Paint, top: Paint) -> Mesh:
    """Legs, apron and top, without a surface."""
    legs = corners(leg(rng, height - 0.04, frame), width - 0.13, depth - 0.13)
    apron = box(width - 0.1, 0.11, depth - 0.1, frame).at(y=height - 0.145)
    return join(legs, apron, slab(width, depth, height, top))


def shelving(
    width: float, depth: float, levels: list[float], height: float, frame: Paint, board: Paint
) -> Mesh:
    """An open case from y = 0 to `height`, with a shelf's upper face at each level."""
    inner, parts = width - 0.07, []
    for number, (y, above) in enumerate(zip(levels, [*levels[1:], height + 0.03], strict=True)):
        name = shelf_name(number, len(levels))
        parts += [
            box(inner + 0.01, 0.03, depth - 0.02, board, 0.004).at(0, y - 0.03, 0.004),
            clear(name, inner + 0.01, depth - 0.01, y, above - y - 0.035).at(z=0.006),
        ]
    back = box(inner + 0.01, height, 0.012, toned(board, 0.55))
    upright = box(0.035, height, depth, frame, 0.004).at(width / 2 - 0.0175)
    return join(parts, back.at(z=0.008 - depth / 2), mirrored(upright))


def cabinet(width: float, depth: float, height: float, frame: Paint, top: Paint) -> Mesh:
    """A closed body between a plinth 0.09 high and a top 0.04 thick."""
    return join(
        plinth(width, depth, 0.09, toned(frame, 0.4)),
        box(width, height - 0.12, depth, frame).at(y=0.085),
        slab(width + 0.06, depth + 0.06, height, top),
    )


def boards(
    rng: Random, width: float, depth: float, y: float, paint: Paint, thick: float = 0.05
) -> Mesh:
    """A top of planks, each of its own shade, whose upper face is at `y`."""
    count = max(2, round(depth / 0.15))
    return join(
        box(
            width - rng.uniform(0, 0.012),
            thick,
            depth / count,
            toned(paint, rng.uniform(0.75, 1.15)),
            0.005,
        ).at(0, y - thick, z)
        for z in spaced(count, depth)
    )


def open_rack(width: float, depth: float, levels: list[float], post: Mesh, board: Mesh) -> Mesh:
    """Four posts, and at each level a board whose upper face is given at y = 0."""
    parts = [corners(post, width - post.size[0], depth - post.size[2])]
    for number, (y, above) in enumerate(zip(levels, [*levels[1:], 9], strict=True)):
        size = (
            width - 2 * post.size[0] - 0.01,
            depth - 0.05,
            min(1, above - y - board.size[1] - 0.005),
        )
        parts += [board.at(y=y), surface(shelf_name(number, len(levels)), *size).at(y=y)]
    return join(parts)
