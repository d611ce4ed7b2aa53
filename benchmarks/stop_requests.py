"""What stopping early asks of an API, on `starter`, against a server that sees perfectly.

    python -m benchmarks.stop_requests

The server, on loopback, knows each room's clue by its pixels. It gives the code at probability 0.9
if a request holds that picture, and a guess at 0.05 if not. It charges 255 tokens an image, and
one a word.
"""

import argparse
import base64
import io
import tempfile
from functools import cache

import numpy as np
from PIL import Image

from agents.backends import ModelSpec
from escape_eval.runs import CalibrationSettings, RunConfig, execute
from escape_eval.text import aligned
from levels.picture import render
from levels.source import Source
from levels.suite import load_suite
from tests.api.server import ScriptedServer

SIZE, IMAGE_TOKENS, GUESS, ROOMS = 128, 255, "0000", 39


class Sighted(ScriptedServer):
    def __init__(self, levels):
        super().__init__(answer=self._answer, record=False)
        self._codes = {}
        for level in levels:
            ((clue,),) = level.exit.solution.evidence
            pixels = np.asarray(render(level.view(clue).picture, SIZE))
            self._codes[pixels.tobytes()] = level.exit.solution.model_reply()

    def _answer(self, request):
        codes = [self._codes.get(_pixels(image["url"])) for image in request.images]
        if "Yes or no" in request.text:
            return "Yes" if any(codes) else "No"
        return next(filter(None, codes), GUESS)

    def _step(self, word, alternatives):
        return super()._step(word, alternatives) | {"logprob": -3.0 if word == GUESS else -0.1}

    def _complete(self, request, number):
        response = super()._complete(request, number)
        tokens = len(request.text.split()) + IMAGE_TOKENS * len(request.images)
        response.body["usage"]["prompt_tokens"] = tokens
        return response


@cache
def _pixels(url):
    picture = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
    return picture.convert("RGB").tobytes()


def measure(agent, url, episodes):
    config = RunConfig(
        agent=agent,
        model=ModelSpec(name="openai:sighted", base_url=url, concurrency=1),
        source=Source(suite="starter"),
        image_size=SIZE,
        episodes=episodes,
        calibration=CalibrationSettings(rooms=ROOMS),
    )
    with tempfile.TemporaryDirectory() as folder:
        summary = execute(config, folder)
    if summary.errors:
        raise SystemExit(f"{summary.errors} episodes of {agent} failed")
    play, before = summary.spending, summary.calibration_spending
    whole = play.prompt_tokens + (before.prompt_tokens if before else 0)
    means = (summary.mean_looks, summary.mean_requests, summary.mean_images_sent)
    return (
        agent,
        f"{100 * summary.score:.0f}",
        *(f"{mean:.2f}" for mean in means),
        *(f"{tokens / episodes:,.0f}" for tokens in (play.prompt_tokens, whole)),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=100)
    episodes = parser.parse_args().episodes
    splits = {"test": episodes, "calibration": ROOMS}
    levels = [level for split, n in splits.items() for level in load_suite("starter", split, n)]
    rows = [("agent", "score %", "looks", "requests", "images", "tokens", "with calibration")]
    with Sighted(levels) as server:
        for agent in ("multi-image", "conformal", "conformal-explorer"):
            rows.append(measure(agent, server.url, episodes))
    print(aligned(rows))


if __name__ == "__main__":
    main()
