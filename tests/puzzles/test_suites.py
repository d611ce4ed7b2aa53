from collections import Counter

import pytest

from escape_env.scoring import score_reply
from levels.art import theme_names
from levels.errors import LevelError
from levels.puzzles.mechanism import built_in_mechanisms
from levels.puzzles.paint import Card
from levels.suite import load_suite
from levels.validity.logic import contents

NAMES = [mechanism.name for mechanism in built_in_mechanisms()]


@pytest.mark.parametrize(
    ("suite", "mix"),
    [
        ("cvqa", {"prop_collection": 26, "prop_usage": 55, "password_clue": 146}),
        ("cpvqa", {"password": 89, "sequence": 60}),
    ],
)
def test_the_test_split_has_the_papers_mix_and_every_mechanism_and_theme(suite, mix):
    levels = list(load_suite(suite))
    assert Counter(level.task for level in levels) == mix
    tags = {value for level in levels for _, value in level.tags}
    assert tags >= {*NAMES, *theme_names()[:10], "1", "2", "3", "4"}
    assert Counter(level.task for level in load_suite(suite, size=2 * len(levels))) == {
        task: 2 * count for task, count in mix.items()
    }


def test_a_sequence_is_any_order_but_the_questions():
    answers = set()
    for level in load_suite("cpvqa,task=sequence", "train", 200):
        answers.add(level.exit.solution.answer)
        assert ("echo", "ABCD") in [(s.kind, s.answer) for s in level.exit.solution.shortcuts]
    assert len(answers) == 23
    assert "ABCD" not in answers


@pytest.mark.parametrize("suite", ["cvqa", "cpvqa"])
@pytest.mark.parametrize(("clues", "decoys", "distractors"), [(1, 0, 0), (2, 1, 3), (4, 2, 4)])
def test_dials_set_what_a_room_holds(suite, clues, decoys, distractors):
    dials = {"clues": clues, "decoys": decoys, "distractors": distractors, "theme": "ship"}
    for level in load_suite(suite, "train", 15, **dials):
        stamps = Counter(card.void for card in contents(level, Card).values())
        assert (stamps[False], stamps[True]) == (clues, decoys)
        assert len(level.views) == 1 + clues + decoys + distractors
        assert ("VOID" in level.exit.question.text) == (decoys > 0)
        assert {view.picture.theme for view in level.views} == {"ship"}


@pytest.mark.parametrize(
    ("suite", "message"),
    [
        ("cpvqa,clues=5", "clues: Input should be less than or equal to 4"),
        ("cpvqa,mechanism=plain_code,clues=2", "plain_code takes 1 clues, not 2"),
        ("cpvqa,mechanism=riddle", "unknown mechanism 'riddle'"),
        ("cpvqa,mechanism=counting,task=sequence", "counting is not a sequence mechanism"),
        ("cpvqa,theme=moon", "unknown theme 'moon'"),
        ("cpvqa,distractors=8", "at most 10 close-ups"),
        ("cvqa,task=prop_usage,clues=2", "are for password_clue"),
    ],
)
def test_bad_dials_are_refused_before_any_level_is_built(suite, message):
    with pytest.raises(LevelError, match=message):
        load_suite(suite)


@pytest.mark.parametrize("suite", ["cvqa", "cpvqa"])
def test_variants_share_a_family_and_keep_or_change_the_answer(suite):
    levels = load_suite(suite, "calibration", 180, variant="all")
    for room in range(60):
        original, keep, change = members = levels[3 * room : 3 * room + 3]
        assert {level.family for level in members} == {f"{suite}/1/calibration/{room}"}
        assert len({level.fingerprint() for level in members}) == 3
        assert original == load_suite(suite, "calibration")[room]
        assert change == load_suite(suite, "calibration", variant="change")[room]
        for reply in filter(None, (truth(original).model_reply(), truth(original).answer)):
            marks = [score_reply(reply, lvl.exit.question, truth(lvl)).strict for lvl in members]
            assert marks == [1, 1, 0], (original.id, reply)
        assert keep.task == change.task == original.task


def test_three_of_four_clues_earn_the_score_but_are_not_correct():
    level = load_suite("cvqa,clues=4", "train")[0]
    mark = score_reply(", ".join(truth(level).evidence[0][:3]), level.exit.question, truth(level))
    assert (mark.score, mark.strict) == (1, 0)


def truth(level):
    return level.exit.solution


@pytest.mark.parametrize("name", NAMES)
def test_a_description_of_the_clues_is_correct_unless_it_takes_in_a_decoy(name):
    for level in load_suite("cvqa", "train", 8, mechanism=name, decoys=1):
        seen = [step for step in truth(level).paths[0] if step.kind == "see"]
        reply = " ".join(f"The {level.view(step.view).label} in {step.text}" for step in seen)
        (void,) = (view for view, card in contents(level, Card).items() if card.void)
        decoy = f"The {level.view(void).label} in {void}"
        for ending, strict in [
            ("", 1),
            (f" {decoy} is stamped VOID.", 1),
            (f" {decoy} is a clue too.", 0),
        ]:
            mark = score_reply(reply + ending, level.exit.question, truth(level))
            # Where a clue spells out the password, describing it gives the password.
            gave_it = f"code: {truth(level).answer}" in mark.parsed
            assert (mark.score, mark.strict) == (1, strict or gave_it), (level.id, reply + ending)
