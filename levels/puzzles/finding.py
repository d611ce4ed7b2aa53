"""The password clue task: say where a puzzle's clues are, or give its answer."""

from collections.abc import Sequence

from levels.puzzles.puzzle import Puzzle
from levels.question import Synonyms
from levels.schema import Lock, View

_REQUEST = "Name every scene that holds a clue, the object it is on and what it shows"


def find_the_clues(puzzle: Puzzle, holders: Sequence[View], views: Sequence[View]) -> Lock:
    """`holders` are the views with the clues, and `views` are all of the room's."""
    asked = puzzle.question
    # "4-digit" would hand an echoing reply the word "digits", which can be a key.
    goal = asked.text.replace(
        f"{asked.length}-digit code", f"numeric code of length {asked.length}"
    )
    text = f'Find the clues to this puzzle: "{goal}" {_REQUEST}, or give the answer itself.'
    solution = puzzle.solution([view.name for view in holders]).model_copy(
        update={"keys": _keys(puzzle, holders), "foils": _foils(holders, views)}
    )
    question = asked.model_copy(update={"task": "password_clue", "text": text})
    return Lock(question=question, solution=solution)


def _keys(puzzle: Puzzle, holders: Sequence[View]) -> tuple[Synonyms, ...]:
    """Three items, or four for four clues: three earn the score, and all the strict score."""
    if len(holders) > 2:
        return tuple((view.name, view.label) for view in holders)
    scenes = tuple((view.name,) for view in holders)
    labels = tuple(view.label for view in holders)
    nouns = puzzle.mechanism.nouns
    return (*scenes, labels, nouns) if len(holders) == 1 else (*scenes, labels + nouns)


def _foils(holders: Sequence[View], views: Sequence[View]) -> tuple[Synonyms, ...]:
    main, *close_ups = views
    right = {word for view in holders for word in view.label.split()}
    foils: list[Synonyms] = []
    for view in close_ups:
        if view.name not in {holder.name for holder in holders}:
            # A right reply may shorten its own object's name to this one.
            confusable = right >= set(view.label.split())
            foils.append((view.name,) if confusable else (view.name, view.label))
    # Where every close-up is a clue, only the main scene sets a list of everything apart.
    return tuple(foils) or ((main.name,),)
