"""Agents and a model that other processes can import as `tests.runs.players:NAME`.

Faults are switched by files in the folder $ESCAPE_TEST_FAULTS, so that the config stays the same.
"""

import os
import random
import signal
import time
from pathlib import Path

from agents.backends.base import (
    Backend,
    Decoding,
    FatalModelError,
    ImagePart,
    ModelError,
    ModelInfo,
)
from agents.base import Agent
from agents.baselines import RandomAgent
from levels.frozen import Frozen
from levels.suite import Suite
from tests.fakes import code_lock, make_level, said


def _build(draw, dials):
    code = draw.rng().choice(["1111", "2222"])
    level = make_level(code_lock(code, text=f"Room {draw.split} {draw.index}."), name=draw.id)
    # The model below finds the code in the shade of scene3.
    clue = level.views[2].picture.model_copy(update={"shade": 100 * int(code[0])})
    views = [
        view.model_copy(update={"picture": clue}) if view.name == "scene3" else view
        for view in level.views
    ]
    return level.model_copy(update={"views": tuple(views)})


TINY = Suite("tiny", 1, _build, Frozen, test_size=12)


def _fault(level):
    """The fault set for this level. One whose name ends in "once" strikes once."""
    folder = os.environ.get("ESCAPE_TEST_FAULTS")
    for path in Path(folder).glob(f"{level}.*") if folder else ():
        if path.name.endswith("once"):
            path.unlink()
        return path.name.split(".")[1]
    return None


class Faulty(RandomAgent):
    def act(self, obs, info):
        fault = _fault(info["level"])
        if fault == "error":
            raise ModelError("outage \x1b[31m")
        if fault == "fatal":
            raise FatalModelError("the key is wrong")
        if fault == "interrupt":
            raise KeyboardInterrupt
        if fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if fault == "term":
            os.kill(os.getpid(), signal.SIGTERM)
        if fault == "hang":
            Path(os.environ["ESCAPE_TEST_FAULTS"], "hanging").touch()
            time.sleep(600)
        action = super().act(obs, info)
        return (
            f"answer {self.rng.choice(['1111', '2222', 'no idea'])}"
            if action.startswith("answer")
            else action
        )


class Spender(Faulty):
    """Makes one call, which it does not log, before each of its three steps."""

    needs_model = True

    def act(self, obs, info):
        self.model.generate([], [f"{info['level']} {info['looks']}"], Decoding())
        time.sleep(0.002)
        super().act(obs, info)
        return f"inspect {info['unseen'][0]}" if info["looks"] < 2 else "abstain"


class Mute(Agent):
    def act(self, obs, info):
        return "abstain"


class Reader(Backend):
    """Mostly right once it has seen the clue, and a less confident guess until then."""

    loads = 0

    def __init__(self, sees_images=True, revision="1"):
        Reader.loads += 1
        revision = os.environ.get("ESCAPE_TEST_REVISION", revision)
        self._info = ModelInfo(
            name="reader", revision=revision, logprobs=True, sees_images=sees_images
        )

    @property
    def info(self):
        return self._info

    def generate(self, context, prompts, decoding):
        shades = [int(part.pixels[0, 0, 0]) for part in context if isinstance(part, ImagePart)]
        rng = random.Random(f"{shades}{prompts[0]}")
        if max(shades, default=0) >= 100 and rng.random() < 0.9:
            code, sureness = str(max(shades) // 100) * 4, rng.uniform(0.7, 0.99)
        else:
            code, sureness = rng.choice(["1111", "2222"]), rng.uniform(0.1, 0.8)
        reply = said(code, sureness, prompt_tokens=10, completion_tokens=1)
        return [reply] * (len(prompts) * decoding.samples)
