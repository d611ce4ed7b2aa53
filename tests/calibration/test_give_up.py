"""Giving up from the command line, and in a whole room."""

import json

from agents import Verdict, make_agent
from escape_env import EscapeRoomEnv
from escape_eval.cli import main
from escape_eval.episode import play_episode
from escape_eval.runs import read_run
from tests.calibration.fakes import MODEL, SUITE
from tests.fakes import ScriptedModel


def test_run_and_audit_take_the_flag(recorded, tmp_path, capsys):
    flags = ["--give-up", "0.8", "--alpha", "0.1"]
    cell = ["--agent", "conformal", "--model", MODEL, "--suite", SUITE, "--image-size", "32"]
    file, run = str(recorded / "calibration"), str(tmp_path / "run")
    more = ["--episodes", "10", "--calibration", file, "--out", run]
    assert main(["run", *cell, *flags, *more]) == 0
    summary = read_run(run).summary()
    assert summary.gave_up == summary.outcomes["abstained"] > 0
    assert "P(give up | solvable) <= 0.8" in summary.guarantee.claim
    assert f"Given up: {summary.gave_up}." in capsys.readouterr().out
    assert main(["audit", file, *flags, "--resplits", "20", "--out", str(tmp_path)]) == 0
    row = json.loads((tmp_path / "audit.json").read_text())["rows"][0]
    assert 0 < row["given_up"]["value"] <= row["give_up"]


def test_a_whole_room_is_given_up_at_a_lock():
    class Impatient:
        def decide(self, assessment, seed):
            return Verdict(commit=False, confidence=0)

        def gives_up(self, assessments):
            return True

    agent = make_agent("conformal", ScriptedModel(lambda *_: "?"), rule=Impatient())
    episode = play_episode(EscapeRoomEnv("rooms", image_size=32), agent, 0)
    assert (episode.outcome, episode.reason) == ("abstained", "gave up")
    assert sum(step.trace.assessment is not None for step in episode.steps) == 1
