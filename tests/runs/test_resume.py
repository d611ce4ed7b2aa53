"""However a run stops, the same command ends with the results of an uninterrupted one."""

import json
import re
import resource
import signal
import sys
import time

import pytest

from escape_eval.cli import main
from escape_eval.runs import read_run
from tests.runs.helpers import (
    READER,
    SUITE,
    complaint,
    logged,
    read,
    results,
    run,
    start,
    write_levels,
)


def test_a_run_has_one_line_for_each_episode_and_a_summary_of_them(uninterrupted):
    lines, summary = uninterrupted
    assert [line["index"] for line in lines] == list(range(12))
    assert (summary["episodes"], summary["errors"], summary["complete"]) == (12, 0, True)
    assert 0 < summary["score"] == sum(line["score"] for line in lines) / 12 < 1
    assert summary["mean_looks"] == sum(line["looks"] for line in lines) / 12
    assert summary["unparsed_rate"] == sum(line["outcome"] == "unparsed" for line in lines) / 12 > 0
    assert summary["wrong_commit_rate"] is summary["guarantee"] is None


@pytest.mark.parametrize("workers", [2, 12])
def test_results_do_not_depend_on_workers(out, uninterrupted, workers):
    assert run(out, "--workers", workers) == 0
    assert results(out) == uninterrupted


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    ("fault", "status", "words"), [("fatal", 2, "key is wrong"), ("interrupt", 130, "interrupted")]
)
def test_a_stopped_run_resumes(out, faults, uninterrupted, capsys, workers, fault, status, words):
    (faults / f"5.{fault}.once").touch()
    assert run(out, "--workers", workers) == status
    line = complaint(capsys)
    assert words in line and f"{len(logged(out))} of 12 episodes are saved" in line
    assert not read(out)["complete"] and read(out)["errors"] == 0
    assert run(out) == 0
    assert results(out) == uninterrupted
    assert sum(launch["episodes"] for launch in read(out, "run.json")["launches"]) == 12


def test_errors_are_counted_apart_and_tried_again(out, faults, uninterrupted, capsys):
    (faults / "3.error").touch()
    for _ in range(2):
        assert run(out) == 1
        assert "1 of the episodes failed" in complaint(capsys)
        assert [line["index"] for line in logged(out)] == list(range(12))
    summary = read(out)
    assert (summary["episodes"], summary["errors"], summary["complete"]) == (11, 1, False)
    assert summary["score"] == sum(line["score"] for line in logged(out)) / 11
    (faults / "3.error").unlink()
    assert run(out) == 0
    assert results(out) == uninterrupted


def test_kill_9_loses_nothing_and_leaves_no_stale_summary(out, faults, uninterrupted):
    assert run(out, "--episodes", 3) == 0
    (faults / "7.kill.once").touch()
    with start(out) as process:
        assert process.wait() == -signal.SIGKILL
    assert len(logged(out)) == 7 and not (out / "summary.json").exists()
    assert run(out) == 0
    assert results(out) == uninterrupted


