"""The `conformal` agent on real weights, through `transformers serve` on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from agents.backends import Budget, Decoding, Turn, Usage
from agents.conformal_agent import ConformalAgent
from agents.rules import ScoreRule
from conformal import StopRule
from escape_env.env import EscapeRoomEnv
from escape_eval.episode import play_episode
from tests.api.fakes import picture

SIDE = 192  # A seventh of the encoder's work at 512 px. It yields (SIDE / 64) ** 2 tokens.
CHANGES = {
    "preprocessor_config.json": {
        "do_image_splitting": False,
        "size": {"longest_edge": SIDE},
        "max_image_size": {"longest_edge": SIDE},
    },
    "processor_config.json": {"image_seq_len": (SIDE // 64) ** 2},
}


def copy_model(folder):
    from huggingface_hub import snapshot_download

    patterns = {"allow_patterns": ["*.json", "*.txt", "*.safetensors"]}
    source = Path(snapshot_download("HuggingFaceTB/SmolVLM-256M-Instruct", **patterns))
    folder.mkdir()
    for file in source.iterdir():
        if file.name in CHANGES:
            settings = json.loads(file.read_text()) | CHANGES[file.name]
            (folder / file.name).write_text(json.dumps(settings))
        else:
            (folder / file.name).symlink_to(file)
    return folder


@contextmanager
def transformers_serve(folder, log):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", str(folder)]
    command += ["--dtype", "float32", "--device", "cpu", "--host", "127.0.0.1", "--port", str(port)]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=offline)
    try:
        deadline = time.monotonic() + 300
        while not listening(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()  # Its engine process watches it, and ends too.
        process.wait()


def listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def calibrate_and_play(model):
    def play(split, rule):
        env = EscapeRoomEnv("starter", split, max_steps=2)
        agent = ConformalAgent(model, rule=rule, max_tokens=8, reask=False)
        episode = play_episode(env, agent, 0)
        assert episode.error is None
        return episode

    found = [step.trace.assessment for step in play("calibration", None).steps]
    answers = EscapeRoomEnv("starter", "calibration")
    answers.reset(options={"level": 0})
    truth = answers.level.locks[0].solution.answer
    confidence = [assessment.scores["agreement"] for assessment in found]
    correct = [assessment.candidate == truth for assessment in found]
    rule = StopRule.fit([confidence], [correct], alpha=0.5)
    return play("test", ScoreRule(rule, "agreement"))


@pytest.mark.real_model
@pytest.mark.filterwarnings("ignore:no calibration step beats")  # One room is few.
def test_conformal_plays_through_a_real_server_and_then_from_the_cache(load, tmp_path, caplog):
    folder = copy_model(tmp_path / "model")
    with transformers_serve(folder, tmp_path / "server.log") as url:
        where = {"base_url": url, "cache": tmp_path / "cache", "concurrency": 1}
        live = Budget()
        model = load(f"openai:{folder}", budget=live, **where)
        episode = calibrate_and_play(model)
        turns = [Turn.system("Be brief."), Turn.user(picture(255), "Which colour is this?")]
        (first,) = model.converse(turns, (), Decoding(max_tokens=4))
        turns += [Turn.assistant(first), Turn.user(picture(0), "And this?")]
        (second,) = model.converse(turns, (), Decoding(max_tokens=4))
        assert not model.takes_tools  # Its chat template drops them.

    assert second.text and second.prompt_tokens > first.prompt_tokens + (SIDE // 64) ** 2
    assert "seems to cut" not in caplog.text
    assert model.info.sees_images
    assert not any(model.info.settings[name] for name in ("logprobs", "n", "samples_vary"))
    assert "no log-probabilities" in caplog.text
    assert live.usage.prompt_tokens > live.usage.completion_tokens > live.usage.calls
    last = episode.steps[-1].trace
    assert last.verdict.p_value in (0.5, 1.0)
    assert last.reason == ("committed" if last.verdict.commit else "forced")
    assert [bool(reply.text) for reply in last.calls[0].replies] == [True] * 5

    # The server is gone, and no call is allowed.
    replay = Budget(max_calls=0)
    again = calibrate_and_play(load(f"openai:{folder}", budget=replay, **where))
    assert again.steps == episode.steps
    assert replay.usage == Usage(cache_hits=5 * (2 + len(episode.steps)))
