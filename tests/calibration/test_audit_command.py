"""`escape calibrate` and `escape audit`, as users call them."""

import json

import pytest
from PIL import Image

from escape_eval.calibration import AuditReport, audit_recording, calibrate, load_calibration
from escape_eval.cli import main
from tests.calibration.fakes import MODEL, SUITE, cell

FLAGS = ["--model", MODEL, "--suite", SUITE, "--image-size", 32, "--no-cache"]


def escape(*args):
    return main([str(arg) for arg in args])


def rows(folder):
    report = AuditReport.model_validate_json((folder / "audit.json").read_text())
    return {(row.rule, row.alpha): row for row in report.rows}


def test_an_audit_has_every_rule_and_baseline(recorded, tmp_path):
    calibrate(cell(10, agent="conformal-paper"), tmp_path / "paper")
    flags = ["--paper", tmp_path / "paper", "--resplits", 200, "--out", tmp_path]
    assert escape("audit", recorded / "calibration", *flags) == 0
    found = rows(tmp_path)
    baselines = {
        "paper's rule",
        "confidence > 0.9",
        "1 look",
        "look at everything",
        "oracle's stop",
    }
    assert {rule for rule, alpha in found if alpha is None} >= baselines
    ours = found["episode", 0.2]
    assert ours.verdict == "kept" and 0.1 < ours.wrong_commits.value < 0.22
    assert ours.looks.value < found["look at everything", None].looks.value == 3
    assert found["plain-min", 0.2].verdict == "broken"
    for plot in ("errors.png", "tradeoff.png"):
        assert len(Image.open(tmp_path / plot).getcolors(10**6)) > 10


def test_fresh_rooms_show_a_shift_that_resplits_cannot(recorded, tmp_path, capsys):
    known = ["audit", recorded / "calibration", "--rule", "episode", "--alpha", 0.1, "--fresh"]
    assert escape(*known, recorded / "test") == 0
    dazed = ["--model-option", "dazed=true", "--split", "test", "--rooms", 40]
    assert escape("calibrate", *FLAGS, *dazed, "--out", tmp_path) == 0
    assert escape(*known, tmp_path) == 2
    assert "dazed" in capsys.readouterr().err
    assert escape(*known, tmp_path, "--allow-shift") == 1
    said = capsys.readouterr().out
    assert "BROKEN" in said and "no longer look like" in said
    assert escape(*known, recorded / "calibration") == 2
    assert "overlap" in capsys.readouterr().err


def test_scores_are_chosen_on_train_rooms_only(recorded, tmp_path, capsys):
    choose = ["--compare-scores", "--resplits", 50, "--out", tmp_path]
    assert escape("audit", recorded / "calibration", *choose) == 2
    assert "train rooms only" in capsys.readouterr().err
    assert escape("audit", recorded / "train", *choose) == 0
    assert {rule for rule, _ in rows(tmp_path)} >= {"probability", "margin", "combined"}
    file, fitted = tmp_path / "c.json", ["--combination", tmp_path / "combination.json"]
    assert escape("calibrate", *FLAGS, *fitted, "--rooms", 9, "--out", file) == 0
    assert load_calibration(file).score == "combined"
    play = ["run", "--agent", "conformal", *FLAGS, "--calibration", file, "--episodes", 3]
    assert escape(*play, "--out", tmp_path / "test") == 0
    assert escape(*play, "--split", "train", "--out", tmp_path / "train") == 2
    assert "fitted on" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data.update(version=2), "version 2"),
        (lambda data: data["rooms"].append(data["rooms"][0]), "one family"),
        (lambda data: data["rooms"][0]["steps"][0]["scores"].update(margin=None), "margin"),
        (lambda data: data["rooms"][0]["steps"][0]["scores"].update(margin="NaN"), "NaN"),
    ],
)
def test_a_damaged_file_is_named(recorded, tmp_path, capsys, change, words):
    data = json.loads((recorded / "calibration" / "calibration.json").read_text())
    change(data)
    (tmp_path / "bad.json").write_text(json.dumps(data))
    assert escape("audit", tmp_path / "bad.json") == 2
    complaint = capsys.readouterr().err
    assert "bad.json" in complaint and words in complaint


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_keeps_its_infinities(calibration, tmp_path, encoding):
    text = calibration.model_dump_json(indent=2).replace("\n", "\r\n")
    (tmp_path / "c.json").write_bytes(text.encode(encoding))
    assert load_calibration(tmp_path / "c.json") == calibration
    assert float("-inf") in (s.scores["margin"] for r in calibration.rooms for s in r.steps)


def test_resplits_break_ties_anew(tmp_path):
    """With one draw kept for each room, the rate would be the share of those draws under alpha."""
    always_wrong = ["--model", "tests.agents.test_examples:AlwaysOnes", "--image-size", 32]
    assert escape("calibrate", *always_wrong, "--rooms", 12, "--out", tmp_path) == 0
    report = audit_recording(load_calibration(tmp_path), rules=["smoothed"], alphas=[0.1, 0.2, 0.3])
    for row in report.rows[:3]:
        assert row.verdict == "kept"
        assert row.wrong_commits.value == pytest.approx(row.alpha, abs=0.015)
