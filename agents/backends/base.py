"""The one interface that every model sits behind.

A request is a single user turn: a shared `context` of text and images, then one of several
`prompts`. The context comes first so that a back end can compute it once.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, JsonValue

from levels.errors import UserError
from levels.frozen import Frozen


class ModelError(RuntimeError):
    """A call failed, as in an outage. The episode is logged as an error and can be retried."""


class FatalModelError(UserError):
    """No further call can succeed (a bad key, no quota, no such model). The run stops."""


class Unsupported(FatalModelError):
    """The model cannot do what was asked of it."""


class BudgetSpent(FatalModelError):
    """The user's budget of calls or tokens is used up. The run stops cleanly."""


class ContextOverflow(ModelError):
    """The request has more tokens or images than the model takes. Nothing was cut."""


@dataclass(frozen=True, eq=False)
class ImagePart:
    """An image in a request. `name` is for logs only: the model never gets it."""

    pixels: NDArray[np.uint8]
    name: str = "image"

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(str(self.pixels.shape).encode() + self.pixels.tobytes()).hexdigest()


Part = str | ImagePart


class Decoding(Frozen):
    """How to turn next-token probabilities into a reply."""

    max_tokens: int = Field(default=64, ge=1)
    temperature: float = Field(default=0.0, ge=0)
    margin_threshold: float | None = Field(default=None, ge=0, le=1)
    """Minimum-margin decoding: greedy, but sampled where the top-two margin is under this."""
    paths: int = Field(default=1, ge=1)
    """Decode this many paths and keep the one with the highest mean margin."""
    samples: int = Field(default=1, ge=1)
    """Replies for each prompt."""
    seed: int = 0
    """With the request and the sample number, this fixes every random draw."""


class Token(Frozen):
    text: str
    logprob: float
    margin: float | None = None
    """The best token's probability less the second best's at this step (equation 3)."""


class Reply(Frozen):
    text: str
    """What the model said, without any <think> block."""
    tokens: tuple[Token, ...] | None = None
    """Pieces that join to `text`, or None where probabilities were not measured."""
    finish: Literal["stop", "length", "refusal"] = "stop"
    thinking: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0


class ModelInfo(Frozen):
    """All that decides a model's replies. It goes into runs, cache keys and calibrations."""

    name: str
    revision: str = ""
    server: str = ""
    sees_images: bool = True
    logprobs: bool = False
    """Whether replies carry `tokens`."""
    token_control: bool = False
    """Whether `score` and minimum-margin decoding work."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    """Whatever else changes outputs: precision, tiling, an adapter, what a server accepts."""


class Backend(ABC):
    """A model. Subclasses give `info` and `generate`, and must be safe to call from threads."""

    @property
    @abstractmethod
    def info(self) -> ModelInfo: ...

    @abstractmethod
    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        """Give `decoding.samples` replies to the first prompt, then to the second, and so on."""

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        """For each prompt, the log-probability that the reply starts with each continuation."""
        raise Unsupported(f"{self.info.name} cannot score given continuations")

    def close(self) -> None:  # noqa: B027
        """Release connections and files."""
