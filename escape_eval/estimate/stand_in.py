"""Takes a model's place in a dry run, and counts what it is asked. Nothing it says is kept."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Literal

from agents.backends import (
    Backend,
    ContextOverflow,
    Decoding,
    ImagePart,
    ModelInfo,
    ModelSpec,
    Part,
    Reply,
    Token,
    Tool,
    Turn,
)
from agents.backends.api.backend import LARGEST_N
from agents.votes import VOTE_TOKENS
from levels.schema import Level

Manner = Literal["quick", "unreadable", "wandering"]
"""It answers at once, or fills each reply with nothing readable, or only ever looks around."""

# For an image of 512 px, SmolVLM takes 64 tokens and Gemini 3 takes 1,120. Claude takes one for
# each 750 pixels, which is more for large ones.
FEWEST_IMAGE_TOKENS, MOST_IMAGE_TOKENS, _PIXELS_A_TOKEN = 64, 1120, 750
_SHORTEST_TOKEN = 3  # In characters, on average. The longest is a word.
_TEMPLATE_TOKENS, _TOOL_TOKENS = 30, 800


@dataclass
class Ends:
    """Counts at the low end and at the high end of what a request can take."""

    low: Counter[str]
    high: Counter[str]


class StandIn(Backend):
    def __init__(self, spec: ModelSpec, manner: Manner, image_tokens: int | None) -> None:
        self._spec, self._manner, self._image_tokens = spec, manner, image_tokens
        self.counts = Ends(Counter(), Counter())
        self._answer, self._views = "", cycle([""])
        prefix = spec.name.partition(":")[0]
        self._info = ModelInfo(
            name=spec.name,
            logprobs=prefix == "hf" or manner == "quick",
            # Your own back end may have it, and some agents refuse to play without it.
            token_control=prefix != "openai",
        )

    @property
    def info(self) -> ModelInfo:
        return self._info

    def start(self, level: Level) -> None:
        solution = level.exit.solution
        self._answer = solution.model_reply() if solution else "0"
        self._views = cycle([view.name for view in (*level.views[1:], level.views[0])])

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        for prompt in prompts:
            self._count([*context, prompt], decoding.samples, decoding.max_tokens)
        reply = self._reply("1" if decoding.max_tokens == VOTE_TOKENS else self._answer, decoding)
        return [reply] * (len(prompts) * decoding.samples)

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        parts = [part for turn in turns for part in turn.parts]
        overhead = _TEMPLATE_TOKENS * len(turns) + _TOOL_TOKENS
        self._count(parts, decoding.samples, decoding.max_tokens, overhead)
        return [self._reply(f"Action: answer {self._answer}", decoding)] * decoding.samples

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        for prompt in prompts:
            self._count([*context, prompt], 1, 0)
        # Lists of choices begin with exploring, and end with answering.
        row = [-5.0 * place for place in range(len(continuations))]
        return [row[::-1] if self._manner == "quick" else row for _ in prompts]

    def _reply(self, answer: str, decoding: Decoding) -> Reply:
        # Captions and earlier turns come back as input, so their length matters.
        filler = ". " * (decoding.max_tokens * _SHORTEST_TOKEN // 2)
        text = answer if self._manner == "quick" else filler
        if self._manner == "wandering":
            text += f"\nAction: inspect {next(self._views)}"
        tokens = (Token(text=text, logprob=-0.1, margin=0.8),)
        return Reply(text=text, tokens=tokens if self._info.logprobs else None)

    def _count(
        self, parts: Sequence[Part], samples: int, limit: int, overhead: int = _TEMPLATE_TOKENS
    ) -> None:
        areas = [p.pixels.shape[0] * p.pixels.shape[1] for p in parts if isinstance(p, ImagePart)]
        if self._spec.max_images is not None and len(areas) > self._spec.max_images:
            raise ContextOverflow(f"{len(areas)} images in a request")
        text = "".join(part for part in parts if isinstance(part, str))
        fewest = sum(min(FEWEST_IMAGE_TOKENS, area // _PIXELS_A_TOKEN) for area in areas)
        most = sum(max(MOST_IMAGE_TOKENS, area // _PIXELS_A_TOKEN) for area in areas)
        if self._image_tokens is not None:
            fewest = most = self._image_tokens * len(areas)
        served = self._spec.name.startswith("openai:")
        batched = -(-samples // LARGEST_N) if served else samples
        for counts, requests, tokens, written in (
            (self.counts.low, batched, len(text.split()) + fewest, min(limit, 1)),
            (self.counts.high, samples, len(text) // _SHORTEST_TOKEN + most + overhead, limit),
        ):
            counts.update(
                requests=requests,
                images=requests * len(areas),
                input=requests * tokens,
                output=samples * written,
                thinking=samples * self._spec.thinking_tokens * bool(limit),
            )
