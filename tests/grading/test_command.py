import csv
import json
import shutil
from pathlib import Path

import pytest

from escape_eval.cli import main
from escape_eval.grading import read_grades
from escape_eval.runs import read_run
from levels.errors import UserError
from tests.runs.helpers import complaint, write_levels

LENIENT, RAMBLER = "tests.grading.models:Lenient", "tests.grading.models:Rambler"
SAMPLES = Path(__file__).parents[1] / "samples"
HEADER = "level,metric,item,label\n"
LEVEL = '"cpvqa/1/train/0?clues=2,mechanism=colour_order"'


def grade(line):
    return main(["grade", *line.split()])


def row(capsys, name):
    """The cells of the last printed row that starts with `name`."""
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith(name)]
    return lines[-1].removeprefix(name).split()


def test_the_fact_judge_is_the_default_and_the_replay_can_mark_key_steps(runs):
    assert read_grades("steps-r") is None
    assert grade("steps-r --episodes 1") == 0
    grades, (first, second) = read_grades("steps-r"), read_run("steps-r").episodes()
    assert (grades.judge, grades.stale) == ("facts", False)
    assert grades.replies[0].steps[0] == "Let me look."
    assert (grades.summary.recall, grades.summary.precision) == pytest.approx((50, 200 / 3))
    marks = [mark for _, mark in grades.key_steps(first, "door")]
    assert marks == ["found", "missed", "missed", "found"]
    assert grades.key_steps(second, "door") == []
    log = runs / "steps-r" / "episodes.jsonl"
    log.write_text(log.read_text().replace("a green 8", "a green 7"))
    assert read_grades("steps-r").stale
    assert grades.key_steps(next(read_run("steps-r").episodes()), "door") == []


@pytest.mark.parametrize("line", [".", "steps-r steps-p --direct direct-r --direct direct-p"])
def test_robustness_is_found_kept_and_compared(runs, line, capsys):
    assert grade(line) == 0
    assert read_grades("direct-r") is None
    assert read_grades("steps-p").skipped == {"perception questions": 2}
    assert grade(f"steps-r --judge {LENIENT}") == 0
    columns = read_grades("steps-r").columns()
    assert (columns["F1"], columns["efficacy"]) == (100, 50)
    assert columns["robustness"] == (50 + columns["stability"]) / 2
    assert read_grades("steps-r", "facts").summary.f1 < 100
    capsys.readouterr()
    assert main(["compare", "steps-r"]) == 0
    assert "lenient" in capsys.readouterr().out


def test_repeats_give_students_interval(runs):
    assert grade(f"steps-r --judge {LENIENT} --repeats 4") == 0
    intervals = read_grades("steps-r").repeat_intervals
    # Recalls of 0, 100, 0, 100: the standard error is 28.87 and t(3) is 3.182.
    assert intervals["recall"] == pytest.approx((50 - 91.87, 50 + 91.87), abs=0.01)
    assert intervals["precision"] == (100, 100)


def test_a_judge_that_always_fails_is_shown_and_saves_nothing(runs, capsys):
    assert grade(f"steps-r --judge {RAMBLER}") != 0
    assert "2 failed judgments" in capsys.readouterr().out
    assert read_grades("steps-r") is None


