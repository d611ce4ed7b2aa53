import runpy
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import ImageColor

from levels.errors import LevelError
from levels.puzzles import get_mechanism, make_puzzle, mechanism
from levels.puzzles.marks import COLOURS
from levels.puzzles.mechanism import built_in_mechanisms
from levels.registry import Registry
from levels.validity.legibility import _layout_faults

every_design = pytest.mark.parametrize(
    ("kind", "clues"),
    [
        pytest.param(kind, clues, id=f"{kind.name}-{clues}")
        for kind in built_in_mechanisms()
        for clues in kind.clues
    ],
)


def marks(exhibits):
    return [exhibit.content.marks for exhibit in exhibits]


@every_design
def test_each_decoy_leads_to_its_recorded_wrong_answer(kind, clues):
    for seed in range(5):
        puzzle = make_puzzle(kind, Random(seed), clues=clues, decoys=2)
        misled = [shortcut.answer for shortcut in puzzle.shortcuts if shortcut.kind == "decoy"]
        assert len({puzzle.answer, *misled}) == 3
        real = marks(puzzle.clues)
        for decoy, answer in zip(marks(puzzle.decoys), misled, strict=True):
            swaps = ([*real[:place], decoy, *real[place + 1 :]] for place in range(clues))
            assert any(answer in first_two(kind, seen) for seen in swaps)


def first_two(kind, seen):
    found = iter(kind.solve(seen))
    return next(found, None), next(found, None)


@every_design
def test_facts_and_sentences_change_when_and_only_when_the_drawing_does(kind, clues):
    for seed in range(10):
        first, second = (
            make_puzzle(kind, Random(seed), clues=clues, answer=kind.draw_answer(Random(n + seed)))
            for n in (100, 200)
        )
        for one, other in zip(first.design.clues, second.design.clues, strict=True):
            assert one.facts
            assert (
                (one.marks == other.marks)
                == (one.facts == other.facts)
                == (one.sight == other.sight)
            )


@every_design
def test_key_steps_see_each_clue_and_end_in_the_answer(kind, clues):
    puzzle = make_puzzle(kind, Random(0), clues=clues)
    views = ["scene10", "scene9", "scene3", "scene2"][:clues]
    solution = puzzle.solution(views)
    (steps,) = solution.paths
    assert solution.evidence == (tuple(reversed(views)),)
    assert [(s.view, s.facts) for s in steps if s.kind == "see"] == [
        (view, clue.facts) for view, clue in zip(views, puzzle.clues, strict=True)
    ]
    assert (steps[-1].kind, steps[-1].facts[0].value) == ("conclude", puzzle.answer)


@every_design
def test_a_badge_and_a_stamp_cover_nothing(kind, clues):
    for seed in range(5):
        puzzle = make_puzzle(kind, Random(seed), clues=clues, decoys=1, badge="filing cabinet")
        assert "FILING CABINET" in puzzle.question.text
        for exhibit in (*puzzle.clues, *puzzle.decoys):
            assert _layout_faults(exhibit.content.all_marks()) == []


@pytest.mark.parametrize("name", ["colour_order", "shape_order", "size_order"])
def test_reading_the_digits_straight_on_is_a_recorded_mistake(name):
    for seed in range(50):
        puzzle = make_puzzle(name, Random(seed), clues=2)
        digits = sorted((m.x, m.name) for m in marks(puzzle.clues)[0] if m.name.isdigit())
        straight = "".join(digit for _, digit in digits)
        assert [(s.kind, s.answer) for s in puzzle.shortcuts] == [("one_source", straight)]


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
SIGHT = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
# Several times the 2 or so at which two colours can just be told apart.
LEAST_DISTANCE = 15
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def closest(colours, sight):
    """The least CIELAB distance between two of the colours, as seen."""
    rgb = np.array([ImageColor.getrgb(colour) for colour in colours]) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = np.clip(linear @ np.transpose(SIGHT[sight]), 0, 1) @ TO_XYZ.T / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    lab = np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])
    return min(np.linalg.norm(one - other) for one, other in combinations(lab, 2))


@pytest.mark.parametrize("sight", SIGHT)
def test_colours_stay_apart_for_colour_blind_players(sight):
    assert closest(COLOURS.values(), sight) >= LEAST_DISTANCE


def test_the_colour_check_fails_a_common_red_and_green():
    assert closest(["#d62728", "#2ca02c"], "deuteranopia") < LEAST_DISTANCE


@pytest.mark.parametrize(
    ("name", "request_", "message"),
    [
        ("torn_note", {"clues": 1}, "takes 2 or 3 or 4 clues, not 1"),
        ("plain_code", {"answer": "1123"}, "cannot have the answer"),
        ("trophy_order", {"answer": "ABCD"}, "cannot have the answer"),
    ],
)
def test_bad_requests_name_their_cause(name, request_, message):
    with pytest.raises(LevelError, match=message):
        make_puzzle(name, Random(0), **request_)


@pytest.mark.parametrize(
    "change", [{"clues": (5,)}, {"symbols": "112"}, {"nouns": ()}, {"task": "sequence"}]
)
def test_a_malformed_mechanism_is_refused(change):
    with pytest.raises(LevelError, match="mechanism plain_code"):
        replace(get_mechanism("plain_code"), **change)


def test_the_custom_puzzle_example(capsys, monkeypatch):
    monkeypatch.setattr(mechanism, "_MECHANISMS", Registry("mechanism", {}))
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "custom_puzzle.py"))["main"]()
    printed = capsys.readouterr().out
    assert "shows an arrow" in printed
    assert printed.endswith("\nfair\n")