def test_a_second_process_is_refused_and_ctrl_c_does_not_wait_for_a_hung_call(
    out, faults, uninterrupted, capsys
):
    (faults / "4.hang.once").touch()
    with start(
        out, "--workers", 2, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while not (faults / "hanging").exists() and process.poll() is None:
            time.sleep(0.05)
        status = run(out)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert "Traceback" not in process.stderr.read()
    assert status == 2 and "another process" in complaint(capsys)
    assert run(out) == 0
    assert results(out) == uninterrupted


def test_a_full_disk_is_one_line_and_resumes(out, uninterrupted):
    with start(
        out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
    ) as process:
        assert process.wait() == 1
        (line,) = process.stderr.read().splitlines()
    assert "episodes.jsonl: File too large" in line and "resumes" in line
    assert (out / "episodes.jsonl").stat().st_size <= 9000
    assert run(out) == 0
    assert results(out) == uninterrupted


@pytest.mark.parametrize(
    "damage",
    [
        lambda log: log[:-200],
        lambda log: log[:-1],
        lambda log: log[:-200] + b"\0" * 50,
        lambda log: log + log,
        lambda log: b"\xef\xbb\xbf" + log.replace(b"\n", b"\r\n\r\n"),
        lambda log: log.replace(b"\n", b"\r"),
        lambda log: log.replace(b"\n", b"\r")[:-200],
        lambda log: b"".join(reversed(log.splitlines(keepends=True)[2:])),
    ],
    ids=["torn", "no newline", "zeros", "doubled", "windows", "CR", "CR, torn", "shuffled"],
)
def test_a_damaged_log_is_mended(out, uninterrupted, damage):
    run(out, "--episodes", 8)
    log = out / "episodes.jsonl"
    log.write_bytes(damage(log.read_bytes()))
    indices = [episode.index for episode in read_run(out).episodes()]
    assert indices == sorted(set(indices)) and len(indices) >= 6
    assert run(out) == 0
    assert results(out) == uninterrupted


def test_damage_inside_the_log_is_named_and_left_alone(out, capsys):
    run(out)
    log = out / "episodes.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(damaged := b"".join([*lines[:4], b'{"vers\n', *lines[5:]]))
    assert run(out) == 2
    assert "line 5" in complaint(capsys) and log.read_bytes() == damaged


@pytest.mark.parametrize(
    ("number", "damage", "status"),
    [
        (5, lambda line: line.replace(b'"looks"', b'"leeks"'), 2),
        (5, lambda line: b"[]\n", 2),
        (
            5,
            lambda line: re.sub(
                rb'"score":[\d.]+,"strict":\d,"looks"', b'"score":NaN,"looks"', line
            ),
            2,
        ),
        (5, lambda line: line.replace(b"tiny", b"t\xffny"), 2),
        (12, lambda line: line[:50] + b"\n", 0),
        (12, lambda line: line[:50], 0),
    ],
)
def test_every_reader_names_a_damaged_line_once(out, capsys, number, damage, status):
    run(out)
    log = out / "episodes.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    lines[number - 1] = damage(lines[number - 1])
    for command in (lambda: main(["score", str(out), "--dry-run"]), lambda: run(out)):
        log.write_bytes(b"".join(lines))
        capsys.readouterr()
        assert command() == status
        assert capsys.readouterr().err.count(f"line {number} of {log}") == 1


@pytest.mark.parametrize("edited", ["mine", "advice", "choosing"])
def test_a_run_resumed_after_its_code_was_edited_warns(out, tmp_path, monkeypatch, capsys, edited):
    sources = {
        "mine": "from agents.conformal_agent import ConformalAgent\nfrom advice import WORD\n"
        "class Mine(ConformalAgent): pass\n",
        "advice": "WORD = 1\n",
        "choosing": "def last(agent, info): return info['unseen'][-1]\n",
    }
    monkeypatch.syspath_prepend(tmp_path)
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source)
        monkeypatch.delitem(sys.modules, name, raising=False)

    def complaints(episodes):
        flags = ["--model", READER, "--set", "order=choosing:last", "--episodes", episodes]
        assert run(out, *flags, "--calibration-rooms", 1, "--alpha", 0.5, agent="mine:Mine") == 0
        return capsys.readouterr().err

    assert "has changed" not in complaints(1) + complaints(2)
    (tmp_path / f"{edited}.py").write_text(sources[edited] + "MORE = 2\n")
    for episodes in (2, 3, 3):
        assert f"the code of {edited} has changed since episodes in {out} " in complaints(episodes)
    flags = ["--model", READER, "--set", "order=choosing:last", "--episodes", 1, "--alpha", 0.5]
    assert run(tmp_path / "b", *flags, "--calibration", out / "calibration", agent="mine:Mine") == 0
    assert f"changed since episodes in {out / 'calibration'} " in capsys.readouterr().err


