"""Every mechanism passes the checks, and the checks catch what they are there for."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import ImageDraw

from levels.art.pictures import CloseUp
from levels.errors import LevelError
from levels.puzzles import get_mechanism
from levels.puzzles.mechanism import built_in_mechanisms
from levels.question import Shortcut
from levels.suite import load_suite
from levels.validity import check_suite, logic
from levels.validity.groups import check_mechanism

NAMES = [mechanism.name for mechanism in built_in_mechanisms()]
CHECKS = {"solving", "layout", "pixels", "blind answers", "blind places"}
ROOT = Path(__file__).parents[2]


def failed(findings):
    return {finding.check: finding.detail for finding in findings if not finding.passed}


@pytest.mark.parametrize("name", NAMES)
def test_a_thousand_seeds_of_each_mechanism_are_fair(name):
    findings = check_suite(f"cpvqa,mechanism={name}", seeds=1000, drawn=8).findings
    assert failed(findings) == {}
    assert {f.check: f.tested for f in findings} == dict.fromkeys(CHECKS, 1000) | {"pixels": 8}


@pytest.mark.parametrize(
    ("suite", "groups"),
    [
        ("starter", {"plain_code"}),
        ("cvqa", {"prop_collection", "prop_usage", *NAMES}),
        ("cpvqa,decoys=2,distractors=4,variant=all", set(NAMES)),
    ],
)
def test_other_suites_and_dials_are_fair(suite, groups):
    report = check_suite(suite, seeds=24, drawn=1)
    assert failed(report.findings) == {}
    assert {finding.group for finding in report.findings} == groups


@pytest.mark.parametrize(
    ("fault", "caught"),
    [
        ("MISDRAWN", {"solving": "the views give"}),
        ("AMBIGUOUS", {"solving": " or "}),
        ("REDUNDANT", {"solving": "is settled without"}),
        ("CLIPPED", {"layout": "is clipped", "pixels": "is clipped"}),
        ("COVERED", {"layout": "is covered by the shape 'star'", "pixels": "is covered"}),
        ("TINY", {"layout": "is too small", "pixels": "is too small"}),
        ("FAINT", {"layout": "is too faint"}),
    ],
)
def test_a_planted_fault_fails_its_check_and_no_other(fault, caught):
    report = check_suite(f"cpvqa,mechanism=tests.puzzles.faults:{fault}", seeds=5, drawn=1)
    found = failed(report.findings)
    assert not report.passed
    assert set(found) == set(caught)
    assert all(words in found[check] for check, words in caught.items())


def test_a_digit_that_is_twice_as_likely_is_caught():
    report = check_suite("cpvqa,mechanism=tests.puzzles.faults:BIASED", drawn=0)
    assert list(failed(report.findings)) == ["blind answers"]
    assert "7 at position 1" in failed(report.findings)["blind answers"]


@pytest.fixture(scope="module")
def plain_levels():
    return list(load_suite("cpvqa,mechanism=plain_code", "train", 600))


@pytest.mark.parametrize(
    ("cue", "avoided"),
    [
        ("name", lambda view: view.name == "scene2"),
        ("label", lambda view: view.label < "m"),
        ("hotspot", lambda view: view.hotspot[0] < 0.4),
    ],
)
def test_a_clue_that_avoids_some_places_is_caught(plain_levels, cue, avoided):
    def holder(level):
        return level.view(level.exit.solution.evidence[0][0])

    levels = [level for level in plain_levels * 3 if not avoided(holder(level))]
    found = failed(check_mechanism(get_mechanism("plain_code"), levels, drawn=0))
    assert found["blind places"].startswith(f"the {cue} ")


def test_furniture_in_front_of_a_clue_is_caught(monkeypatch):
    draw = CloseUp.draw

    def with_a_post(self, size):
        image = draw(self, size)
        ImageDraw.Draw(image).rectangle((200, 0, 230, size), "brown")
        return image

    monkeypatch.setattr(CloseUp, "draw", with_a_post)
    found = failed(check_suite("cpvqa,mechanism=plain_code", seeds=1).findings)
    assert list(found) == ["pixels"]


def test_wrong_ground_truth_is_caught(plain_levels):
    level = plain_levels[0]
    truth = level.exit.solution
    for change, problem in [
        ({"evidence": (("scene1",),)}, "the evidence is not the views that hold the clues"),
        (
            {"shortcuts": (Shortcut(kind="decoy", answer=truth.answer),)},
            "a shortcut gives the right answer",
        ),
    ]:
        lock = level.exit.model_copy(update={"solution": truth.model_copy(update=change)})
        wrong = level.model_copy(update={"locks": (lock,)})
        assert logic.puzzle_problems(get_mechanism("plain_code"), wrong) == [problem]


def test_an_empty_check_is_refused():
    with pytest.raises(LevelError, match="at least one level"):
        check_suite(seeds=0)


@pytest.mark.parametrize(
    ("mechanism", "status", "words"),
    [
        ("examples.custom_puzzle:MECHANISM", 0, "5 checks, 0 failed"),
        ("tests.puzzles.faults:REDUNDANT", 1, "FAILED solving, 10 of 10"),
    ],
)
def test_the_command_gives_its_verdict(mechanism, status, words):
    command = f"-m escape_eval levels check --seeds 10 --suite cpvqa,mechanism={mechanism}"
    done = subprocess.run(
        [sys.executable, *command.split()], capture_output=True, text=True, cwd=ROOT
    )
    assert (done.returncode, words in done.stdout) == (status, True), done.stdout + done.stderr
