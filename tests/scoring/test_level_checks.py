import pytest

from escape_eval.level_checks import level_problems
from levels.question import Question, Shortcut, Solution
from levels.schema import Lock
from levels.suite import load_suite

LEVELS = load_suite("cvqa", "train", 2)


def with_lock(task, text, **solution):
    lock = Lock(question=Question(task=task, text=text), solution=Solution(**solution))
    return LEVELS[0].model_copy(update={"locks": (lock,)})


def test_sound_levels_have_no_problems():
    assert list(level_problems(LEVELS)) == []


@pytest.mark.parametrize(
    ("levels", "words"),
    [
        ([LEVELS[0], LEVELS[0]], "has the id of an earlier level"),
        ([LEVELS[0], LEVELS[0].model_copy(update={"id": "twin"})], "would count twice"),
        (
            [with_lock("prop_usage", "Where?", keys=(("scene40",), ("pc",), ("usb",)))],
            "scene40 is named, but the level has no such view",
        ),
        (
            [
                with_lock(
                    "password",
                    "Code?",
                    answer="2536",
                    shortcuts=(Shortcut(kind="decoy", answer="2-5-3-6"),),
                )
            ],
            "is a right answer",
        ),
        ([with_lock("password", "Enter 2536.", answer="2536")], "repeating it"),
    ],
)
def test_what_would_spoil_a_run_is_named(levels, words):
    (problem,) = level_problems(levels)
    assert words in problem
