"""Books, scrolls and what is written with."""

from itertools import count
from random import Random

from levels.scenes.art.paints import BRASS, DARK_WOOD, GLAZE, IRON, METAL, PAPER, TINT
from levels.scenes.art.things.materials import (
    CHINA,
    HOLLOW,
    LEATHER,
    MARBLE,
    PAGES,
    ROPE,
    TIMBER,
    bottle_glass,
    dyed,
    toned,
)
from levels.scenes.art.things.parts import (
    bend,
    bent,
    corners,
    dipped,
    egg,
    fitted,
    forward,
    mirrored,
    moulded,
    pile,
    row,
    spaced,
    spun,
    symmetric,
)
from levels.scenes.mesh import Mesh, Paint, cos_sin, join
from levels.scenes.solids import box, cylinder, extrude, ring, sheet

GILT = Paint("#e0b95c", gloss=0.5, metal=0.6)
# The middle and height of each mark on a spine, in shares of the book's height.
_SPINES = (
    ((0.1, 0.02), (0.9, 0.02), (0.7, 0.15)),
    ((0.12, 0.015), (0.17, 0.015), (0.83, 0.015), (0.88, 0.015)),
    ((0.15, 0.025), (0.38, 0.025), (0.62, 0.025), (0.85, 0.025)),
    ((0.72, 0.2), (0.14, 0.04)),
)


def _book(thick: float, height: float, depth: float, cover: Paint, style: int) -> Mesh:
    """Upright, with its spine at z = 0 and facing the front."""
    x, board = thick / 2, 0.003
    half = [(x * 0.7, 0), (x, 0.005), (x, depth), (x - board, depth), (x - board, 0.008)]
    case = extrude(symmetric(half), height, cover).turned(x=-90)
    pages = box(thick - 2 * board, height - 0.008, depth - 0.012, PAGES)
    label = (toned(cover, 0.3), GILT, GILT, toned(PAGES, 0.7))[style]
    marks = [
        sheet(thick * 0.7, height * tall, label if tall > 0.1 else GILT).at(0, height * y, 0.0006)
        for y, tall in _SPINES[style]
    ]
    return join(case, pages.at(0, 0.004, -depth / 2 - 0.002), marks)


def _any_book(rng: Random, tallest: float = 0.275) -> Mesh:
    size = rng.uniform(0.028, 0.052), tallest * rng.uniform(0.7, 1), rng.uniform(0.14, 0.17)
    return _book(*size, dyed(rng), rng.randrange(4)).at(z=rng.uniform(-0.015, 0))


def row_of_books(rng: Random) -> Mesh:
    return row((_any_book(rng) for _ in count()), 0.001, rng.uniform(0.34, 0.45))


def leaning_books(rng: Random) -> Mesh:
    upright = row((_any_book(rng) for _ in count()), 0.001, rng.uniform(0.2, 0.28))
    lean, x = rng.uniform(14, 22), upright.bounds[1][0]
    cos, sin = cos_sin(lean)
    # Shorter than any upright book, so that the first one's corner meets its neighbour's side.
    height, x = 0.19, x + 0.19 * sin
    leaning = []
    for _ in range(rng.randint(1, 2)):
        thick = rng.uniform(0.028, 0.04)
        book = _book(thick, height, 0.14, dyed(rng), rng.randrange(4)).at(thick / 2)
        leaning.append(book.turned(z=lean).at(x, 0, upright.bounds[1][2] - 0.008))
        x, height = x + thick / cos, height + 0.02
    return join(upright, leaning).scaled(rng.choice((-1, 1)), 1, 1).grounded()


def set_of_volumes(rng: Random) -> Mesh:
    thick, height, style = rng.uniform(0.036, 0.05), rng.uniform(0.21, 0.27), rng.randrange(4)
    volumes = (
        _book(thick, height, 0.165, toned(TINT, rng.uniform(0.45, 0.7)), style) for _ in count()
    )
    return row(
        (each.at(z=rng.uniform(-0.008, 0)) for each in volumes), 0.001, rng.uniform(0.3, 0.45)
    )


def stack_of_books(rng: Random) -> Mesh:
    books = [_any_book(rng, 0.25).turned(z=90).grounded() for _ in range(rng.randint(2, 5))]
    books.sort(key=lambda book: -book.size[0])
    return pile(book.turned(rng.uniform(-7, 7)) for book in books).grounded()


def books_between_bookends(rng: Random) -> Mesh:
    books = row((_any_book(rng, 0.24) for _ in count()), 0.001, rng.uniform(0.18, 0.28))
    sweep = bend((0.07, 0.018), (0.015, 0.02), (0.015, rng.uniform(0.11, 0.15)))
    end = extrude([(0, 0), (0.07, 0), *sweep, (0, sweep[-1][1])], 0.11, rng.choice((BRASS, MARBLE)))
    return join(books, mirrored(end.at(books.size[0] / 2, 0, -0.045)))


def ring_binders(rng: Random) -> Mesh:
    paints, height = (TINT, dyed(rng), dyed(rng)), rng.uniform(0.25, 0.285)

    def binder() -> Mesh:
        thick = rng.choice((0.045, 0.065))
        case = box(thick, height, 0.18, toned(rng.choice(paints), 0.7), 0.004).at(z=-0.09)
        hole = forward(cylinder(0.011, 0.001, HOLLOW, 10)).at(y=0.05)
        label = sheet(thick * 0.62, 0.11, PAPER).at(0, height - 0.085, 0.0006)
        return join(case, hole, label).at(z=rng.uniform(-0.012, 0))

    return row((binder() for _ in count()), 0.002, rng.uniform(0.24, 0.44))


