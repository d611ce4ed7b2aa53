"""Clues and arrangements that several mechanisms share."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise, permutations
from random import Random
from typing import TypeVar

from levels.puzzles.marks import COLOURS, ORDINALS, Mark, Marks, line, shape, spread, text, title
from levels.puzzles.mechanism import LABELS, Clue, Triple

T = TypeVar("T")
SIZES = ("smallest", "second smallest", "second largest", "largest")


def listed(words: Iterable[object]) -> str:
    return ", ".join(map(str, words))


def split(things: Sequence[T], parts: int) -> list[Sequence[T]]:
    """Cut into runs of nearly equal length."""
    cuts = [-(-len(things) * part // parts) for part in range(parts + 1)]
    return [things[start:end] for start, end in pairwise(cuts)]


def scatter(rng: Random, parts: int) -> list[Sequence[int]]:
    """Deal a code's four positions to some clues, so that reading straight on is never right."""
    return split(rng.choice(_scrambles(parts)), parts)


@lru_cache(maxsize=4)
def _scrambles(parts: int) -> list[tuple[int, ...]]:
    def reads_in_order(order: tuple[int, ...]) -> bool:
        return list(chain(*sorted(map(tuple, split(order, parts))))) == [0, 1, 2, 3]

    return [order for order in permutations(range(4)) if not reads_in_order(order)]


def straight_readings(answer: str, groups: Sequence[Sequence[int]]) -> list[str]:
    """The symbols as they are displayed, taking the clues in any order."""
    return ["".join(answer[place] for place in chain(*order)) for order in permutations(groups)]


def spares(rng: Random, symbols: str, answer: str, count: int) -> list[str]:
    """Symbols that are not in the answer. It uses the same randomness whatever the answer is."""
    return [symbol for symbol in rng.sample(symbols, len(symbols)) if symbol not in answer][:count]


def strip(draw: Callable[[int, float], Iterable[Mark]], names: Sequence[str], what: str) -> Clue:
    """Four things marked 1st to 4th. `draw` takes a position and its x, and works near y=150."""
    marks = [title("ORDER")]
    for place, x in enumerate(spread(4)):
        marks += [*draw(place, x), text(ORDINALS[place], x, 240, 24)]
    marks.append(line((24, 268), (360, 268), head=True))
    sight = f"a strip of {what} in the order {listed(names)}"
    return Clue(tuple(marks), sight, [("strip", "order", listed(names))])


def colour_strip(colours: Sequence[str]) -> Clue:
    return strip(
        lambda place, x: [shape("tile", x, 150, 82, 110, colour=colours[place])], colours, "colours"
    )


def shape_strip(shapes: Sequence[str]) -> Clue:
    return strip(lambda place, x: [shape(shapes[place], x, 160, 78)], shapes, "shapes")


def pick_colours(rng: Random) -> list[str]:
    return rng.sample(list(COLOURS), 4)


def shelf(draw: Callable[[int, float], Iterable[Mark]]) -> Marks:
    """Four things labelled A to D. `draw` takes an index and its x, and stands them on y=236."""
    marks = [line((8, 240), (376, 240), 5)]
    for index, x in enumerate(spread(4)):
        marks += [*draw(index, x), text(LABELS[index], x, 266, 32)]
    return tuple(marks)


def shelf_clue(marks: Marks, noun: str, attribute: str, values: Sequence[str]) -> Clue:
    pairs = list(zip(LABELS, values, strict=True))
    sight = listed(f"{noun} {label} ({value})" for label, value in pairs)
    return Clue(marks, sight, [(f"{noun} {label}", attribute, value) for label, value in pairs])


def because(keys: Sequence[str], answer: str) -> str:
    """Such as "red gives 2, blue gives 5"."""
    return listed(f"{key} gives {symbol}" for key, symbol in zip(keys, answer, strict=True))


def digit_facts(shown: Sequence[tuple[str, str]], attribute: str) -> list[Triple]:
    """The facts of a row of digits, each with its value of one attribute."""
    facts = [(f"digit {digit}", attribute, value) for digit, value in shown]
    if len(shown) > 1:
        facts.append(("digits", "order", listed(digit for digit, _ in shown)))
    return facts


def rows(count: int) -> list[float]:
    """The y of each of up to four lines."""
    return [158 + (place - (count - 1) / 2) * 60 for place in range(count)]
