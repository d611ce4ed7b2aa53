"""Marks: the list of things drawn on a clue. Painters and solvers both work from it alone."""

from typing import Literal, NamedTuple

from levels.art.text import INK, text_width

# A clue is laid out in these units, which are pixels in a 512 px view.
WIDTH, HEIGHT = 384, 288
CENTRE = WIDTH / 2
# The band above this line is kept for the badge and the VOID stamp.
TOP = 32
CAPITAL_HEIGHT = 0.73

# Each pair stays apart under protanopia, deuteranopia and tritanopia.
COLOURS = {
    "red": "#d01616",
    "yellow": "#ffdf1f",
    "green": "#12ad6e",
    "blue": "#1f4fe0",
    "pink": "#ffb0e0",
    "black": "#17171c",
}
SHAPES = ("circle", "square", "triangle", "star", "heart", "diamond")
ORDINALS = ("1st", "2nd", "3rd", "4th")
PALE, GREY = "#ffffff", "#8b93a3"


class Mark(NamedTuple):
    """One drawn thing, centred on (x, y)."""

    kind: Literal["text", "shape", "line", "arrow"]
    x: float
    y: float
    width: float
    height: float
    """For a line or an arrow, `width` and `height` lead from its start to its end."""
    name: str
    """The words of a text, or the name of a shape."""
    colour: str
    """A name in `COLOURS`, or `#rrggbb`."""
    weight: float = 0
    """The font size of a text, or the thickness of a line."""
    backing: bool = False
    """Whether other marks may be drawn over it."""

    def bounds(self) -> tuple[float, float, float, float]:
        across, down = abs(self.width) / 2, abs(self.height) / 2
        return self.x - across, self.y - down, self.x + across, self.y + down


Marks = tuple[Mark, ...]


def text(words: str, x: float, y: float, size: float, colour: str = INK) -> Mark:
    """One line of bold text. In one of `COLOURS`, it gets a dark outline."""
    width = round(text_width(words, size), 1)
    return Mark("text", x, y, width, round(size * CAPITAL_HEIGHT, 1), words, colour, size)


def shape(
    name: str,
    x: float,
    y: float,
    width: float,
    height: float | None = None,
    *,
    colour: str = GREY,
    backing: bool = False,
) -> Mark:
    """One of `SHAPES`, a "tile", or another outline that `levels.puzzles.paint` knows."""
    return Mark("shape", x, y, width, height or width, name, colour, 0, backing)


def line(
    start: tuple[float, float], end: tuple[float, float], weight: float = 4, *, head: bool = False
) -> Mark:
    """A straight stroke, with an arrowhead at its end if `head`."""
    (x, y), (to_x, to_y) = start, end
    place = ((x + to_x) / 2, (y + to_y) / 2, to_x - x, to_y - y)
    left, top, across, down = (round(number, 1) for number in place)
    return Mark("arrow" if head else "line", left, top, across, down, "", INK, weight, True)


def title(words: str) -> Mark:
    return text(words, CENTRE, TOP + 20, 22)


def spread(count: int, pitch: float = 92) -> list[float]:
    """The x of each of `count` things in a centred row."""
    return [CENTRE + (place - (count - 1) / 2) * pitch for place in range(count)]
