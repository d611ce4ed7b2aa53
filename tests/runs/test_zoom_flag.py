from escape_eval.cli import main
from tests.runs.helpers import SUITE, complaint, logged, read, run

FAR = "tests.zoomable:FAR"


def test_zoom_and_coordinates_are_part_of_a_runs_identity(tmp_path, capsys):
    assert run(tmp_path, "--episodes", 1, "--zoom", agent="oracle") == 0
    assert logged(tmp_path)[0]["extent"] == 1000
    assert run(tmp_path, "--episodes", 2, agent="oracle") != 0
    assert "zoom was true" in complaint(capsys)
    assert run(tmp_path, "--zoom", "--coordinates", "unit", agent="oracle") != 0
    assert "coordinates" in complaint(capsys)


def test_a_run_without_the_flags_does_not_record_them(tmp_path):
    assert run(tmp_path, "--episodes", 1, agent="oracle") == 0
    assert not {"zoom", "coordinates"} & set(read(tmp_path, "run.json")["config"])


def test_a_calibration_without_zoom_does_not_fit_a_run_with_it(tmp_path, capsys):
    model = ["--model", "tests.report.pages:Chatty", "--no-cache"]
    calibrate = ["calibrate", "--suite", SUITE, "--image-size", "32", "--rooms", "9", *model]
    assert main([*calibrate, "--out", str(tmp_path / "c")]) == 0
    file = tmp_path / "c" / "calibration.json"
    assert run(tmp_path / "r", *model, "--calibration", file, "--zoom", agent="conformal") != 0
    assert "zoom was null, now true" in complaint(capsys)


def test_zooms_survive_the_log_and_rescoring(tmp_path):
    on, off = tmp_path / "on", tmp_path / "off"
    assert run(on, "--suite", FAR, "--coordinates", "pixels", agent="oracle") == 0
    assert run(off, "--suite", FAR, "--no-zoom", agent="oracle") == 0
    before = logged(on)
    assert main(["score", str(on)]) == 0 and logged(on) == before
    assert (read(on)["diagnoses"], read(on)["mean_looks"]) == ({}, 3)
    assert read(off)["diagnoses"] == {"lucky_guess": 2}
