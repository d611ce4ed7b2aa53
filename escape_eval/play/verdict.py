"""The solution and the marks, as they are explained to a person once the room is over."""

from escape_env.answers.labels import with_scene_names
from escape_env.answers.strict import keys_named
from escape_env.answers.text import plain
from escape_env.engine import Attempt
from escape_env.scoring import ITEMS_FOR_FULL_MARKS
from levels.question import Solution


def solution_in_words(solution: Solution) -> str:
    if not solution.keys:
        return solution.answer
    password = f", or the password {solution.answer}" if solution.answer else ""
    return f"An answer that names {_listed([names[0] for names in solution.keys])}{password}."


def why_that_score(attempt: Attempt, solution: Solution) -> str:
    """Empty unless the score and the verdict seem to disagree."""
    if not solution.keys or attempt.score == attempt.strict:
        return ""
    if attempt.score == 1:
        return (
            "You named enough for full marks. To be right as well, an answer must name all that "
            "the question leaves open, and no other guesses."
        )
    text = plain(attempt.reply).text
    named = keys_named(text, solution.keys) | keys_named(
        with_scene_names(text, solution), solution.keys
    )
    left_out = [names[0] for place, names in enumerate(solution.keys) if place not in named]
    rest = f"You left out {_listed(left_out)}." if left_out else "This level has no more to name."
    return (
        f"Full marks need {ITEMS_FOR_FULL_MARKS} parts of the solution, even those that the "
        f"question gives. {rest}"
    )


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
