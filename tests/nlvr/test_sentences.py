import hashlib
import random
from collections import Counter

import pytest
from scipy.stats import chisquare

from levels import load_suite
from levels.sentences.checks import check_sentences
from levels.sentences.puzzle import make_sentences
from levels.sentences.reading import read_truth
from levels.sentences.scenes import BoxedShape, Strip
from levels.suite import SPLITS
from levels.validity import check_suite

FINGERPRINT = "af6c1783b5b43cca2d38"
PICTURE = Strip(
    boxes=(
        (BoxedShape("circle", "blue", 14, 0, 40), BoxedShape("triangle", "yellow", 28, 50, 72)),
        (BoxedShape("circle", "blue", 28, 5, 5),),
        (BoxedShape("square", "black", 14, 81, 81), BoxedShape("circle", "black", 14, 30, 30)),
    )
)


def test_version_1_specs_are_frozen():
    levels = [level for split in SPLITS for level in load_suite("sentences", split)[:100]]
    marks = "".join(level.fingerprint() for level in levels)
    assert hashlib.sha256(marks.encode()).hexdigest()[:20] == FINGERPRINT


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("Every box has at least one circle.", True),
        ("Exactly two boxes have exactly one blue circle touching a wall.", False),
        ("Exactly one box has both exactly one large triangle and at most one small item.", True),
        ("At least two boxes have items of exactly one colour.", True),
        ("In all, there is exactly one item touching the bottom wall.", True),
        ("In all, there are more blue items than black items.", False),
        ("In all, there are no squares, or there are exactly three circles, or both.", True),
        ("In all, there are no squares and there are exactly three circles.", False),
        ("No two boxes have the same number of items.", False),
    ],
)
def test_the_reader_of_pixels_is_right_on_a_known_scene(text, truth):
    assert read_truth(text, PICTURE) == truth


def test_labels_are_balanced_and_agree_with_the_pixels():
    report = check_suite("sentences", seeds=1000, drawn=120)
    assert [finding.detail for finding in report.findings] == [""] * 4


def test_the_checks_catch_wrong_labels_and_crowded_scenes():
    def always_true(level):
        solution = level.exit.solution.model_copy(update={"answer": "true"})
        lock = level.exit.model_copy(update={"solution": solution})
        return level.model_copy(update={"locks": (lock,)})

    levels = [always_true(level) for level in load_suite("sentences", "train", 100)]
    near = Strip(boxes=((BoxedShape("circle", "blue", 14, 1, 40),),) * 3)
    view = levels[-1].views[0].model_copy(update={"picture": near})
    levels[-1] = levels[-1].model_copy(update={"views": (view,)})
    failed = {finding.check: finding.failures for finding in check_sentences(levels, 8)}
    assert (failed["layout"], failed["pixels"], failed["balance"]) == (1, 4, 25)
    assert failed["picture alone"]


def test_key_steps_state_what_the_view_displays():
    levels = load_suite("sentences", "train", 200)
    for level in levels:
        (steps,) = level.exit.solution.paths
        assert {fact for step in steps[:3] for fact in step.facts} <= set(level.views[0].facts)
        assert steps[-1].text == f"The statement is {level.exit.solution.answer}."
    forms = {dict(level.tags)["mechanism"] for level in levels}
    assert forms == {"quantified", "total", "joined", "pairs"}


def test_the_test_split_is_half_tower_and_a_dial_picks_one_type():
    def kinds(name):
        return Counter(dict(level.tags)["image_type"] for level in load_suite(name, size=40))

    assert kinds("sentences") == {"tower": 20, "scatter": 20}
    assert kinds("sentences,image_type=scatter") == {"scatter": 40}


def test_puzzles_for_rooms_are_coin_flips():
    rng = random.Random(0)
    scenes = [make_sentences(rng, 3) for _ in range(160)]
    codes = Counter(tuple(puzzle.truth for puzzle in scene) for scene in scenes)
    assert len(codes) == 8 and chisquare(list(codes.values())).pvalue > 0.001
    for scene in scenes[:20]:
        assert len({puzzle.question.text for puzzle in scene}) == 3
        assert all(read_truth(p.question.text, scene[0].picture) == p.truth for p in scene)
