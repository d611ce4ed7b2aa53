import json

import numpy as np
import pytest
from datasets import load_dataset

from agents.backends.base import Backend, ModelInfo, Reply, ToolCall
from escape_env import EscapeRoomEnv, tool_action, tool_schemas
from escape_eval.export import rows
from escape_eval.runs import Resources, RunConfig, execute, read_run
from levels.source import Source
from tests.bridges.helpers import escape

SMALL = ("--suite", "starter", "--image-size", 32)


def loaded(folder):
    return load_dataset(str(folder), split="train")


def said(row):
    return [m for m in row["messages"] if m["role"] == "assistant"]


def actions(row):
    calls = (call["function"] for message in said(row) for call in message.get("tool_calls", ()))
    return [tool_action(call["name"], call["arguments"]) for call in calls]


def test_a_rows_calls_escape_and_its_pictures_are_what_they_show(tmp_path):
    suite = "scenes,rung=4,places=5,mechanism=written_code"
    assert escape("export", "--suite", suite, "--episodes", 1, *SMALL[2:], "--out", tmp_path) == 0
    (row,) = loaded(tmp_path)
    env = EscapeRoomEnv(suite, "train", image_size=32)
    obs, info = env.reset(options={"level": 0})
    assert (row["tools"], row["level"]) == (tool_schemas(info), env.level.id)
    shown = [obs["image"]]
    for action in actions(row):
        obs, reward, *_ = env.step(action)
        shown.append(obs["image"])
    assert reward == 1 and any(action.startswith("zoom") for action in actions(row))
    np.testing.assert_array_equal(row["images"], shown[:-1])
    assert json.dumps(row["messages"]).count('{"type": "image"}') == len(row["images"])
    assert "null" not in json.dumps(row["messages"])


def test_it_resumes_after_its_last_shard(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("escape_eval.export.launch.SHARD_EPISODES", 2)
    make, made = rows.RowMaker.make, []

    def interrupted(self, index, logged):
        made.append(index)
        if made == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return make(self, index, logged)

    monkeypatch.setattr(rows.RowMaker, "make", interrupted)
    command = ("export", *SMALL, "--episodes", 5, "--no-tools", "--out", tmp_path / "data")
    assert [escape(*command) for _ in range(3)] == [130, 0, 0]
    assert made == [0, 1, 2, 3, 2, 3, 4]
    (tmp_path / "data" / "train-00002.parquet").unlink()
    assert escape(*command) == 0
    data = loaded(tmp_path / "data")
    assert list(data["level"]) == [f"starter/1/train/{n}" for n in range(5)]
    assert said(data[0])[0]["content"][0]["text"] == "Action: inspect scene2"
    assert escape(*command, "--tools") == 2
    assert "tools was false, now true" in capsys.readouterr().err


class Player(Backend):
    """Says nothing useful, calls two tools at once, and then guesses."""

    info, takes_tools, generate = ModelInfo(name="player"), True, None

    def converse(self, turns, tools, decoding):
        looks = [ToolCall(name="inspect", arguments=f'{{"scene": "scene{n}"}}') for n in (2, 3)]
        replies = [Reply(text="Hm."), Reply(text="Two places.", tool_calls=looks)]
        replies.append(Reply(text="That is it.\nAction: answer 9428"))
        return [replies[sum(turn.role == "assistant" for turn in turns)]]


def test_a_run_is_retold_whole_or_only_where_it_escaped(tmp_path):
    source = Source(suite="starter", split="train")
    config = RunConfig(agent="chat", model="hf:player", source=source, episodes=2, image_size=32)
    execute(config, tmp_path / "run", Resources(backends={"hf:player": Player()}))
    assert escape("export", tmp_path / "run", "--out", tmp_path / "all") == 0
    assert escape("export", tmp_path / "run", "--successful", "--out", tmp_path / "good") == 0
    (good,) = loaded(tmp_path / "good")
    assert list(loaded(tmp_path / "all")["strict"]) == [1, 0]
    assert actions(good) == ["inspect scene2", "inspect scene3", "answer 9428"]
    texts = [message["content"][0]["text"] for message in said(good)]
    assert texts == ["Hm.", "Two places.", "", "That is it."]


def test_a_run_of_the_searcher_gives_the_same_rows(tmp_path):
    rooms = ("--suite", "rooms", "--split", "train", "--episodes", 1, *SMALL[2:])
    assert escape("run", "--agent", "searcher", *rooms, "--out", tmp_path / "run") == 0
    assert escape("export", tmp_path / "run", "--out", tmp_path / "a") == 0
    assert escape("export", *rooms, "--out", tmp_path / "b") == 0
    assert loaded(tmp_path / "a")[0] == (row := loaded(tmp_path / "b")[0])
    (episode,) = read_run(tmp_path / "run").episodes()
    assert actions(row) == [step.action for step in episode.steps]


@pytest.mark.parametrize("origin", ["suite", "run", "files"])
def test_test_rooms_are_refused_unless_told(origin, tmp_path, capsys):
    rooms = [*SMALL, "--split", "test", "--episodes", 1]
    if origin == "run":
        assert escape("run", "--agent", "oracle", *rooms, "--out", tmp_path / "run") == 0
        rooms = [tmp_path / "run"]
    if origin == "files":
        assert (
            escape("levels", "generate", *SMALL[:2], "--count", 1, "--out", tmp_path / "own") == 0
        )
        rooms = ["--levels", tmp_path / "own"]
    assert escape("export", *rooms, "--out", tmp_path / "data") == 2
    assert "--allow-test" in capsys.readouterr().err and not (tmp_path / "data").exists()
    assert escape("export", *rooms, "--allow-test", "--out", tmp_path / "data") == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--workers", 2], "for --ray"),
        (["--max-steps", 1, "--episodes", 2], "escaped from no room"),
        (["some-run"], "leave out --image-size"),
    ],
)
def test_mistakes_are_named(flags, cause, tmp_path, capsys):
    assert escape("export", *SMALL, *flags, "--out", tmp_path / "data") == 2
    assert cause in capsys.readouterr().err


def test_a_missing_extra_is_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("escape_eval.extras.find_spec", lambda name: None)
    assert escape("export", "--out", tmp_path) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert 'pip install ".[export]"' in line
