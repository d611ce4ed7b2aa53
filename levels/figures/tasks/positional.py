"""Things that slide and turn."""

from random import Random
from typing import Any

from levels.figures.draft import (
    Figure,
    Offer,
    Stem,
    crossed,
    figure,
    grown,
    leading_to,
    turning,
    way_round,
)
from levels.figures.geometry import CENTRE, mirror, polar, shift, turn
from levels.figures.marks import (
    SHAPES,
    Glyph,
    all_cells,
    cell_corners,
    disc,
    grid_point,
    guides,
    polygon,
    shape,
)

COMPASS = ("up", "up-right", "right", "down-right", "down", "down-left", "left", "up-left")
_BORDER = [
    *((n, 0) for n in range(3)),
    *((3, n) for n in range(3)),
    *((3 - n, 3) for n in range(3)),
    *((0, 3 - n) for n in range(3)),
]
_SLIDES = (-3, -2, -1, 1, 2, 3)
_ARROW = ((0, -1), (0.55, -0.2), (0.17, -0.2), (0.17, 0.9))


def translation(rng: Random) -> Offer[Any]:
    """Two tokens walk round the border of a grid, each at its own pace."""
    black, white = rng.sample(SHAPES, 2)
    places = rng.sample(range(12), 4)

    def draw(state: tuple[int, ...]) -> Figure:
        tokens = _token(black, state[0], True), _token(white, state[1], False)
        facts = {f"black {black}": _cell_name(state[0]), f"white {white}": _cell_name(state[1])}
        return figure([*guides(4), *tokens], **facts)

    def pose(last: tuple[int, ...]) -> Stem | None:
        steps = rng.sample(_SLIDES, 2)
        states = list(zip(*map(leading_to, last, steps), strict=True))
        if any((first - second) % 12 == 0 for first, second in states):
            return None
        rules = [_sliding(f"black {black}", steps[0]), _sliding(f"white {white}", steps[1])]
        return Stem([draw(state) for state in states], rules)

    return Offer("sequence", crossed(places[:2], places[2:]), draw, pose)


def rotation(rng: Random) -> Offer[Any]:
    """A lopsided figure turns. Half of the options are its mirror image."""
    cells = [(1, 0), (1, 1)]
    while cells == sorted((2 - x, y) for x, y in cells):
        cells = grown(rng, [(1, 0), (1, 1)], rng.choice((5, 6)), all_cells(3))
    # The middle of a larger grid leaves room for the corners to swing.
    squares = [cell_corners(x + 0.6, y + 0.6, 4.2) for x, y in cells]

    def draw(state: tuple[Any, ...]) -> Figure:
        eighths, flipped = state
        marks = [
            polygon(turn(mirror(square) if flipped else square, 45 * eighths), "light")
            for square in squares
        ]
        return figure([*marks, disc(polar(210, 45 * eighths), 58)], dot=COMPASS[eighths % 8])

    def pose(last: tuple[Any, ...]) -> Stem:
        step = rng.choice((-3, -1, 1, 3))
        figures = [draw((eighths, last[1])) for eighths in leading_to(last[0], step)]
        return Stem(figures, [turning("figure", 45 * step), "The figure is never mirrored."])

    return Offer("sequence", crossed(rng.sample(range(8), 2), (False, True)), draw, pose)


def position_mix(rng: Random) -> Offer[Any]:
    """A token walks round the border while an arrow turns in the middle."""
    name = rng.choice(SHAPES)

    def draw(state: tuple[int, ...]) -> Figure:
        place, eighths = state
        facts = {f"black {name}": _cell_name(place), "arrow": COMPASS[eighths % 8]}
        return figure([*guides(4), _token(name, place, True), _arrow(eighths, 205)], **facts)

    def pose(last: tuple[int, ...]) -> Stem:
        slide, spin = rng.choice(_SLIDES), rng.choice(_SLIDES)
        states = zip(leading_to(last[0], slide), leading_to(last[1], spin), strict=True)
        rules = [_sliding(f"black {name}", slide), turning("arrow", 45 * spin)]
        return Stem([draw(state) for state in states], rules)

    return Offer("sequence", crossed(rng.sample(range(12), 2), rng.sample(range(8), 2)), draw, pose)


def mensa_motion(rng: Random) -> Offer[Any]:
    """Along each row of a grid, an arrow turns and a dot circles it."""

    def draw(state: tuple[int, ...]) -> Figure:
        arrow, dot = (eighths % 8 for eighths in state)
        marks = [disc(CENTRE, 370, "none"), _arrow(arrow, 250), disc(polar(370, 45 * dot), 80)]
        return figure(marks, arrow=COMPASS[arrow], dot=COMPASS[dot])

    def pose(last: tuple[int, ...]) -> Stem:
        steps = rng.sample((-2, -1, 1, 2), 2)
        tracks = []
        for end, step in zip(last, steps, strict=True):
            ends = [*rng.sample([other for other in range(8) if other != end], 2), end]
            tracks.append([n for stop in ends for n in leading_to(stop + step, step, 3)][:8])
        rules = [
            turning(name, 45 * step).replace("The", "Along each row, the")
            for name, step in zip(("arrow", "dot"), steps, strict=True)
        ]
        return Stem([draw(state) for state in zip(*tracks, strict=True)], rules)

    return Offer("matrix", crossed(rng.sample(range(8), 3), rng.sample(range(8), 2)), draw, pose)


def _token(name: str, place: int, black: bool) -> Glyph:
    x, y = _BORDER[place % 12]
    return shape(name, 90, grid_point(x + 0.5, y + 0.5, 4), "black" if black else "white")


def _arrow(eighths: int, length: float) -> Glyph:
    half = shift([(length * x, length * y) for x, y in _ARROW], *CENTRE)
    return polygon(turn([*half, *mirror(half[:0:-1])], 45 * eighths), "grey")


def _cell_name(place: int) -> str:
    x, y = _BORDER[place % 12]
    return f"row {y + 1}, column {x + 1}"


def _sliding(name: str, step: int) -> str:
    cells = f"{abs(step)} cell{'s' * (abs(step) > 1)}"
    return f"The [{name}] moves [{cells}] {way_round(step)} round the border in each panel."
