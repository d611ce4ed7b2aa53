import hashlib
from collections import Counter
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image

from escape_eval.level_checks import level_problems
from levels import LevelError, load_suite
from levels.figures.catalogue import TASK_TYPES
from levels.figures.checks import displayed
from levels.suite import SPLITS

FINGERPRINT = "6f848dfab83c1c134aff"
THUMBNAILS = Path(__file__).with_name("figures-1.png")
FORMATS = ("integrated", "separated")


@pytest.fixture(scope="module")
def rounds():
    """One level of each task type, in each format."""
    return [load_suite("figures", format=name)[: len(TASK_TYPES)] for name in FORMATS]


@pytest.fixture(scope="module")
def test_split():
    return list(load_suite("figures"))


def fingerprint(test_split):
    others = [load_suite("figures", split, format="separated")[:29] for split in SPLITS]
    hashes = [level.fingerprint() for levels in (test_split, *others) for level in levels]
    return hashlib.sha256("".join(hashes).encode()).hexdigest()[:20]


def thumbnails(levels):
    pictures = [level.views[0].picture.draw(384).convert("L") for level in levels]
    return np.hstack([np.asarray(picture.reduce(8)) for picture in pictures])


def test_version_1_specs_are_frozen(test_split):
    assert fingerprint(test_split) == FINGERPRINT


def test_version_1_looks_the_same(rounds):
    # Rasterisers differ a little between releases, so pixels are compared coarsely.
    with Image.open(THUMBNAILS) as stored:
        assert np.abs(thumbnails(rounds[0]).astype(int) - np.asarray(stored)).max() <= 24


def test_the_test_split_balances_letters_exactly_in_each_task_type(test_split):
    counts = Counter((dict(v.tags)["mechanism"], v.exit.solution.answer) for v in test_split)
    assert counts == {
        (name, letter): 24 // kind.options
        for name, kind in TASK_TYPES.items()
        for letter in "ABCDEFGH"[: kind.options]
    }
    assert len({level.fingerprint() for level in test_split}) == len(test_split)


def test_a_short_run_covers_the_task_types(rounds):
    assert {dict(level.tags)["mechanism"] for level in rounds[0]} == set(TASK_TYPES)
    for level in rounds[0]:
        tags = dict(level.tags)
        assert tags["dimension"] == TASK_TYPES[tags["mechanism"]].dimension
        assert int(tags["options"]) == len(level.exit.question.options)


def test_both_formats_show_the_same_puzzle(rounds):
    for whole, parts in zip(*rounds, strict=True):
        sheet = displayed(whole)
        assert displayed(parts) == sheet
        assert (whole.family, whole.exit.solution.answer) == (
            parts.family,
            parts.exit.solution.answer,
        )
        assert whole.id != parts.id
        assert len(whole.views) == 1
        assert [view.label for view in parts.views] == [*sheet.panel_names, *sheet.option_names]
        assert whole.views[0].facts == tuple(fact for view in parts.views for fact in view.facts)


def test_templates_are_fixed(test_split):
    texts = {level.exit.question.text for level in test_split}
    assert len(texts) == len({displayed(level).ask for level in test_split}) == 9
    assert all(text.endswith("between <ans> and </ans>.") for text in texts)


def test_key_steps_rest_on_what_their_views_show(rounds):
    for level in (*rounds[0], *rounds[1]):
        solution = level.exit.solution
        (steps,) = solution.paths
        sights = [step for step in steps if step.kind == "see"]
        assert {step.view for step in sights} == set(solution.evidence[0])
        assert all(set(step.facts) <= set(level.view(step.view).facts) for step in sights)
        assert sights[-1].text.startswith(f"Option {solution.answer} shows")
        assert len(steps) >= len(sights) + 2
        assert steps[-1].text == f"The answer is {solution.answer}."


def test_the_key_scores_and_repeating_the_question_does_not(rounds):
    assert list(level_problems(rounds[0])) == []


@pytest.mark.parametrize("name", FORMATS)
def test_one_attempt_in_the_environment(name):
    spec = f"figures,format={name},mechanism=raven_attributes"
    answer = load_suite(spec)[0].exit.solution.answer
    with gym.make("EscapeRoom-v0", suite=spec, image_size=384) as env:
        for letter in (answer, "B" if answer == "A" else "A"):
            obs, info = env.reset(options={"level": 0})
            assert obs["image"].shape == (384, 384, 3)
            for scene in info["unseen"]:
                assert not any(env.step(f"inspect {scene}")[2:4])
            _, _, terminated, _, info = env.step(f"answer <ans>Option{letter}</ans>")
            assert (terminated, info["score"]) == (True, letter == answer)


@pytest.mark.parametrize("size", [16, 64, 1024])
def test_any_size_can_be_drawn(rounds, size):
    for levels in rounds:
        for level in levels[7:10]:
            image = level.views[-1].picture.draw(size)
            assert (image.size, image.mode) == ((size, size), "RGB")


@pytest.mark.parametrize(
    ("dials", "message"),
    [
        ("format=both", "'integrated' or 'separated'"),
        ("dimension=time", "unknown dimension 'time'; choose positional"),
        ("mechanism=spiral", "unknown figure mechanism 'spiral'"),
        ("mechanism=lines,dimension=raven", "lines is quantitative, not raven"),
    ],
)
def test_bad_dials_are_named(dials, message):
    with pytest.raises(LevelError, match=message):
        load_suite(f"figures,{dials}")
