import tomllib
from importlib.metadata import EntryPoint

import inspect_ai
import pytest
from inspect_ai.model import ModelOutput, ModelUsage, get_model

import escape_eval
from agents.backends.base import Backend, ModelInfo, Reply, ToolCall
from escape_eval.runs import Resources, RunConfig, execute, read_run
from levels import load_suite
from levels.source import Source
from tests.bridges.helpers import ROOT

TASK = f"{escape_eval.__name__}/escape_room"


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path):
    """The entry point of this tree, whichever is installed. `make wheel-check` tries a wheel's."""
    points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    found = [EntryPoint(*point, "inspect_ai") for point in points["inspect_ai"].items()]
    monkeypatch.setattr("inspect_ai._util.entrypoints.entry_points", lambda group: found)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def moves(level, index):
    """Right, partly right or wrong, and out of steps; each after a call that cannot be read."""
    reply = level.exit.solution.model_reply()
    ending = [("answer", {"text": reply}), ("answer", {"text": "scene2, scene3, scene4, scene5"})]
    start = [("fly", {}), ("inspect", {"scene": "scene2"}), ("zoom", {"box": [0, 0, 500, 500]})]
    return [*start, [*ending, start[1]][index]]


class Scripted(Backend):
    info, takes_tools, generate = ModelInfo(name="scripted"), True, None

    def __init__(self, calls):
        self.calls = calls

    def converse(self, turns, tools, decoding):
        name, arguments = next(self.calls)
        call = ToolCall(name=name, arguments=str(arguments).replace("'", '"'))
        return [Reply(text="", tool_calls=[call])]


def evaluate(calls, tmp_path, **arguments):
    asked = []

    def reply(messages, tools, *_):
        asked.append((messages, tools))
        output = ModelOutput.for_tool_call("mockllm/model", *next(calls))
        output.usage = ModelUsage()  # Or the mock would download a tokenizer to count with.
        return output

    model = get_model("mockllm/model", custom_outputs=reply, memoize=False)
    settings = {"log_dir": str(tmp_path / "logs"), "display": "none", "max_samples": 1}
    (log,) = inspect_ai.eval(TASK, model=model, **settings, **arguments)
    assert log.status == "success", log.error
    return log, asked


@pytest.mark.parametrize(
    ("suite", "named"),
    [
        ("scenes,rung=1,places=4", {"suite": ["scenes", "rung=1"], "places": 4}),
        ("cvqa", {"suite": "cvqa"}),
    ],
)
def test_the_same_actions_score_as_in_a_run(suite, named, tmp_path):
    levels = load_suite(suite, "test", 3)
    scripts = [moves(level, index) for index, level in enumerate(levels)]
    calls = [call for script in scripts for call in script]
    shared = {"episodes": 3, "image_size": 32, "max_steps": 4, "zoom": True}
    options = {"reask": False}
    config = RunConfig(
        agent="chat", model="hf:m", options=options, source=Source(suite=suite), **shared
    )
    summary = execute(config, tmp_path / "run", Resources(backends={"hf:m": Scripted(iter(calls))}))
    log, asked = evaluate(iter(calls), tmp_path, task_args=named | shared | {"chat": options})

    episodes = list(read_run(tmp_path / "run").episodes())
    assert [episode.strict for episode in episodes] == [1, 0, 0]
    for sample, episode in zip(log.samples, episodes, strict=True):
        score = sample.scores["escaped"]
        assert score.value == episode.model_dump(include={"score", "strict", "looks"})
        assert (score.explanation, score.metadata["level"]) == (episode.outcome, episode.level)
    assert log.results.scores[0].metrics["mean"].value == pytest.approx(summary.score)
    messages, tools = asked[3]
    assert [tool.name for tool in tools] == ["inspect", "zoom", "click", "answer", "abstain"]
    assert str(messages).count("data:image/png") == 3


def test_a_sample_that_meets_a_limit_of_inspects_is_scored(tmp_path):
    looks = iter(lambda: ("inspect", {"scene": "scene2"}), None)
    arguments = {"suite": "starter", "episodes": 1, "image_size": 32}
    log, _ = evaluate(looks, tmp_path, task_args=arguments, message_limit=6)
    score = log.samples[0].scores["escaped"]
    assert (score.value["strict"], score.explanation) == (0, "stopped by a limit")
