import json

import pytest

from escape_eval.cli import main
from escape_eval.compare import compare
from escape_eval.compare.plots import plot_dial
from escape_eval.runs import read_runs
from escape_eval.store.record import describe_levels
from levels import LevelError, load_suite, suite_names
from levels.dials import expand_dials
from tests.compare.logs import episode, write_run


@pytest.mark.parametrize(
    ("dials", "expanded"),
    [
        ("clues=2,theme=ship", ["clues=2,theme=ship"]),
        ("clues=1..3", ["clues=1", "clues=2", "clues=3"]),
        ("clues=1,3..4,decoys=1", [f"clues={n},decoys=1" for n in (1, 3, 4)]),
        ("clues=[1, 2, 2]", ["clues=1", "clues=2"]),
        (
            "decoys=0|2,theme=ship+study",
            [f"decoys={n},theme={theme}" for n in (0, 2) for theme in ("ship", "study")],
        ),
    ],
)
def test_ranges_and_lists_give_every_combination(dials, expanded):
    assert expand_dials(f"cpvqa,{dials}") == [f"cpvqa,{each}" for each in expanded]


@pytest.mark.parametrize(
    ("dials", "cause"),
    [
        ("clues=4..1", "low..high"),
        ("clues=a..b", "low..high"),
        ("clues=1..1000000000", "limit of 1,000 values"),
        ("clues=1..100,decoys=1..100", "over 1,000 combinations"),
        ("clues=1..2,clues=3", "given twice"),
    ],
)
def test_a_wrong_range_is_named(dials, cause):
    with pytest.raises(LevelError, match=cause):
        expand_dials(f"cpvqa,{dials}")


def test_one_environment_takes_no_range():
    with pytest.raises(LevelError, match="makes a grid"):
        load_suite("cpvqa,clues=1..4")


def logged(folder, suite, scores):
    """A run of the suite's real levels, with the given scores."""
    levels = load_suite(suite, "test", len(scores))
    episodes = [
        episode(n, score, family=level.family, fingerprint=level.id, tags=dict(level.tags))
        for n, (score, level) in enumerate(zip(scores, levels, strict=True))
    ]
    record = {"levels": describe_levels(levels)}
    return write_run(folder / suite, episodes, "solver", suite, record)


@pytest.mark.parametrize("suite", suite_names())
def test_every_dial_is_a_tag(tmp_path, suite):
    runs = read_runs(logged(tmp_path, suite, [1]))
    for dial in load_suite(suite).suite.dials.model_fields:
        (row,) = compare(runs, by=dial).tables["groups"].rows
        assert row["group"] != "(none)"


def test_runs_are_grouped_by_a_dial_that_no_level_carries(tmp_path):
    runs = read_runs(logged(tmp_path, "cpvqa", [1]), logged(tmp_path, "cpvqa,decoys=2", [0]))
    rows = compare(runs, by="decoys").tables["groups"].rows
    assert [(row["group"], row["score"].value) for row in rows] == [("0", 1), ("2", 0)]


def test_a_score_is_plotted_against_a_dial(tmp_path):
    for decoys, scores in ((2, [0, 0, 0, 1]), (0, [1, 1, 1, 1]), (1, [1, 0, 1, 0])):
        logged(tmp_path, f"cpvqa,decoys={decoys}", scores)
    comparison = compare(read_runs(tmp_path), against="decoys")
    assert comparison.warnings == []
    (axes,) = plot_dial(comparison.tables["dial"]).axes
    assert axes.lines[0].get_xydata().tolist() == [[0, 1], [1, 0.5], [2, 0.25]]


@pytest.mark.parametrize(
    ("suites", "count", "against", "warns"),
    [
        ("cpvqa,clues=1..2", 6, "clues", True),
        ("cpvqa,clues=1..2", 6, None, True),
        ("cpvqa,clues=2..3,mechanism=counting", 6, "clues", False),
        ("cpvqa,theme=ship+study", 6, "theme", False),
        ("cpvqa", 149, "clues", True),
        ("cpvqa", 149, "theme", False),
    ],
)
def test_a_dial_that_changes_the_mix_is_warned_of(tmp_path, suites, count, against, warns):
    for suite in expand_dials(suites):
        logged(tmp_path, suite, [1] * count)
    warnings = compare(read_runs(tmp_path), against=against).warnings
    assert any("also changes the mix of mechanisms" in line for line in warnings) == warns


def test_a_range_is_played_as_a_grid_and_compared(tmp_path, capsys):
    flags = ["--episodes", "1", "--image-size", "64", "--out", str(tmp_path / "grid")]
    assert main(["run", "--agent", "oracle", "--suite", "cpvqa,clues=1..2", *flags]) == 0
    capsys.readouterr()
    flags = ["--against", "clues", "--format", "json", "--figure", str(tmp_path / "a.svg")]
    assert main(["compare", str(tmp_path / "grid"), *flags]) == 0
    rows = json.loads(capsys.readouterr().out)["tables"]["dial"]
    assert [(row["levels"], row["value"]) for row in rows] == [("cpvqa", "1"), ("cpvqa", "2")]
    assert ">clues<" in (tmp_path / "a.svg").read_text()
