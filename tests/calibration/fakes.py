"""A suite of flat grey rooms, and a noisy model that reads a code from the one bright view."""

import math
import random

from agents.backends.base import Backend, ImagePart, ModelError, ModelInfo
from escape_eval.runs import CalibrationSettings, RunConfig
from levels.frozen import Frozen
from levels.question import Question, Solution
from levels.schema import Level, Lock, View
from levels.source import Source
from levels.suite import Suite
from tests.fakes import Flat, code_lock, said

MODEL = "tests.calibration.fakes:Reader"
SUITE = "tests.calibration.fakes:GREY"
BRIGHT = 200


class Dials(Frozen):
    variants: int = 1
    choices: float = 0.4


def build(draw, dials):
    family = f"grey/{draw.split}/{draw.index // dials.variants}"
    rng = draw.rng()
    shades = [rng.randrange(BRIGHT) for _ in range(4)]
    clue = rng.randrange(1, 4)
    shades[clue] = shade = rng.randrange(BRIGHT, 256)
    evidence = ((f"scene{clue + 1}",),)
    lock = code_lock(f"1{shade}", evidence)
    if rng.random() < dials.choices:
        lock = Lock(
            question=Question(task="choice", text="Which letter?", options=tuple("ABCD")),
            solution=Solution(answer="ABCD"[shade % 4], evidence=evidence),
        )
    views = [View(name=f"scene{n + 1}", picture=Flat(shade=s)) for n, s in enumerate(shades)]
    return Level(id=draw.id, family=family, views=views, locks=(lock,))


GREY = Suite("grey", 1, build, Dials)


class Reader(Backend):
    """Its replies are a function of the request. `dazed` makes it sure of its guesses."""

    calls = 0
    failing = frozenset()
    """Shades of the main scene for which it has an outage."""

    def __init__(self, dazed=False):
        self._dazed = dazed

    @property
    def info(self):
        settings = {"dazed": self._dazed}
        return ModelInfo(name="reader", logprobs=True, token_control=True, settings=settings)

    def generate(self, context, prompts, decoding):
        Reader.calls += 1
        shades = [int(part.pixels[0, 0, 0]) for part in context if isinstance(part, ImagePart)]
        if shades and shades[0] in Reader.failing:
            raise ModelError("the server is down")
        return [self._reply(shades or [0], prompt) for prompt in prompts]

    def _reply(self, shades, prompt):
        step, rng = random.Random(str(shades)), random.Random(f"{shades}{prompt}")
        sees = max(shades) >= BRIGHT and rng.random() < 0.9
        if not sees and step.random() < 0.1:
            return said("I cannot tell.")
        shade = max(shades) if sees else BRIGHT + step.randrange(56) + rng.randrange(2)
        logit = (2 if sees or self._dazed else -1) + step.gauss(0, 1) + rng.gauss(0, 0.5)
        answer = "ABCD"[shade % 4] if "letter?" in prompt else f"1{shade}"
        return said(answer, 0.5 + 0.5 / (1 + math.exp(-logit)))

    def score(self, context, prompts, continuations):
        seen = [part.digest if isinstance(part, ImagePart) else part for part in context]
        draws = [random.Random(f"{seen}{prompt}").uniform(0.05, 0.95) for prompt in prompts]
        return [[math.log(draw), math.log(1 - draw)] for draw in draws]


class DimReader(Reader):
    """It misses the clue in half the rooms."""

    def _reply(self, shades, prompt):
        return super()._reply([s - 100 * (s >= BRIGHT and s % 2) for s in shades], prompt)


def cell(
    rooms=None, agent="conformal", suite=SUITE, split="test", options=None, model=MODEL, **settings
):
    return RunConfig(
        agent=agent,
        options=options or {},
        model=model,
        source=Source(suite=suite, split=split),
        image_size=32,
        calibration=CalibrationSettings(rooms=rooms, **settings),
    )
