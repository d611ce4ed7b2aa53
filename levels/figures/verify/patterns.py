"""Rules over measures, and rules that overlay two panels to make a third."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from levels.figures.marks import Panel
from levels.figures.sheet import Sheet
from levels.figures.verify.measures import COUNTS, MEASURES

# The places of a grid, by rows and by columns. The missing panel is number 8.
LINES = (((0, 1, 2), (3, 4, 5), (6, 7, 8)), ((0, 3, 6), (1, 4, 7), (2, 5, 8)))


def measured(sheet: Sheet) -> Iterator[list[bool]]:
    for name, measure in MEASURES.items():
        values = []
        for panel in sheet.panels:
            if (value := measure(panel)) is None:
                break
            values.append(value)
        else:
            predict = _in_grid if sheet.ask == "matrix" else _in_order
            if expected := set(predict(values, name, sheet.ask == "sequence")):
                offered = [measure(option) for option in sheet.options]
                # A count that is missing is zero, but a quality that cannot be read says nothing.
                if name not in COUNTS and None in offered:
                    continue
                for value in expected:
                    yield [each == value for each in offered]


def _in_order(values: Sequence[Any], name: str, ordered: bool) -> Iterator[Any]:
    if len(set(values)) == 1:
        yield values[0]
    if not ordered:
        return
    if values[2:] == values[:-2]:
        yield values[-2]
    if name in COUNTS or name == "axis":
        wrap: Callable[[int], int] = (lambda n: n % 4) if name == "axis" else int
        step = values[1] - values[0]
        if all(value == wrap(values[0] + step * place) for place, value in enumerate(values)):
            yield wrap(values[-1] + step)


def _in_grid(values: Sequence[Any], name: str, ordered: bool) -> Iterator[Any]:
    for lines in LINES:
        first, second = ([values[place] for place in line] for line in lines[:2])
        a, b = (values[place] for place in lines[2][:2])
        if len(set(first)) == len(set(second)) == 1 and a == b:
            yield a
        if sorted(first) == sorted(second) and len(left := set(first) - {a, b}) == 1 and a != b:
            yield from left if len(set(first)) == 3 else ()
        if name in COUNTS:
            # The third is the sum, either difference, or the next step.
            for x, y in ((1, 1), (1, -1), (-1, 1), (-1, 2)):
                if all(x * p + y * q == r for p, q, r in (first, second)):
                    yield x * a + y * b


def overlaid(sheet: Sheet) -> Iterator[list[bool]]:
    """Learn from two lines of the grid what becomes of a mark that is in either panel or both."""
    if sheet.ask != "matrix":
        return
    inked = [_ink(panel) for panel in sheet.panels]
    parts = {(m.points, m.size) for panel in (*sheet.panels, *sheet.options) for m in panel}
    for lines in LINES:
        table = {
            (part in inked[a], part in inked[b], part in inked[c])
            for a, b, c in lines[:2]
            for part in parts
        }
        # All four cases are shown, each with one outcome.
        if len(table) == len({case[:2] for case in table}) == 4:
            a, b = (inked[place] for place in lines[2][:2])
            result = {part for part in parts if (part in a, part in b, True) in table}
            yield [_ink(option) == result for option in sheet.options]


def _ink(panel: Panel) -> set[Any]:
    return {(mark.points, mark.size) for mark in panel if mark.fill != "white"}
