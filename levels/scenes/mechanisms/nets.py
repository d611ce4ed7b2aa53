"""Numbered nets, of which one folds into each of the cubes on the lock."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from PIL import Image, ImageDraw, ImageOps

from levels.scenes.art.displays import board
from levels.scenes.ladder import Difficulty
from levels.scenes.matching import Matching, Params, Shown
from levels.scenes.mechanism import Design, Mechanism
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import sheet
from levels.scenes.textures import Texture

# The marks around a corner of a cube, clockwise from outside: top, right, left.
Corner = tuple[str, ...]
# The column, the row from the top, and the mark of each square.
Net = tuple[tuple[int, int, str], ...]

_SQUARE, _EDGE, _MARK = 0.027, 0.035, 0.015
# A colour, and boxes in sixteenths of a face. A quarter turn changes none, so no mark has a way up.
_MARKS: dict[str, tuple[str, Sequence[tuple[int, int, int, int]]]] = {
    "red disc": ("#d62b25", [(3, 3, 13, 13)]),
    "blue square": ("#1f56d0", [(3, 3, 13, 13)]),
    "green cross": ("#148a3c", [(2, 6, 14, 10), (6, 2, 10, 14)]),
    "black ring": ("#16161c", [(2, 2, 14, 14)]),
    "purple dots": ("#8a2fb8", [(x, y, x + 5, y + 5) for x in (2, 9) for y in (2, 9)]),
    "yellow face": ("#f5c518", [(0, 0, 16, 16)]),
    "pink face": ("#f78fc0", [(0, 0, 16, 16)]),
    "cyan frame": ("#18b4cc", [(0, 0, 16, 16)]),
}
# Ten of a cube's eleven nets; the other is too long for a card.
LAYOUTS = (
    *(".#../####/.#..", "#.../####/#...", "#.../####/.#..", "#.../####/..#.", "#.../####/...#"),
    *(".#../####/..#.", "##../.###/.#..", "##../.###/..#.", "##../.###/...#", "##../.##./..##"),
)


def _face(mark: str) -> Image.Image:
    image, (colour, boxes) = Image.new("RGB", (256, 256), "#ffffff"), _MARKS[mark]
    draw, form = ImageDraw.Draw(image), mark.split()[1]
    for edges in boxes:
        shape = draw.ellipse if form in ("disc", "ring", "dots") else draw.rectangle
        shape([16 * e for e in edges], None if form in ("ring", "frame") else colour, colour, 52)
    return ImageOps.expand(image.resize((118, 118), Image.Resampling.BOX), 5, "#101014")


@lru_cache(maxsize=16)
def _square(mark: str, side: float) -> Mesh:
    return sheet(side, side, Paint(texture=Texture(_face, (mark,)), gloss=0, glow=0.1))


def net(rng: Random, squares: Net) -> Mesh:
    return join(
        _square(mark, _SQUARE).at((x - 1.5) * _SQUARE, (1 - y) * _SQUARE) for x, y, mark in squares
    )


def marked_cube(rng: Random, corner: Corner) -> Mesh:
    """In low relief, seen from its corner."""
    top, right, left = (_square(mark, _EDGE).at(z=_EDGE / 2) for mark in corner)
    cube = join(top.turned(x=-90), right.turned(90), left).turned(-45).turned(x=35)
    return cube.scaled(1, 1, 0.1).at(z=0.0012)


@lru_cache(maxsize=4096)
def corners(squares: Net) -> frozenset[Corner]:
    """All that can be seen of the cube that a net folds into, with its marks outside."""
    marks, faces = {(x, y): mark for x, y, mark in squares}, {}

    def fold(x: int, y: int, out: int, right: int, up: int) -> None:
        """The cube's sides are 1, 2 and 3 along right-handed axes, and their negatives."""
        if (x, y) in marks:
            faces[out] = marks.pop((x, y))
            fold(x + 1, y, right, -out, up)
            fold(x - 1, y, -right, out, up)
            fold(x, y - 1, up, right, -out)
            fold(x, y + 1, -up, right, out)

    fold(*squares[0][:2], 3, 1, 2)
    around = [
        (faces[y], faces[x], faces[z])[:: 1 if x * y * z > 0 else -1]
        for x in (1, -1)
        for y in (2, -2)
        for z in (3, -3)
    ]
    return frozenset(each[n:] + each[:n] for each in around for n in range(3))


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    marks = rng.sample(list(_MARKS), len(_MARKS))
    # No two cubes share two marks, so each has nets that fit no other.
    cubes = [tuple(marks[(n + step) % 8] for step in (0, 1, 3)) for n in range(len(answer))]
    cubes = [tuple(rng.sample(cube, 3)) for cube in rng.sample(cubes, len(cubes))]

    def any_net(having: Corner) -> Net:
        rows = rng.choice(LAYOUTS[: 1 + hard.clues // 2]).split("/")[:: rng.choice((1, -1))]
        way = rng.choice((1, -1))
        cells = [(x, y) for y in range(3) for x in range(4) if rows[y][::way][x] == "#"]
        six = [*having, *rng.sample([m for m in marks if m not in having], 6 - len(having))]
        return tuple((*cell, mark) for cell, mark in zip(cells, rng.sample(six, 6), strict=True))

    def folding(corner: Corner, fits: set[Corner]) -> Params:
        """A net with this corner. Unless fine, it is one that seldom has a cube's three marks."""
        found: list[Net] = []
        while len(found) < (1 if hard.fineness else 12):
            seen = corners(squares := any_net(corner))
            if (not corner or corner in seen) and seen & set(cubes) == fits:
                found.append(squares)
        return (min(found, key=lambda n: sum(set(c) <= {s[2] for s in n} for c in cubes)),)

    def other(place: int | None) -> Params:
        return folding(() if place is None else cubes[place][::-1], set())

    pairs = [((cube,), folding(cube, {cube})) for cube in cubes]
    display = board(2 if 4 <= hard.clues < 10 else 3, 1 if hard.clues < 4 else 2, 0.118, 0.089)
    return _MATCHING.design(answer, hard, rng, pairs, other, display)


def _told(squares: Net) -> str:
    marks = {(x, y): mark for x, y, mark in squares}
    return " / ".join(", ".join(marks.get((x, y), "-") for x in range(4)) for y in range(3))


_MATCHING = Matching(
    "net",
    Shown(marked_cube, _MARK, ", ".join, "a cube's top, right and left faces"),
    Shown(net, _MARK, _told, "rows of squares from the top, with - for a gap"),
    lambda sample, exhibit: sample[0] in corners(exhibit[0]),
    "Each digit is the number under the net that folds, marks outside, into the cube over that "
    "dial of the door's lock.",
)
MECHANISM = Mechanism("nets", design, _MATCHING.solve, "nets of cubes")
