"""What a launch spends: how far it goes, and that it is told and kept."""

import pickle
import threading
import time

import pytest

from agents.backends import Budget, BudgetSpent, Usage
from tests.api.server import ScriptedServer
from tests.runs.helpers import READER, complaint, read, run, start
from tests.runs.players import Reader

SPENDER = "tests.runs.players:Spender"
MODEL = ("--model", READER, "--no-cache")


@pytest.mark.parametrize("limit", [["--max-calls", 14], ["--max-tokens", 140]])
def test_many_workers_finish_as_many_episodes_as_one(out, limit):
    assert run(out, *MODEL, *limit, "--workers", 12, agent=SPENDER) == 3
    assert read(out)["episodes"] == 4


def test_a_wide_budget_keeps_every_worker_busy(out, monkeypatch):
    together, generate = threading.Barrier(4, timeout=60), Reader.generate
    monkeypatch.setattr(Reader, "generate", lambda *a: (together.wait(), generate(*a))[1])
    flags = ["--max-calls", 10**5, "--workers", 4, "--episodes", 4]
    assert run(out, *MODEL, *flags, agent=SPENDER) == 0


def test_the_message_counts_calls_that_ended_after_the_refusal(out, capsys):
    budget = Budget(max_tokens=10)
    budget.record(Usage(prompt_tokens=12))
    with pytest.raises(BudgetSpent) as caught:
        budget.reserve(1)
    sent = pickle.loads(pickle.dumps(caught.value))
    budget.record(Usage(completion_tokens=5))
    assert "(17 used)" in str(caught.value) and "(17 used)" in str(budget.restate(sent))
    with ScriptedServer(answer=lambda request: "1111", latency=0.002) as server:
        flags = [
            "--model",
            "openai:m",
            "--base-url",
            server.url,
            "--max-tokens",
            2000,
            "--episodes",
            500,
        ]
        assert run(out, *flags, agent="captions") == 3
    usage = Usage(**read(out, "run.json")["launches"][0]["usage"])
    assert f"({usage.tokens} used)" in complaint(capsys) and usage.calls == len(server.requests)


def test_sigterm_winds_the_launch_up(out, faults):
    (faults / "3.term.once").touch()
    with start(out, *MODEL, agent=SPENDER) as process:
        assert process.wait() == 143
        assert "terminated; 3 of 12 episodes are saved" in process.stderr.read()
    (launch,) = read(out, "run.json")["launches"]
    assert (launch["episodes"], launch["usage"]["calls"]) == (3, 10) and launch["seconds"]


def test_kill_9_keeps_the_calls_of_an_episode_under_way_too(out, faults):
    def spent():
        return read(out, "run.json")["launches"][0]["usage"]

    (faults / "3.hang.once").touch()
    with start(out, *MODEL, agent=SPENDER) as process:
        while not (faults / "hanging").exists() and process.poll() is None:
            time.sleep(0.05)
        deadline = time.monotonic() + 30
        while spent()["calls"] < 10 and time.monotonic() < deadline:
            time.sleep(0.05)
        process.kill()
    assert run(out, *MODEL, agent=SPENDER) == 0
    killed, resumed = read(out, "run.json")["launches"]
    assert (killed["episodes"], killed["seconds"], resumed["episodes"]) == (3, None, 9)
    assert (spent()["calls"], spent()["prompt_tokens"]) == (10, 100)
