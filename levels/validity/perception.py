"""Answering a perception question from its words and the drawn marks. It sees no fact."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from levels.findings import Finding
from levels.puzzles import Mark, Marks, reading
from levels.puzzles.marks import ORDINALS, PALE
from levels.puzzles.paint import Card
from levels.schema import Level
from levels.suite import SuiteLevels
from levels.validity import chance, legibility, logic
from levels.validity.groups import Check, check_group

_LARGE = ("largest", "fullest")


def _count(marks: Marks, name: str) -> list[str]:
    return [str(len(reading.shapes(marks, name)))]


def _coloured(marks: Marks, colour: str) -> list[str]:
    return [digit.name for digit in reading.numbers(marks) if digit.colour == colour]


def _inside(marks: Marks, name: str) -> list[str]:
    return [reading.nearest(at, reading.numbers(marks)).name for at in reading.shapes(marks, name)]


def _extreme(marks: list[Mark], end: str) -> list[Mark]:
    height = (max if end in _LARGE else min)((mark.height for mark in marks), default=0)
    return [mark for mark in marks if mark.height == height]


def _sized(marks: Marks, end: str) -> list[str]:
    return [digit.name for digit in _extreme(reading.numbers(marks), end)]


def _hour(marks: Marks, name: str) -> Iterator[str]:
    labels = [mark for mark in marks if mark.name in ORDINALS]
    hands = sorted((mark for mark in marks if mark.kind == "line"), key=lambda mark: -mark.weight)
    for rim in (mark for mark in reading.shapes(marks, "circle") if mark.colour != PALE):
        if name == (reading.nearest(rim, labels).name if labels else rim.colour):
            hand = next(h for h in hands if math.dist((h.x, h.y), (rim.x, rim.y)) < rim.width / 2)
            tip = hand._replace(x=hand.x + hand.width, y=hand.y + hand.height)
            yield reading.nearest(tip, reading.numbers(marks)).name


def _beside(marks: Marks, name: str) -> list[str]:
    return [
        after[0].name
        for at in reading.shapes(marks, name)
        if (after := [n for n in reading.numbers(marks) if n.y == at.y and n.x > at.x])
    ]


def _place(marks: Marks, numeral: str) -> list[str]:
    found = enumerate(reading.by_ordinal([marks]), 1)
    return [str(place) for place, mark in found if mark and mark.name == numeral]


def _written(marks: Marks) -> list[str]:
    return [number.name for number in reading.numbers(marks)]


def _digits(marks: Marks) -> list[str]:
    return ["".join(_written(marks))]


def _row(marks: Marks, things: str, number: str) -> list[str]:
    fits = str.isdigit if things == "digits" else str.isalpha
    rows: defaultdict[float, str] = defaultdict(str)
    for mark in reading.row(marks):
        if mark.kind == "text" and len(mark.name) == 1 and fits(mark.name):
            rows[mark.y] += mark.name
    return [rows[y] for y in sorted(rows)][int(number) - 1 : int(number)]


def _letter(marks: Marks, colour: str | None, emblem: str | None, end: str | None) -> list[str]:
    things = [mark for mark in reading.shapes(marks, "trophy") if mark.colour == colour]
    things += reading.shapes(marks, emblem) if emblem else []
    things += _extreme(reading.shapes(marks, "tile"), end) if end else []
    return list(reading.labelled(marks, things))


class _Form(NamedTuple):
    words: str
    read: Callable[..., Iterable[str]]
    """Every answer that the marks allow."""
    symbols: int | None
    """How many are equally likely at each position of an answer. None for a year."""


_FORMS = {
    "count": _Form(r"How many (\w+)s does", _count, 6),
    "colour": _Form(r"printed in (\w+)", _coloured, 10),
    "shape": _Form(r"inside the (\w+)", _inside, 10),
    "size": _Form(r"has the (\w+) print", _sized, 10),
    "hour": _Form(r"does the (\w+) clock", _hour, 9),
    "legend": _Form(r"digit is written beside the (\w+)", _beside, 10),
    "year": _Form(r"year is written beside the (\w+)", _beside, None),
    "place": _Form(r"beside the numeral (\w+)", _place, 4),
    "number": _Form(r"number is written on", _written, 10),
    "digits": _Form(r"digits are on the clue", _digits, 10),
    "row of digits": _Form(r"(digits) are in row (\d)", _row, 9),
    "row of letters": _Form(r"(letters) are in row (\d)", _row, 19),
    "letter": _Form(r"under the (?:(\w+) trophy|\w+ with the (\w+)|(\w+) bottle)", _letter, 4),
}


def _words(level: Level) -> str:
    return level.exit.question.text if level.exit.question else ""


def _solving(form: _Form | None, level: Level) -> list[str]:
    if not (form and (asked := re.search(form.words, _words(level)))):
        return ["the solver does not understand the question"]
    answer, cards = logic.solution_of(level).answer, logic.contents(level, Card).items()
    seen = (card.marks for view, card in cards if f"Look at {view}." in _words(level))
    found = [each for marks in seen for each in form.read(marks, *asked.groups())]
    return [] if found == [answer] else [f"it shows {' or '.join(found) or 'none'}, not {answer}"]


def _guesses(form: _Form | None, level: Level) -> chance.Guesses:
    if not (form and form.symbols):
        return {}
    answer = logic.solution_of(level).answer
    return chance.code_guesses(answer, form.symbols ** -len(answer), 1 / form.symbols)


def check_perception(levels: SuiteLevels, drawn: int) -> Iterator[Finding]:
    """The levels are grouped by the form of their question."""
    groups = defaultdict(list)
    for level in levels:
        names = (name for name, form in _FORMS.items() if re.search(form.words, _words(level)))
        groups[next(names, "other")].append(level)
    for name, group in sorted(groups.items()):
        form = _FORMS.get(name)
        checks: dict[str, Check] = {
            "solving": partial(_solving, form),
            "layout": legibility.layout_problems,
            "pixels": partial(legibility.pixel_problems, Card),
        }
        findings = check_group(name, group, drawn, checks, partial(_guesses, form))
        # With one close-up there is no place to guess.
        vacuous = {"blind places", *([] if form and form.symbols else ["blind answers"])}
        yield from (finding for finding in findings if finding.check not in vacuous)
