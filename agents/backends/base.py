"""The one interface that every model sits behind.

`generate` and `score` take a single user turn: a shared `context` of text and images, then one of
several `prompts`. The context comes first so that a back end can compute it once. `converse` takes
a whole conversation, with tools.
"""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field, JsonValue, field_validator

from agents.backends.keys import hide_keys
from levels.errors import UserError
from levels.frozen import Frozen, optional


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


WholeText = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]
"""Half a surrogate pair, as in a cut-off emoji, becomes "?": no log or tokeniser can take it."""


class Token(Frozen):
    text: WholeText
    logprob: float
    margin: float | None = None
    """The best token's probability less the second best's at this step (equation 3)."""


Tool = Mapping[str, Any]
"""`{"type": "function", "function": {"name": ..., "description": ..., "parameters": SCHEMA}}`."""


class ToolCall(Frozen):
    name: WholeText
    arguments: WholeText = "{}"
    """As the model wrote them, which need not be JSON."""
    id: str = ""
    """What the tool's turn names as its `call_id`."""

    def parsed(self) -> dict[str, Any]:
        """The arguments by name. Raises a ValueError whose text can go back to the model."""
        try:
            value = json.loads(self.arguments.strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the arguments are not JSON ({error})") from None
        if not isinstance(value, dict):
            raise ValueError("the arguments are not a JSON object")
        return value


class Reply(Frozen):
    text: WholeText
    """What the model said, without its thinking."""
    tokens: tuple[Token, ...] | None = None
    """Pieces that join to `text`, or None where probabilities were not measured."""
    finish: Literal["stop", "length", "refusal"] = "stop"
    thinking: WholeText = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = optional(0)
    """Those of `prompt_tokens` that the provider read from its prompt cache."""
    cache_write_tokens: int = optional(0)
    """Those of `prompt_tokens` that the provider wrote to its prompt cache."""
    reasoning_tokens: int = optional(0)
    """Those of `completion_tokens` that went on thinking, where they were counted."""
    cost: float | None = optional(None)
    """What the provider says that it charged."""
    prompt_cut: bool = optional(False)
    """The server counted too few prompt tokens to have read the whole request."""
    tool_calls: tuple[ToolCall, ...] = optional(())
    echo: str = optional("")
    """What the back end needs to see again in later turns, such as a signature of the thinking."""

    @property
    def blank(self) -> bool:
        """Whether it ended normally with nothing at all in it."""
        return self.finish == "stop" and not (self.text or self.thinking or self.tool_calls)


@dataclass(frozen=True)
class Turn:
    """One message of a conversation. User and tool turns may hold images."""

    role: Literal["system", "user", "assistant", "tool"]
    parts: tuple[Part, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    """In an assistant turn. Each needs a tool turn before the next user turn."""
    call_id: str = ""
    """In a tool turn: the call that it answers."""
    echo: str = ""

    @classmethod
    def system(cls, text: str) -> "Turn":
        return cls("system", (text,))

    @classmethod
    def user(cls, *parts: Part) -> "Turn":
        return cls("user", parts)

    @classmethod
    def assistant(cls, said: Reply | str) -> "Turn":
        """A reply as the model sees it in later turns: without its thinking."""
        if isinstance(said, str):
            return cls("assistant", (said,))
        return cls("assistant", (said.text,), said.tool_calls, echo=said.echo)

    @classmethod
    def tool(cls, call: ToolCall, *parts: Part) -> "Turn":
        return cls("tool", parts, call_id=call.id)

    @property
    def text(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def images(self) -> tuple[ImagePart, ...]:
        return tuple(part for part in self.parts if isinstance(part, ImagePart))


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

    @field_validator("settings")
    @classmethod
    def _without_keys(cls, settings: dict[str, JsonValue]) -> dict[str, JsonValue]:
        return hide_keys(settings)


class Backend(ABC):
    """A model. Subclasses give `info` and `generate`, and must be safe to call from threads.

    By default `converse` writes a conversation out as one user turn for `generate`. Override it and
    `takes_tools` to take turns and tools as they are.
    """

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

    @property
    def takes_tools(self) -> bool:
        """Whether `converse` takes tools. If not, an agent asks for its actions as text."""
        return False

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        """Give `decoding.samples` versions of the next assistant turn.

        Unless overridden, this writes the conversation out as one user turn for `generate`.
        """
        if tools:
            raise Unsupported(f"{self.info.name} cannot call tools")
        transcript: list[Part] = []
        for turn in turns:
            calls = "".join(f"\n{call.name}({call.arguments})" for call in turn.tool_calls)
            transcript += [f"{turn.role.capitalize()}: ", *turn.parts, f"{calls}\n\n"]
        return self.generate(transcript, ["Assistant:"], decoding)

    def close(self) -> None:  # noqa: B027
        """Release connections and files."""
