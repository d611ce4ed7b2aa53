"""From a server's response to replies. The client library validates nothing, so this does."""

import codecs
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal

from pydantic import BaseModel, Field

from agents.backends.base import Reply, Token
from agents.backends.thinking import cut_tokens, split_thinking

_NOT_MEASURED = -9999.0
_FINISH: dict[str | None, Literal["length", "refusal"]] = {
    "length": "length",
    "content_filter": "refusal",
    "refusal": "refusal",
}


@dataclass(frozen=True)
class Completion:
    """One response. The first reply carries the token counts of all."""

    replies: list[Reply]
    model: str = ""
    reasoned: bool = False
    from_error: bool = False
    """Whether the one reply was read from an error response, and so stands for every sample."""


class _Alternative(BaseModel):
    logprob: float | None = None

    def measured(self) -> float:
        """The log-probability, or NaN where the server sent a stand-in."""
        if self.logprob is None or not self.logprob > _NOT_MEASURED:
            return math.nan
        return min(self.logprob, 0.0)


class _Step(_Alternative):
    token: str
    data: list[int] | None = Field(default=None, alias="bytes")
    top_logprobs: list[_Alternative] | None = None

    def margin(self) -> float | None:
        values = (other.measured() for other in self.top_logprobs or ())
        top = sorted((value for value in values if not math.isnan(value)), reverse=True)
        return math.exp(top[0]) - math.exp(top[1]) if len(top) > 1 else None


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: Any = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    completion_tokens_details: dict[str, Any] | None = None


class _Response(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    usage: _Usage | None = None


def parse(body: str, redact: Callable[[str], str]) -> Completion | None:
    """Read a response, or give None if it holds no completion."""
    try:
        response = _Response.model_validate(json.loads(body))
    except ValueError:
        return None
    if any(choice.finish_reason in ("error", "abort") for choice in response.choices):
        return None
    replies = [_reply(choice, redact) for choice in response.choices]
    usage = response.usage or _Usage()
    prompt, shown = usage.prompt_tokens or 0, usage.completion_tokens or 0
    # Some servers count thinking only in the total.
    written = max(shown, (usage.total_tokens or 0) - prompt)
    counts = {"prompt_tokens": prompt, "completion_tokens": written}
    replies[0] = replies[0].model_copy(update=counts)
    hidden = (usage.completion_tokens_details or {}).get("reasoning_tokens") or written > shown
    return Completion(replies, redact(response.model or ""), bool(hidden or replies[0].thinking))


def _reply(choice: _Choice, redact: Callable[[str], str]) -> Reply:
    def clean(text: str | None) -> str:
        # Half a surrogate pair is valid JSON, and cannot be written to a log.
        return redact(text or "").encode(errors="replace").decode().strip()

    message = choice.message
    finish = "refusal" if message.refusal else _FINISH.get(choice.finish_reason, "stop")
    content = message.content
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content)
    text = clean(message.refusal or content)
    reply = split_thinking(
        Reply(
            text=text,
            tokens=_align(_tokens(choice.logprobs), text),
            finish=finish,
            thinking=clean(message.reasoning_content or message.reasoning),
        )
    )
    if reply.tokens and not any(math.isnan(token.logprob) for token in reply.tokens):
        return reply
    return reply.model_copy(update={"tokens": None})


def _tokens(logprobs: Any) -> list[Token]:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    try:
        return [
            Token(
                text=decoder.decode(bytes(step.data)) if step.data else step.token,
                logprob=step.measured(),
                margin=step.margin(),
            )
            for step in map(_Step.model_validate, logprobs["content"])
        ]
    except (KeyError, TypeError, ValueError):  # Absent or malformed; the text is still good.
        return []


def _align(tokens: Sequence[Token], text: str) -> tuple[Token, ...] | None:
    """The tokens of `text` alone: servers also list thinking before it and end marks after it."""
    joined = "".join(token.text for token in tokens)
    ends = list(accumulate(len(token.text) for token in tokens))
    for token, end in zip(reversed(tokens), reversed(ends), strict=True):
        end -= len(token.text) - len(token.text.rstrip())
        if text and joined.endswith(text, 0, end):
            return cut_tokens(tokens, [(end - len(text), end)])
    return None