def clasped_tome(rng: Random) -> Mesh:
    thick, height, depth = rng.uniform(0.06, 0.09), rng.uniform(0.24, 0.29), 0.185
    book = _book(thick, height, depth, rng.choice((LEATHER, toned(TINT, 0.5))), 2)
    guards = corners(box(0.035, 0.003, 0.035, BRASS), height - 0.04, depth - 0.05)
    boss = join(ring(0.036, 0.004, BRASS, rng.choice((4, 6, 12))), egg(0.018, 0.01, 0.018, GLAZE))
    flat = book.turned(z=90).grounded()
    return join(flat, join(guards, boss).at(y=thick)).turned(rng.choice((0, 180)))


def _scroll(rng: Random, radius: float, length: float) -> Mesh:
    """Centred on the origin and lying along z, with a ribbon."""
    profile = [(0, 0.03), (0.45, 0.03), (0.5, 0), (1, 0.01), (1, 0.46), (1, 0.54), (1, 0.99)]
    profile += [(0.7, 1), (0.55, 1.02), (0.45, 0.9)]
    paper = toned(PAGES, rng.uniform(0.7, 1.05))
    roll = spun(profile, radius, length, paper, 9)
    roll = dipped(roll, dyed(rng), 0.46 * length, 0.54 * length)
    return forward(dipped(roll, HOLLOW, 0.9 * length, 0.9 * length).at(y=-length / 2))


def pile_of_scrolls(rng: Random) -> Mesh:
    radius, across = rng.uniform(0.027, 0.036), rng.randint(2, 3)
    return join(
        _scroll(rng, radius, rng.uniform(0.16, 0.19)).at(x, tier * radius * 1.66)
        for tier in range(across)
        for x in spaced(across - tier, (across - tier) * radius * 2)
    ).grounded()


def rolled_charts(rng: Random) -> Mesh:
    radius = rng.uniform(0.022, 0.03)
    return join(
        _scroll(rng, radius, rng.uniform(0.28, 0.38))
        .turned(90)
        .at(rng.uniform(-0.02, 0.02), y * radius, z * radius)
        for y, z in ((0, -1), (0, 1), (1.66, 0))
    ).grounded()


def quill_and_ink(rng: Random) -> Mesh:
    profile = [(0.95, 0), (1, 0.1), (1, 0.55), (0.8, 0.72), (0.45, 0.8), (0.5, 1), (0.3, 1)]
    pot = dipped(spun(profile, 0.034, 0.055, bottle_glass(rng), rng.choice((6, 16))), BRASS, 0.044)
    length = rng.uniform(0.17, 0.23)
    vane = [
        *bend((0, 0.3), (0.2, 0.55), (0.08, 1)),
        *bend((0.04, 0.97), (-0.16, 0.6), (-0.01, 0.36)),
    ]
    feather = extrude([(x * length, y * length) for x, y in vane], 0.002, rng.choice((CHINA, TINT)))
    quill = join(
        feather.at(z=-0.001),
        bent(0.002, PAGES, (0, 0), (0, length / 2), (length * 0.05, length * 0.95)),
    )
    tray = moulded(0.11, 0.09, [(0, 0), (0, 0.006), (-0.006, 0.012)], DARK_WOOD)
    return join(tray, pot.at(y=0.012), quill.turned(z=rng.uniform(-22, 22)).at(y=0.05)).grounded()


def pencil_pot(rng: Random) -> Mesh:
    height = rng.uniform(0.08, 0.11)
    pot = spun([(0.9, 0), (1, 1), (0.9, 1), (0.82, 0.1)], 0.04, height, rng.choice((GLAZE, METAL)))
    pencils = []
    for n in range(rng.randint(4, 6)):
        length = rng.uniform(0.14, 0.18)
        pencil = spun([(1, 0), (1, 0.87), (0, 1)], 0.0045, length, dyed(rng), 6)
        pencils.append(dipped(pencil, TIMBER, 0.87 * length).turned(n * 62, z=12).at(y=0.01))
    return join(pot, pencils).grounded()


def bundle_of_papers(rng: Random) -> Mesh:
    width, depth = rng.uniform(0.17, 0.24), rng.uniform(0.12, 0.16)
    papers = pile(
        box(width, 0.007, depth, toned(PAGES, rng.uniform(0.6, 1))).turned(rng.uniform(-4, 4))
        for _ in range(rng.randint(5, 11))
    )
    top = papers.size[1]
    twine = (
        box(width + 0.008, top + 0.001, 0.005, ROPE),
        box(0.005, top + 0.002, depth + 0.01, ROPE),
    )
    seal = spun([(1, 0), (0.9, 1), (0.6, 0.7)], 0.016, 0.006, Paint("#9c2424", gloss=0.5), 10)
    return join(papers, twine, seal.at(y=top)).grounded()


def magnifying_glass(rng: Random) -> Mesh:
    radius, rim = rng.uniform(0.04, 0.052), rng.choice((BRASS, IRON))
    lens = join(ring(radius, 0.007, rim, 18), egg(radius, 0.004, radius, Paint("#bcd9dc", gloss=1)))
    grip = spun([(0.5, 0), (0.6, 0.2), (1, 0.8), (0.6, 1)], 0.008, 0.1, DARK_WOOD, 8)
    return fitted(join(lens, grip.turned(z=-90).at(radius)).turned(rng.uniform(-40, 40)))