def test_more_episodes_extend_a_run_beyond_the_suite_and_fewer_are_refused(
    out, uninterrupted, capsys
):
    run(out, "--episodes", 5)
    assert run(out, "--episodes", 15) == 0
    assert logged(out)[:12] == uninterrupted[0] and read(out)["episodes"] == 15
    assert [launch["episodes"] for launch in read(out, "run.json")["launches"]] == [5, 10]
    assert run(out, "--episodes", 5) == 2
    assert "ask for more episodes" in complaint(capsys) and len(logged(out)) == 15


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (["--seed", 1], "seed was 0, now 1"),
        (["--image-size", 64], "image_size was 32, now 64"),
        (["--split", "train"], "levels.split"),
        (["--suite", "starter"], "levels.suite"),
        (["--set", "style=steps"], "options.style"),
        (["--model-option", 'revision="2"'], "revision"),
    ],
)
def test_another_config_is_refused_by_name(out, capsys, change, words):
    assert run(out, "--model", READER, "--episodes", 2, agent="blind") == 0
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    assert run(out, "--model", READER, *change, agent="blind") == 2
    assert words in complaint(capsys)
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before


def test_new_weights_are_another_run_and_transport_settings_are_not(out, capsys, monkeypatch):
    run(out, "--model", READER, "--episodes", 2, agent="blind")
    assert run(out, "--model", READER, "--no-cache", "--workers", 2, agent="blind") == 0
    monkeypatch.setenv("ESCAPE_TEST_REVISION", "2")
    assert run(out, "--model", READER, agent="blind") == 2
    assert 'revision was "1", now "2"' in complaint(capsys)


def test_a_run_that_played_nothing_does_not_hold_its_folder(out, faults):
    (faults / "0.fatal.once").touch()
    assert run(out) == 2
    assert run(out, "--seed", 1) == 0


def test_files_that_no_run_wrote_are_never_overwritten(out, capsys):
    out.mkdir()
    (out / "episodes.jsonl").write_text("mine")
    assert run(out) == 2
    assert "no run.json" in complaint(capsys) and (out / "episodes.jsonl").read_text() == "mine"


def test_own_levels_may_move_and_be_repaired_but_not_change(out, tmp_path, capsys):
    levels = write_levels(tmp_path / "levels", 4)
    good = (levels / "room2/level.json").read_text()
    (levels / "room2/level.json").write_text("{")
    assert run(out, "--levels", levels) == 1
    assert "1 of 4 levels cannot be read" in capsys.readouterr().err.splitlines()[0]
    (levels / "room2/level.json").write_text(good)
    levels = levels.rename(tmp_path / "moved")
    assert run(out, "--levels", levels) == 0
    (levels / "room2/level.json").write_text(json.dumps(json.loads(good) | {"answer": "9999"}))
    assert run(out, "--levels", levels) == 2
    assert "room2 has changed" in complaint(capsys)


@pytest.mark.parametrize("workers", [1, 4])
@pytest.mark.parametrize("limit", [["--max-calls", 5], ["--max-tokens", 50]])
def test_a_spent_budget_stops_cleanly(out, tmp_path, capsys, workers, limit):
    model = ["--suite", SUITE, "--model", READER, "--no-cache"]
    assert run(out, *model, *limit, "--workers", workers, agent="blind") == 3
    assert "budget" in complaint(capsys)
    usage = read(out, "run.json")["launches"][0]["usage"]
    assert 5 <= usage["calls"] == read(out)["episodes"] < 5 + workers and read(out)["errors"] == 0
    assert run(out, *model, agent="blind") == run(tmp_path / "whole", *model, agent="blind") == 0
    assert results(out) == results(tmp_path / "whole")


def test_whole_rooms_have_figures_of_their_own(out, capsys, uninterrupted):
    assert run(out, "--suite", "rooms", "--episodes", 2, agent="oracle") == 0
    rooms = read(out)["rooms"]
    assert (rooms["episodes"], rooms["escape_rate"], rooms["wrong_attempts"]) == (2, 1, 0)
    assert rooms["mean_steps"] == sum(len(line["steps"]) for line in logged(out)) / 2
    assert "Escaped: 100.0%" in capsys.readouterr().out and uninterrupted[1]["rooms"] is None
