"""What a task type makes, and the rule primitives that task types share.

A task type draws its options first, and only then learns which of them is to be right and builds
a question for it. The options therefore cannot tell which one that is.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from levels.figures.geometry import Cell, neighbours
from levels.figures.marks import Glyph, Panel
from levels.figures.sheet import Ask

T = TypeVar("T")


class Figure(NamedTuple):
    marks: Panel
    facts: tuple[tuple[str, str], ...]
    """Pairs of attribute and value, as a person would say them."""
    detail: str = ""
    """What else a description gives. People word it too many ways for it to be checked."""


class Stem(NamedTuple):
    """The question's panels, and the rules that lead from them to the right option."""

    figures: Sequence[Figure]
    rules: Sequence[str]
    """Sentences. In one that states a fact, [brackets] hold its subject and then its value."""


@dataclass(frozen=True)
class Offer(Generic[T]):
    ask: Ask
    options: Sequence[T]
    draw: Callable[[T], Figure]
    pose: Callable[[T], Stem | None]
    """A random question that this option answers, or None to be asked again."""
    may_fail: bool = False
    """Whether an option can be left with no question that rules out the others."""


def figure(marks: Iterable[Glyph], detail: str = "", /, **facts: object) -> Figure:
    pairs = tuple((name.replace("_", " "), str(value)) for name, value in facts.items())
    return Figure(tuple(marks), pairs, detail)


def crossed(*values: Sequence[Any]) -> list[tuple[Any, ...]]:
    """Every combination, so that each value is as common among the options as its rivals."""
    return list(product(*values))


def leading_to(last: int, step: int, count: int = 5) -> list[int]:
    """The terms before `last` in an arithmetic sequence."""
    return [last - step * (count - place) for place in range(count)]


def stepping(what: str, step: int) -> str:
    return f"The [{what}] goes {'up' if step > 0 else 'down'} [by {abs(step)}] in each panel."


def turning(what: str, degrees: int) -> str:
    return f"The [{what}] turns [{abs(degrees)} degrees] {way_round(degrees)} at each step."


def way_round(step: int) -> str:
    return "clockwise" if step > 0 else "anticlockwise"


def counting(rng: Random, what: str, least: int, draw: Callable[[int], Figure]) -> Offer[int]:
    """A count that rises or falls by one, over nine values from `least`."""
    step = rng.choice((1, -1))
    first = least + 5 if step > 0 else least

    def pose(last: int) -> Stem:
        rule = stepping(f"number of {what}", step)
        return Stem([draw(count) for count in leading_to(last, step)], [rule])

    return Offer("sequence", range(first, first + 4), draw, pose)


def sharing(
    classes: Sequence[T], draw: Callable[[T], Figure], rule: Callable[[T], str]
) -> Offer[T]:
    """Six figures of one class, and an option from each class."""

    def pose(kind: T) -> Stem:
        return Stem([draw(kind) for _ in range(6)], [f"In every panel, {rule(kind)}."])

    return Offer("set", classes, draw, pose)


# For each way to spread three values over a grid: its weights of row and column, and its rule.
SPREADS = {
    "rows": (1, 0, "stays the [same] along each row"),
    "columns": (0, 1, "stays the [same] down each column"),
    "rising": (1, 1, "takes the same three values in [each row]"),
    "falling": (2, 1, "takes the same three values in [each row]"),
}


def attribute_matrix(
    rng: Random,
    attributes: dict[str, tuple[Sequence[Any], int]],
    spreads: Callable[[], Sequence[str]],
    draw: Callable[[tuple[Any, ...]], Figure],
) -> Offer[tuple[Any, ...]]:
    """Each attribute has its values and how many are on offer, and follows a spread of its own."""
    used = [rng.sample(values, 3) for values, _ in attributes.values()]
    offered = [three[:count] for three, (_, count) in zip(used, attributes.values(), strict=True)]

    def pose(last: tuple[Any, ...]) -> Stem:
        tracks, rules = [], []
        for name, three, value, spread in zip(attributes, used, last, spreads(), strict=True):
            row, column, rule = SPREADS[spread]
            order = [value, *rng.sample([other for other in three if other != value], 2)]
            places = [row * (n // 3 - 2) + column * (n % 3 - 2) for n in range(8)]
            tracks.append([order[place % 3] for place in places])
            rules.append(f"The [{name}] {rule}.")
        return Stem([draw(values) for values in zip(*tracks, strict=True)], rules)

    return Offer("matrix", crossed(*offered), draw, pose)


def grown(rng: Random, start: Iterable[Cell], size: int, room: Iterable[Cell]) -> list[Cell]:
    """Add touching cells from `room` until there are `size`, or none is left."""
    cells, free = list(start), set(room)
    while len(cells) < size:
        edge = [n for cell in cells for n in neighbours(cell) if n in free and n not in cells]
        if not edge:
            break
        cells.append(rng.choice(edge))
    return sorted(cells)


def distinct(make: Callable[[], T], key: Callable[[T], object], count: int = 4) -> list[T]:
    """Make things until `count` of them differ."""
    found: dict[object, T] = {}
    while len(found) < count:
        thing = make()
        found.setdefault(key(thing), thing)
    return list(found.values())


def cell_rows(cells: Iterable[Cell], count: int) -> str:
    """Cells as text: a row at a time from the top, with 1 for a cell that is there."""
    there = set(cells)
    rows = ("".join(str(int((x, y) in there)) for x in range(count)) for y in range(count))
    return f"rows: {'/'.join(rows)}"
