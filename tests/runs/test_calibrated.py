"""Runs of agents with a stop rule."""

from dataclasses import replace

import pytest

from escape_eval.runs import read_run, read_runs
from tests.runs.helpers import READER, complaint, logged, read, results, run, write_levels
from tests.runs.players import TINY


def conformal(out, *more):
    return run(out, "--model", READER, "--no-cache", *more, agent="conformal")


@pytest.fixture(scope="module")
def calibrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calibrated")
    assert conformal(folder, "--episodes", 40) == 0
    return folder


def test_it_calibrates_first_and_reports_errors_beside_the_bound(calibrated):
    assert len(logged(calibrated / "calibration")) == 39
    assert [found.folder for found in read_runs(calibrated)] == [calibrated]
    summary, episodes = read(calibrated), list(read_run(calibrated).episodes())
    assert summary["guarantee"]["holds"] and summary["guarantee"]["rooms"] == 39
    commits = [episode.strict for episode in episodes if episode.reason == "committed"]
    forced = [episode.strict for episode in episodes if episode.reason == "forced"]
    assert (summary["commits"], summary["forced"]) == (len(commits), len(forced))
    assert summary["wrong_commits"] == commits.count(0) > 0
    assert summary["wrong_commit_rate"] == commits.count(0) / 40
    assert summary["wrong_given_commit"] == commits.count(0) / len(commits)
    assert summary["forced_errors"] == forced.count(0)
    assert summary["prompt_tokens"] + summary["completion_tokens"] == sum(
        e.tokens for e in episodes
    )


def test_a_stop_during_calibration_resumes(out, calibrated, capsys):
    assert conformal(out, "--episodes", 40, "--max-calls", 200) == 3
    assert "calibrating first" in capsys.readouterr().err
    assert conformal(out, "--episodes", 40, "--seed", 1) == 2
    assert conformal(out, "--episodes", 40) == 0
    assert "P(wrong | commit)" in capsys.readouterr().out
    assert results(out) == results(calibrated)
    assert conformal(out, "--episodes", 40, "--max-calls", 0) == 0


def test_a_saved_calibration_gives_the_same_play_and_fixes_the_rule(out, calibrated, capsys):
    saved = ["--calibration", calibrated / "calibration"]
    assert conformal(out, *saved) == 0
    assert logged(out) == logged(calibrated)[:12] and not (out / "calibration").exists()
    assert conformal(out, *saved, "--alpha", 0.2) == 2
    assert "alpha was 0.1, now 0.2" in complaint(capsys)
    assert conformal(out, *saved, "--set", "when_exhausted=abstain") == 2
    assert "when_exhausted" in complaint(capsys)


@pytest.mark.parametrize(
    ("shift", "words"),
    [(["--image-size", 64], "image_size"), (["--split", "calibration"], "overlap")],
)
def test_a_mismatch_is_refused_or_marked(out, calibrated, capsys, shift, words):
    flags = ["--calibration", calibrated / "calibration", *shift, "--episodes", 3]
    assert conformal(out, *flags) == 2
    assert words in complaint(capsys) and not out.exists()
    assert conformal(out, *flags, "--allow-shift") == 0
    guarantee = read(out)["guarantee"]
    assert not guarantee["holds"] and words in guarantee["caveats"][0]
    assert "Not guaranteed" in capsys.readouterr().out


def leak(draw, dials):
    return TINY.build(replace(draw, split="calibration") if draw.index == 30 else draw, dials)


LEAKY = replace(TINY, build=leak)


def test_every_room_of_a_users_suite_is_searched_for_calibration_rooms(out, calibrated, capsys):
    flags = ["--calibration", calibrated / "calibration", "--suite", f"{__name__}:LEAKY"]
    assert conformal(out, *flags, "--episodes", 31) == 2
    assert "1 of the levels overlap" in complaint(capsys)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--calibration-rooms", 5], "at least 9"),
        (["--alpha", 1e-5], "at least 99999 calibration rooms, and no more than 10,000"),
        (["--alpha", 5e-324, "--rule", "bonferroni"], "e+323 calibration rooms"),
        (["--alpha", 1e-320, "--rule", "learn-then-test", "--delta", 5e-324], "higher alpha"),
        (["--alpha", 1e-9, "--calibration-rooms", 10**7], "at least 999999999"),
        (["--split", "calibration"], "calibrates on"),
        (["--rule", "nope"], "nope"),
        (["--calibration", "missing.json"], "missing.json"),
    ],
)
def test_mistakes_come_before_calibrating(out, capsys, flags, words):
    assert conformal(out, *flags) == 2
    assert words in complaint(capsys) and not out.exists()


def test_own_levels_are_split(out, tmp_path):
    assert conformal(out, "--levels", write_levels(tmp_path / "levels", 20)) == 0
    played, recorded = ({line["level"] for line in logged(f)} for f in (out, out / "calibration"))
    assert played and len(recorded) >= 9 and not played & recorded
    assert read(out)["complete"] and read(out)["planned"] == len(played)


def test_the_papers_agent_needs_no_calibration_and_promises_nothing(out):
    assert run(out, "--model", READER, "--episodes", 2, agent="conformal-paper") == 0
    assert not read(out)["guarantee"]["holds"] and not (out / "calibration").exists()


def test_the_calibration_is_found_again_from_another_folder(out, calibrated, monkeypatch):
    monkeypatch.chdir(calibrated)
    assert conformal(out, "--calibration", "calibration", "--episodes", 1) == 0
    assert read_run(out).config.calibration.file == str(calibrated / "calibration")
