"""Rooms of two walls with three places each, and simulated models that search them.

A pixel's red says what it shows, and its green and blue are random: a clue's spell the code.
"""

import random
import re
from functools import cache

import numpy as np
from PIL import Image

from agents import Backend, ImagePart, ModelInfo, Reply, ToolCall, make_agent
from agents.backends.turns import describe_turns
from escape_env import EscapeRoomEnv
from escape_eval.calibration import Calibration
from escape_eval.calibration.rooms import record_room
from escape_eval.calibration.schema import Setup
from escape_eval.episode import play_episode
from levels import Level, Picture, View
from tests.fakes import code_lock, said

WALL, BARE, DECOY, CLUE, SMALL_PRINT = 0, 50, 100, 150, 200
BOXES = [(x / 32, 0.375, (x + 8) / 32, 0.625) for x in (2, 12, 22)]


class Panel(Picture):
    colour: tuple[int, int, int]
    shows: tuple[tuple[str, tuple[int, int, int]], ...] = ()

    def draw(self, size):
        image = Image.new("RGB", (size, size), self.colour)
        for (_, colour), box in zip(self.shows, BOXES, strict=False):
            # From afar, a clue is no different from a decoy.
            image.paste((min(colour[0], DECOY), *colour[1:]), [round(e * size) for e in box])
        if self.colour[0] == SMALL_PRINT:
            image.paste((BARE, 0, 0), (0, 0, size, size))
            image.paste(self.colour, (size * 5 // 8, size * 5 // 8, size, size))
        return image

    def draw_part(self, box, size):
        """Small print lies in the bottom right quarter."""
        kind = CLUE if self.colour[0] == SMALL_PRINT and min(box) >= 0.5 else BARE
        return Image.new("RGB", (size, size), (kind, *self.colour[1:]))

    def places(self):
        return {name: box for (name, _), box in zip(self.shows, BOXES, strict=False)}


def hall(kinds, name="hall"):
    rng = random.Random(name)
    colours = [(kind, rng.randrange(256), rng.randrange(256)) for kind in (WALL, WALL, *kinds)]
    named = [(f"scene{n}", colour) for n, colour in enumerate(colours, 1)]
    shows = {"scene1": tuple(named[2:5]), "scene2": tuple(named[5:8])}
    clue = next((pair for pair in named if pair[1][0] >= CLUE), None)
    return Level(
        id=name,
        family=name,
        views=[View(name=n, picture=Panel(colour=c, shows=shows.get(n, ()))) for n, c in named],
        locks=(code_lock(str(1000 + clue[1][1]) if clue else "9999", ((clue or named[0])[:1],)),),
        pointing=True,
    )


@cache
def halls(split, count):
    """A fifth of them have no clue."""
    rooms = []
    for name in (f"{split}/{n}" for n in range(count)):
        rng = random.Random(f"kinds/{name}")
        kinds = [CLUE if rng.random() < 0.8 else BARE, DECOY, *[BARE] * 4]
        rooms.append(hall(rng.sample(kinds, 6), name))
    return rooms


def middles(parts):
    images = (part.pixels for part in parts if isinstance(part, ImagePart))
    return [tuple(map(int, pixels[len(pixels) // 2, len(pixels) // 2])) for pixels in images]


def guess(seen, rng):
    """An answer and a confidence. Guesses are often as sure as readings."""
    if clue := next((colour for colour in seen if colour[0] == CLUE), None):
        return str(1000 + clue[1]), rng.uniform(0.7, 1) if clue[2] % 8 else 0.3
    return str(rng.randrange(2000, 9000)), rng.uniform(0.01, 1) ** 2


class Searcher(Backend):
    """Its replies are a function of the request. Without log-probabilities it states 50 or 100."""

    def __init__(self, logprobs=True):
        self._info, self.requests = ModelInfo(name="searcher", logprobs=logprobs), []

    @property
    def info(self):
        return self._info

    def generate(self, context, prompts, decoding):
        seen = middles(context)
        self.requests += [(seen, prompt) for prompt in prompts]
        reply = self._reply(seen, prompts[0])
        counts = {"prompt_tokens": 10 + 50 * len(seen), "completion_tokens": 2}
        return [reply.model_copy(update=counts)] * (len(prompts) * decoding.samples)

    def _reply(self, seen, prompt):
        kind = seen[-1][0] if seen else WALL
        if "too small" in prompt:
            return said("Yes" if seen[-1] == (BARE, 0, 0) else "No", 0.9)
        if "Yes or no" in prompt:
            return said("Yes" if kind >= (CLUE if "clue" in prompt else DECOY) else "No", 0.9)
        answer, sure = guess(seen, random.Random(str(seen)))
        if self.info.logprobs:
            return said(answer, sure)
        return Reply(text=f"{answer}\nConfidence: {100 if sure > 0.7 else 50}")


class Wanderer(Backend):
    """It looks around at random, answers too soon, and now and then gives up or rambles."""

    info = ModelInfo(name="wanderer")

    def __init__(self, tools=True):
        self._tools, self.requests = tools, []

    @property
    def takes_tools(self):
        return self._tools

    def generate(self, context, prompts, decoding):
        raise AssertionError("chat only converses")

    def converse(self, turns, tools, decoding):
        self.requests.append(repr((describe_turns(turns), tools, decoding)))
        seen = middles(part for turn in turns for part in turn.parts)
        answer, sure = guess(seen, random.Random(str(seen)))
        rng, counts = random.Random(self.requests[-1]), {"prompt_tokens": 30 * len(turns)}
        if any("Confidence:" in turn.text for turn in turns[-3:]):
            text = "Fairly sure." if rng.random() < 0.1 else f"Confidence: {100 * sure:.0f}"
            return [Reply(text=text, **counts)]
        look, roll = ("inspect", f"scene{rng.randrange(3, 9)}"), rng.random()
        plans = [[look], [look], [("answer", answer)], [look, ("answer", answer), look]]
        plan = [("abstain", "")] if roll < 0.02 else rng.choice(plans)
        plan = [("answer", "hard to say")] if roll > 0.95 else plan
        if not tools:
            return [Reply(text=re.sub(" $", "", "Action: {} {}".format(*plan[0])), **counts)]
        calls = (
            ToolCall(name=verb, arguments=f'{{"answer": "{thing}"}}', id=f"{len(turns)}/{n}")
            for n, (verb, thing) in enumerate(plan)
        )
        return [Reply(text="", tool_calls=tuple(calls), **counts)]


def play(levels, agent, model, max_steps=None, **options):
    env = EscapeRoomEnv(levels=levels, image_size=32, max_steps=max_steps)
    player = make_agent(agent, model, **options)
    episodes = [play_episode(env, player, index) for index in range(len(levels))]
    assert not [episode.error for episode in episodes if episode.error]
    return episodes


def recording(episodes, score):
    model = ModelInfo(name="simulated")
    setup = Setup(
        agent="", model=model, prompts={}, order="listed", options={}, image_size=32, levels="halls"
    )
    rooms = tuple(map(record_room, episodes))
    return Calibration(version=1, setup=setup, split="calibration", score=score, rooms=rooms)


def rate(flags):
    return float(np.mean(list(flags)))
