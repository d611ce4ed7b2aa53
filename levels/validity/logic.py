"""Solving a room from what its views display, with every clue and with one held back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from levels.art import Content
from levels.art.pictures import CloseUp
from levels.errors import LevelError
from levels.puzzles import Marks, Mechanism
from levels.puzzles.paint import Card
from levels.puzzles.reading import says
from levels.question import Solution
from levels.schema import Level

Shown = TypeVar("Shown")
Kind = TypeVar("Kind", bound=Content)


def contents(level: Level, kind: type[Kind]) -> dict[str, Kind]:
    """The contents of one kind, by the views that show them."""
    return {
        view.name: view.picture.content
        for view in level.views
        if isinstance(view.picture, CloseUp) and isinstance(view.picture.content, kind)
    }


def solution_of(level: Level) -> Solution:
    if level.exit.solution is None:
        raise LevelError(f"level {level.id} asks no question")
    return level.exit.solution


def solving_problems(
    level: Level, clues: Mapping[str, Shown], solve: Callable[[Sequence[Shown]], Iterable[str]]
) -> list[str]:
    """`solve` gets the clues alone. The recorded solution only serves to mark what it finds."""
    solution = solution_of(level)
    found = list(islice(solve(list(clues.values())), 2))
    problems = []
    if found != [solution.answer]:
        problems.append(f"the views give {' or '.join(found) or 'nothing'}, not {solution.answer}")
    if [set(views) for views in solution.evidence] != [set(clues)]:
        problems.append("the evidence is not the views that hold the clues")
    for held_back in clues:
        rest = solve([clue for view, clue in clues.items() if view != held_back])
        if not any(answer != solution.answer for answer in rest):
            problems.append(f"the answer is settled without {held_back}")
    if any(shortcut.answer == solution.answer for shortcut in solution.shortcuts):
        problems.append("a shortcut gives the right answer")
    return problems


def puzzle_problems(mechanism: Mechanism, level: Level) -> list[str]:
    def solve(seen: Sequence[Marks]) -> Iterable[str]:
        # A player may know that no symbol repeats, and that a sequence is never as given.
        return filter(mechanism.allows, mechanism.solve(seen))

    cards = contents(level, Card).items()
    clues = {view: card.marks for view, card in cards if not says(card.all_marks(), "VOID")}
    return solving_problems(level, clues, solve)