def test_agreement_between_judges(runs, capsys):
    assert grade(f"steps-r --judge {LENIENT} --episodes 1 --against facts") == 0
    assert row(capsys, "recall")[:2] == ["4", "50.0"]
    for source in ("lenient", "steps-r/grades/lenient.json"):
        assert grade(f"steps-r --against {source}") == 0
        assert row(capsys, "precision")[:5] == ["3", "66.7", "0.00", "0", "1"]
    assert grade("direct-r --against steps-r/grades/lenient.json") != 0
    assert "other replies" in complaint(capsys)


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "utf-8"), (";", "utf-16"), ("\t", "cp1252")]
)
def test_a_filled_in_sheet(runs, capsys, delimiter, encoding):
    assert grade("steps-r --episodes 1 --sheet empty.csv") == 0
    header, *rows = csv.reader((runs / "empty.csv").read_text("utf-8-sig").splitlines())
    assert rows[-1][4] == "'=The code is 1089." and not any(each[5] for each in rows)
    for each in rows:
        each[5] = " Yes" if each[2] == "precision" else ""
    with (runs / "mine.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["My labels"], header, [], *rows])
    assert grade("steps-r --against mine.csv") == 0
    assert row(capsys, "precision")[:5] == ["3", "66.7", "0.00", "0", "1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n", "no header row"),
        (HEADER, "no row has a label"),
        (HEADER + "room9,recall,1,yes", "line 2: the run has no graded reply"),
        (HEADER + f"{LEVEL},recall,9,yes", "no recall item '9'"),
        (HEADER + f"{LEVEL},recall,1,maybe", "write yes, no or nothing"),
        (HEADER + f"{LEVEL},recall,1,yes\n{LEVEL},recall,1,no", "line 3: an earlier row"),
        (f"text,{HEADER}other words,{LEVEL},precision,1,yes", "another run"),
        (f"version,{HEADER}2,{LEVEL},precision,1,yes", "reads format 1, not 2"),
    ],
)
def test_bad_label_files_are_refused_before_judging(runs, capsys, text, cause):
    (runs / "mine.csv").write_text(text)
    assert grade("steps-r --judge no.such:Model --against mine.csv") != 0
    assert cause in complaint(capsys)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("nowhere", "no folder"),
        ("steps-r --judge gpt", "unknown judge"),
        ("steps-r --repeats 3", "always says the same"),
        (f"steps-r --judge {LENIENT} --repeats 1", "from 2 to"),
        ("steps-r --episodes 0", "1 or more"),
        ("steps-r --dtype float32", "is for hf: models"),
        ("steps-r --direct steps-p", "has style=steps"),
        ("steps-r --direct direct-p", "no level in common"),
        ("steps-r --sheet steps-r/run.json", "exists"),
        ("steps-r steps-p --against facts", "one run"),
        (f"steps-r --judge {LENIENT} --max-calls 1", "budget"),
    ],
)
def test_bad_flags(runs, capsys, line, cause):
    assert grade(line) != 0
    assert cause in complaint(capsys)
    assert read_grades("steps-r") is None


def test_users_levels_with_several_solutions_need_a_model_judge(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    file = write_levels(tmp_path / "mine", 1) / "room0" / "level.json"
    steps = [[{"see": 'The sign reads "EXIT".'}, "So 1111."], ["Four ones.", "So 1111."]]
    file.write_text(
        json.dumps(json.loads(file.read_text()) | {"steps": steps, "captions": "Grey."})
    )
    assert main(["run", "--agent", "oracle", "--levels", "mine", "--out", "out"]) == 0
    assert grade("out") != 0
    assert "name a model with --judge" in complaint(capsys)
    assert grade(f"out --judge {LENIENT}") == 0
    (reply,) = read_grades("out").replies
    assert reply.judgment.key_steps == ((False, True), (True, True))
    assert read_grades("out").summary.recall == 100


def test_the_stored_samples_open_and_a_newer_format_is_refused(runs, capsys):
    saved = runs / "steps-r" / "grades" / "facts.json"
    saved.parent.mkdir()
    shutil.copy(SAMPLES / "grades-v1.json", saved)
    assert read_grades("steps-r").columns()["recall"] == 50
    saved.write_text(saved.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(UserError, match="format version 2"):
        read_grades("steps-r")
    saved.unlink()
    assert main(["grade", "steps-r", "--against", str(SAMPLES / "grade-labels-v1.csv")]) == 0
    assert row(capsys, "recall")[:3] == ["4", "100.0", "1.00"]
