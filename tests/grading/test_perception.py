import hashlib
from dataclasses import replace

import pytest

from escape_env.scoring import score_reply
from levels.puzzles.mechanism import built_in_mechanisms
from levels.puzzles.paint import Card
from levels.puzzles.reading import nearest
from levels.suite import SuiteLevels, load_suite
from levels.suites.perception import SUITE, Dials

LEVELS = load_suite("perception", "train", 150)[:]


def test_every_mechanism_gives_a_question_about_one_close_up():
    assert {dict(level.tags)["mechanism"] for level in LEVELS} == {
        m.name for m in built_in_mechanisms()
    }
    for level in LEVELS:
        question, solution = level.exit.question, level.exit.solution
        assert [view.name for view in level.views] == ["scene1", "scene2"]
        assert score_reply(
            f"In scene2 I looked. <ans>{solution.answer}</ans>", question, solution
        ).strict


def test_answers_agree_with_what_is_drawn():
    for level in LEVELS:
        marks, words = level.views[1].picture.content.marks, level.exit.question.text
        last, answer = words.rstrip("?").split()[-1], level.exit.solution.answer
        texts = [mark for mark in marks if mark.kind == "text"]
        if "How many" in words:
            assert answer == str(sum(f"{mark.name}s" in words.split() for mark in marks))
        elif "printed in" in words:
            assert [answer] == [mark.name for mark in texts if mark.colour == last]
        elif "inside the" in words or "with the" in words:
            (shape,) = (mark for mark in marks if mark.name == last)
            assert nearest(shape, texts).name == answer
        else:
            assert set(answer) <= set("".join(mark.name for mark in texts))


def failed_checks(levels):
    return {found.check for found in SUITE.checks(levels, 1) if not found.passed}


def redrawn(level, change):
    main, view = level.views
    card = Card(marks=tuple(map(change, view.picture.content.marks)))
    view = view.model_copy(update={"picture": view.picture.model_copy(update={"content": card})})
    return level.model_copy(update={"views": (main, view)})


def test_the_suite_passes_its_checks():
    assert failed_checks(LEVELS) == set()


@pytest.mark.parametrize(
    ("change", "check"),
    [
        (lambda mark: mark._replace(name=mark.name.replace("star", "heart")), "solving"),
        (lambda mark: mark._replace(x=mark.x + 300), "layout"),
    ],
)
def test_a_misdrawn_clue_is_caught(change, check):
    suite = replace(SUITE, build=lambda *given: redrawn(SUITE.build(*given), change))
    assert check in failed_checks(SuiteLevels(suite, "train", 12, Dials(kind="count")))


def test_a_favourite_answer_is_caught():
    counts = [level for level in LEVELS if dict(level.tags)["kind"] == "count"]
    twos = [level for level in counts if level.exit.solution.answer == "2"]
    again = [level.model_copy(update={"family": str(n)}) for n, level in enumerate(twos * 3)]
    assert failed_checks(counts + again) == {"blind answers"}


def test_version_1_is_frozen():
    levels = load_suite("perception", "test", 40)
    assert [dict(level.tags)["kind"] for level in levels].count("count") == 10
    digest = hashlib.sha256("".join(level.fingerprint() for level in levels).encode())
    assert digest.hexdigest()[:16] == "e15346044b73a843"
