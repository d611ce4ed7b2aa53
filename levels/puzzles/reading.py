"""What solvers share: reading marks by their place, as a player does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, permutations, product
from typing import TypeVar

from levels.puzzles.marks import ORDINALS, Mark, Marks
from levels.puzzles.mechanism import LABELS
from levels.question import DIGITS

Key = TypeVar("Key")


def row(marks: Iterable[Mark]) -> list[Mark]:
    return sorted(marks, key=lambda mark: mark.x)


def numbers(marks: Iterable[Mark]) -> list[Mark]:
    """The texts that are whole numbers, from the left."""
    return row(mark for mark in marks if mark.kind == "text" and mark.name.isdigit())


def shapes(marks: Iterable[Mark], *names: str) -> list[Mark]:
    """The shapes with these names, from the left."""
    return row(mark for mark in marks if mark.kind == "shape" and mark.name in names)


def nearest(mark: Mark, others: Iterable[Mark]) -> Mark:
    return min(others, key=lambda other: (other.x - mark.x) ** 2 + (other.y - mark.y) ** 2)


def says(marks: Marks, words: str) -> bool:
    return any(mark.kind == "text" and mark.name == words for mark in marks)


def sort_out(seen: Sequence[Marks], words: str) -> tuple[Marks, list[Marks]]:
    """The marks of the clue that bears these words (none if unseen), and the other clues."""
    titled = tuple(chain(*(marks for marks in seen if says(marks, words))))
    return titled, [marks for marks in seen if not says(marks, words)]


def labelled(marks: Marks, things: Iterable[Mark]) -> dict[str, Mark]:
    """Things by the letter that is written under them."""
    letters = [mark for mark in marks if mark.kind == "text" and mark.name in set(LABELS)]
    return {nearest(thing, letters).name: thing for thing in things}


def codes(known: Sequence[str | None], symbols: str = DIGITS) -> Iterator[str]:
    """Every code with these symbols in place, and any symbol where there is None."""
    unused = [symbol for symbol in symbols if symbol not in known]
    gaps = iter(range(len(known)))
    # Starting each gap on another unused symbol brings codes without repeats to the front.
    choices = [
        [symbol] if symbol else dict.fromkeys([*unused[next(gaps) :], *symbols]) for symbol in known
    ]
    return map("".join, product(*choices))


def look_up(order: Sequence[Key], values: Mapping[Key, str]) -> Iterator[str]:
    """The codes that put the `values` in this order of keys, which is empty if unseen."""
    if order:
        yield from codes([values.get(key) for key in order])
        return
    known = [*values.values(), None, None, None, None][: max(4, len(values))]
    for arrangement in permutations(known, 4):
        yield from codes(arrangement)


def arrangements(fits: Callable[[str], bool]) -> Iterator[str]:
    """The orders of A to D that fit."""
    return filter(fits, map("".join, permutations(LABELS)))


def ranked(labels: Mapping[Key, str], before: Iterable[tuple[Key, Key]]) -> Iterator[str]:
    """The orders in which each pair of keys holds. `labels` maps the keys seen to A to D."""
    pairs = [(labels[a], labels[b]) for a, b in before if a in labels and b in labels]
    return arrangements(lambda order: all(order.index(a) < order.index(b) for a, b in pairs))


def ranks(values: Sequence[float]) -> list[int]:
    """Each value's place in sorted order."""
    return [sorted(values).index(value) for value in values]


def stated_ranks(marks: Marks, rising: str, falling: str) -> list[int]:
    """The order that a caption asks for by its first word. Empty if there is no such caption."""
    first = {mark.name.partition(" ")[0] for mark in marks}
    return [0, 1, 2, 3] if rising in first else [3, 2, 1, 0] if falling in first else []


def by_ordinal(seen: Sequence[Marks]) -> list[Mark | None]:
    """What stands on the same line as "1st" to "4th", or None for one that was not seen."""
    beside = {
        label.name: mark
        for marks in seen
        for label in marks
        if label.name in ORDINALS
        for mark in marks
        if mark.y == label.y and mark.x > label.x
    }
    return [beside.get(ordinal) for ordinal in ORDINALS]
