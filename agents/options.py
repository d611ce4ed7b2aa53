"""The options that all agents with a model share, and the decoding that follows from them."""

from typing import Literal, Self

from pydantic import Field, model_validator

from agents.backends.base import (
    Decoding,
)
from agents.examples import MAX_SHOTS, MAX_SHOTS_SEED
from levels.frozen import Frozen
from levels.question import KEYED_TASKS, Question

SHORT_ANSWER_TOKENS = 12
SENTENCE_TOKENS = 64
REASONING_TOKENS = 512
# Far past any use, and low enough that a slip of the keyboard is refused before it costs anything.
MAX_REPLIES = 1000
MAX_TOKENS = 1_000_000


class ModelOptions(Frozen):
    """Options of every agent that uses a model. docs/agents.md explains each.

    Unless it is set, `reask` stays as a resumed run or a given calibration had it. Those made
    before the option existed have it off.
    """

    prompts: str | None = None
    style: Literal["direct", "steps", "diacot"] = "direct"
    max_tokens: int | None = Field(default=None, ge=1, le=MAX_TOKENS)
    caption_tokens: int = Field(default=96, ge=1, le=MAX_TOKENS)
    temperature: float = Field(default=0.0, ge=0, allow_inf_nan=False)
    margin_threshold: float | None = Field(default=None, ge=0, le=1)
    paths: int = Field(default=1, ge=1, le=MAX_REPLIES)
    reask: bool = True
    shots: int = Field(default=0, ge=0, le=MAX_SHOTS)
    shots_from: str | None = Field(default=None, min_length=1)
    shots_seed: int = Field(default=0, ge=0, le=MAX_SHOTS_SEED)

    @model_validator(mode="after")
    def _can_sample(self) -> Self:
        if self.margin_threshold is not None and not self.temperature:
            raise ValueError("margin_threshold needs a temperature above 0 to sample at")
        if not self.shots and (self.shots_from or self.shots_seed):
            raise ValueError("shots_from and shots_seed need shots of 1 or more")
        return self


def restating_tokens(question: Question) -> int:
    """For the answer alone, which a wordy model will still put in a sentence."""
    return SENTENCE_TOKENS + (question.length or 0)


def answer_decoding(options: ModelOptions, question: Question, samples: int, seed: int) -> Decoding:
    exact = SHORT_ANSWER_TOKENS + (question.length or SHORT_ANSWER_TOKENS)
    usual = SENTENCE_TOKENS if question.task in KEYED_TASKS else exact
    return Decoding(
        max_tokens=options.max_tokens or (usual if options.style == "direct" else REASONING_TOKENS),
        temperature=options.temperature,
        margin_threshold=options.margin_threshold,
        paths=options.paths,
        samples=samples,
        seed=seed,
    )
