"""Every mechanism is fair, and a fault of each kind is caught."""

from dataclasses import replace
from random import Random

import pytest

from levels import LevelError, load_suite
from levels.puzzles.mechanism import built_in_mechanisms
from levels.scenes import build, evidence
from levels.scenes.art import lettering
from levels.scenes.checks import Survey, check_mechanism
from levels.scenes.mechanisms import BUILT_IN, get_mechanism, written_code
from levels.scenes.mesh import Paint
from levels.scenes.solids import box, sheet
from levels.scenes.spec import Thing
from levels.validity import check_suite

WRITTEN = written_code.MECHANISM
FAULTY = None


def failures(mechanism, levels, drawn=2):
    return {f.check: f.detail for f in check_mechanism(mechanism, levels, drawn) if not f.passed}


@pytest.mark.parametrize("name", [*BUILT_IN, "examples.custom_scene:MECHANISM"])
def test_each_mechanism_is_fair_low_and_high_on_the_ladder(name):
    levels = [load_suite("scenes", "train", mechanism=name, rung=n)[n] for n in (2, 7, 20)]
    assert failures(get_mechanism(name), levels, drawn=len(levels)) == {}


def test_every_card_mechanism_can_be_printed():
    for number, cards in enumerate(built_in_mechanisms()):
        level = load_suite("scenes", "train", mechanism=cards.name, rung=1 + number % 3)[number]
        assert failures(get_mechanism(cards.name), [level]) == {}


def test_the_suite_shares_the_levels_out_among_its_mechanisms():
    report = check_suite("scenes,rung=2,variant=keep", seeds=6, drawn=1)
    assert report.passed
    assert [(f.group, f.tested) for f in report.findings if f.check == "leaks"] == [
        (name, 1) for name in BUILT_IN[:6]
    ]


@pytest.fixture
def planted(monkeypatch):
    """Levels of `written_code` in which each label is replaced by what `fault` makes of it."""

    def plant(fault, rung=1, count=1):
        def design(answer, rung, rng):
            found = WRITTEN.design(answer, rung, rng)
            props = [
                prop._replace(things=[prop.things[0], *fault(prop.things[1])])
                for prop in found.props
            ]
            return found._replace(props=props)

        monkeypatch.setitem(globals(), "FAULTY", replace(WRITTEN, design=design))
        return load_suite("scenes", "train", count, mechanism=f"{__name__}:FAULTY", rung=rung)

    return plant


def resized(label, height, **changes):
    return label._replace(
        params=(label.params[0], height, *label.params[2:]), detail=height, **changes
    )


def board(rng):
    return box(0.1, 0.2, 0.002, Paint())


def test_a_covered_clue_is_refused_when_the_room_is_built(planted):
    levels = planted(lambda label: [label, Thing(board).at(label.pose.at[0], 0, 0.05)])
    with pytest.raises(LevelError, match="no close-up shows the clue"):
        levels[0]


def test_a_covered_clue_that_the_evidence_misses_is_caught(planted, monkeypatch):
    monkeypatch.setattr(evidence, "UNCOVERED", 0)
    levels = planted(lambda label: [label, Thing(board).at(label.pose.at[0] + 0.07, 0, 0.05)])
    assert "is covered" in failures(WRITTEN, levels)["legible"]


def test_small_print_with_no_zoom_recorded_is_caught(planted):
    level = planted(lambda label: [resized(label, 0.0018)])[0]
    assert list(Survey(WRITTEN, level).illegible()) == []
    solution = level.exit.solution
    wide = tuple(each.model_copy(update={"span": 1}) for each in solution.sightings)
    lock = level.exit.model_copy(
        update={"solution": solution.model_copy(update={"sightings": wide})}
    )
    assert " px in " in failures(WRITTEN, [level.model_copy(update={"locks": (lock,)})])["legible"]


def test_print_between_legible_and_illegible_is_caught(planted):
    assert set(failures(WRITTEN, planted(lambda label: [resized(label, 0.004)]))) == {"margins"}


def test_a_code_that_can_be_read_from_afar_is_caught(planted):
    levels = planted(lambda label: [resized(label, 0.04).at(z=0.02)], count=3)
    assert "is settled without" in failures(WRITTEN, levels)["leaks"]


def test_a_second_answer_is_caught(planted):
    def rival(label):
        return [label if label.needed else label._replace(params=("0000", 0.018, "CODE", ()))]

    assert "the clues give" in failures(WRITTEN, planted(rival))["unique"]


def test_faint_ink_is_caught(planted, monkeypatch):
    def blank(rng, *params):
        return sheet(0.12, 0.08, Paint(lettering.CREAM, gloss=0))

    levels = planted(lambda label: [label._replace(kind=blank)])
    assert "contrast" in failures(WRITTEN, levels)["pixels"]


def test_a_favourite_answer_and_a_favourite_place_are_caught(monkeypatch):
    class Biased(Random):
        def sample(self, population, k):
            return list(population) if population == range(4) else super().sample(population, k)

        def choices(self, population, k):
            return ["7", *super().choices(population, k=k - 1)]

    monkeypatch.setattr(build.Draw, "rng", lambda draw, purpose="": Biased(f"{draw.id}{purpose}"))
    levels = load_suite("scenes", "test", 16, rung=1, theme="study")
    found = failures(WRITTEN, levels, drawn=0)
    assert "7 at position 1" in found["blind answers"] and "scene6" in found["blind places"]
