"""The verifier on drawings made here, with answers worked out apart from the generators."""

import ast
from pathlib import Path

import pytest

from levels.figures import verify
from levels.figures.geometry import CENTRE, polar, regular, shift
from levels.figures.marks import disc, line, mark, polygon
from levels.figures.sheet import Sheet
from levels.figures.verify import defensible, strokes

SQUARE = [(100, 100), (400, 100), (400, 400), (100, 400)]


def dots(black, white=0):
    fills = ["black"] * black + ["white"] * white
    return tuple(disc((60 + 70 * n, 500), 30, fill) for n, fill in enumerate(fills))


def test_it_imports_nothing_of_the_generators():
    allowed = tuple(f"levels.figures.{name}" for name in ("verify", "geometry", "marks", "sheet"))
    imported = {
        node.module
        for path in Path(verify.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("levels")
    }
    assert imported
    assert all(module.startswith(allowed) for module in imported)


@pytest.mark.parametrize(
    ("panels", "options", "letters"),
    [
        ([(1,), (2,), (3,), (4,), (5,)], [(5,), (7,), (6,), (1,)], ("C",)),
        ([(1,), (2,), (3,), (4,), (5,)], [(5,), (7,), (8,), (1,)], ()),
        ([(1,), (2,), (3,), (4,), (5,)], [(6,), (7,), (6,), (1,)], ("A", "C")),
        ([(1,), (4,), (2,), (2,), (7,)], [(5,), (7,), (6,), (1,)], ()),
        # Two rules hold. Each has an option of its own, until one option obeys both.
        ([(n, 2) for n in range(1, 6)], [(6, 1), (4, 2), (1, 1), (2, 3)], ("A", "B")),
        ([(n, 2) for n in range(1, 6)], [(6, 1), (4, 2), (1, 1), (6, 2)], ("D",)),
    ],
)
def test_it_finds_none_one_or_several(panels, options, letters):
    sheet = Sheet(
        ask="sequence", panels=[dots(*p) for p in panels], options=[dots(*o) for o in options]
    )
    assert defensible(sheet) == letters


@pytest.mark.parametrize(
    ("across", "down", "relation", "regions"),
    [
        (400, 0, "apart", 2),
        (300, 300, "point", 2),
        (300, 90, "edge", 2),
        (99, 99, "overlapping", 3),
    ],
)
def test_two_squares(across, down, relation, regions):
    panel = (polygon(SQUARE), polygon(shift(SQUARE, across, down)))
    assert (strokes.relation(panel), strokes.regions(panel)) == (relation, regions)


def test_an_option_with_too_many_parts_to_have_an_outline_breaks_no_rule():
    def zigzag(count, x=100):
        return line(*((x + 90 * (n % 2), 100 + 90 * n) for n in range(count + 1)))

    scattered = (zigzag(2), zigzag(2, 300), zigzag(1, 500), zigzag(1, 700))
    panels = [(zigzag(count),) for count in range(1, 6)]
    panels[2] = (zigzag(2), zigzag(1, 300))
    options = [(zigzag(7),), scattered, (zigzag(8),), (zigzag(9),)]
    assert defensible(Sheet(ask="sequence", panels=panels, options=options)) == ("B",)


def test_a_pentagram():
    tips = regular(5, 400)
    panel = (line(*(tips[2 * n % 5] for n in range(6))),)
    assert (strokes.lines(panel), strokes.crossings(panel), strokes.regions(panel)) == (5, 5, 6)


def test_a_die_folds_with_its_handedness():
    # A cross: 1 in the middle, 2 above, 3 to its right, 4 to its left, 5 below and 6 below that.
    # Folded away from the viewer, 1 is in front, 2 on top and 3 on the right.
    def pips(number, at):
        return polygon(regular(number + 2, 60, 0, at), "black")

    places = {1: (1, 1), 2: (1, 0), 3: (2, 1), 4: (0, 1), 5: (1, 2), 6: (1, 3)}
    net = tuple(pips(n, (200 + 200 * x, 200 + 200 * y)) for n, (x, y) in places.items())

    def cube(left, top, right):
        return tuple(
            pips(n, polar(230, angle)) for n, angle in ((left, 240), (top, 0), (right, 120))
        )

    options = [cube(3, 2, 1), cube(1, 2, 3), cube(1, 2, 6), cube(4, 2, 1)]
    assert defensible(Sheet(ask="cube", panels=[net], options=options)) == ("B", "D")


def test_a_grid_is_read_by_columns_too():
    def text(number):
        return (mark("text", [CENTRE], size=400, text=str(number)),)

    panels = [text(n) for n in (2, 9, 4, 5, 1, 7, 7, 10)]
    assert defensible(Sheet(ask="matrix", panels=panels, options=map(text, (17, 3, 11, 8)))) == (
        "C",
    )
