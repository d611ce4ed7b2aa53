"""From a server's response to replies. The client library validates nothing, so this does."""

import codecs
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from agents.backends.api.endings import read_finish
from agents.backends.api.faults import error_within
from agents.backends.api.usage import read_usage
from agents.backends.base import Reply, Token, ToolCall
from agents.backends.thinking import cut_tokens, split_thinking

_NOT_MEASURED = -9999.0
# Providers refuse a later turn, or reason worse in it, unless these come back with the calls.
_ECHOED = {"reasoning_content", "reasoning_details", "thinking_blocks", "extra_content"}


class BrokenOff(Exception):
    """A response in the form of a completion, whose reply the model did not finish."""


@dataclass(frozen=True)
class Completion:
    """One response. The first reply carries the token counts of all."""

    replies: list[Reply]
    model: str = ""
    reasoned: bool = False
    from_error: bool = False
    """Whether the one reply was read from an error response, and so stands for every sample."""


class _Lenient(BaseModel):
    model_config = ConfigDict(extra="ignore", defer_build=True)


class _Alternative(_Lenient):
    logprob: float | None = None

    def measured(self) -> float:
        """The log-probability, or NaN where the server sent a stand-in."""
        if self.logprob is None or not self.logprob > _NOT_MEASURED:
            return math.nan
        return min(self.logprob, 0.0)


class _Position(_Alternative):
    token: str
    data: list[int] | None = Field(default=None, alias="bytes")
    top_logprobs: list[_Alternative] | None = None

    def margin(self) -> float | None:
        values = (other.measured() for other in self.top_logprobs or ())
        top = sorted((value for value in values if not math.isnan(value)), reverse=True)
        return math.exp(top[0]) - math.exp(top[1]) if len(top) > 1 else None


class _Function(_Lenient):
    name: str | None = None
    arguments: Any = None


class _Call(_Lenient):
    id: Any = None
    function: _Function = Field(default_factory=_Function)
    extra_content: Any = None


class _Message(_Lenient):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    reasoning_details: Any = None
    thinking_blocks: Any = None
    extra_content: Any = None
    tool_calls: list[_Call] | None = None
    function_call: _Function | None = None


class _Choice(_Lenient):
    message: _Message | None = None
    finish_reason: str | None = None
    native_finish_reason: Any = None
    logprobs: Any = None


class _Response(_Lenient):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    usage: Any = None


class ResponseReader:
    """Reads one server's responses."""

    def __init__(self, redact: Callable[[str], str], normal_finish: str = "") -> None:
        self._redact = redact
        self._normal_finish = normal_finish
        self._gives_reasons = False

    def read(self, body: str) -> Completion | None:
        """Gives None for a response that holds an error or no completion, or raises `BrokenOff`."""
        try:
            data = json.loads(body)
            response = _Response.model_validate(data)
        except (ValueError, RecursionError):
            return None
        if error_within(data):
            return None
        replies = [self._reply(choice) for choice in response.choices]
        first = replies[0] = replies[0].model_copy(update=read_usage(response.usage))
        unread = isinstance(response.usage, dict) and response.usage.get("prompt_tokens") == 0
        if unread and not first.completion_tokens and first.blank:
            raise BrokenOff("an empty reply, for which it read no token and wrote none")
        reasoned = bool(first.reasoning_tokens or first.thinking)
        return Completion(replies, self._clean(response.model), reasoned)

    def _reply(self, choice: _Choice) -> Reply:
        message, reason = choice.message or _Message(), choice.finish_reason
        if str(choice.native_finish_reason).lower().endswith("error"):
            reason = str(choice.native_finish_reason)
        finish = read_finish(reason or "", self._normal_finish if reason else "")
        if finish is None:
            raise BrokenOff(
                f"a reply that broke off with finish_reason {reason!r} (if that is a normal end"
                " there, name it in the model option normal_finish)"
            )
        content, thinking = message.content, message.reasoning_content or message.reasoning
        if isinstance(content, list):
            thinking = thinking or "".join(_text_of(part.get("thinking")) for part in content)
            content = _text_of([part for part in content if part.get("type") != "reasoning"])
        text = self._clean(message.refusal or content)
        calls = message.tool_calls or [_Call(function=f) for f in [message.function_call] if f]
        reply = split_thinking(
            Reply(
                text=text,
                tokens=_align(_tokens(choice.logprobs), text),
                finish="refusal" if message.refusal else finish,
                thinking=self._clean(thinking),
                tool_calls=tuple(map(self._call, calls)),
                echo=self._echo(message) if calls else "",
            )
        )
        # Some servers never give a reason. From any other, a missing one is a lost connection.
        if not reason and (self._gives_reasons or not (reply.text or calls)):
            raise BrokenOff("a reply with no finish_reason")
        if choice.message is None and finish == "stop":
            raise BrokenOff("a choice with no message")
        self._gives_reasons |= bool(reason)
        if reply.tokens and not any(math.isnan(token.logprob) for token in reply.tokens):
            return reply
        return reply.model_copy(update={"tokens": None})

    def _call(self, call: _Call) -> ToolCall:
        arguments = call.function.arguments
        if not isinstance(arguments, str):
            arguments = json.dumps({} if arguments is None else arguments)
        return ToolCall(
            name=self._clean(call.function.name),
            arguments=self._clean(arguments),
            id=self._clean(str(call.id or "")),
        )

    def _echo(self, message: _Message) -> str:
        fields = message.model_dump(include=_ECHOED, exclude_none=True)
        of_calls = [call.extra_content for call in message.tool_calls or ()]
        if not (fields or any(of_calls)):
            return ""
        return self._redact(json.dumps({"message": fields, "calls": of_calls}))

    def _clean(self, text: str | None) -> str:
        # Half a surrogate pair is valid JSON, and cannot be written to a log.
        return self._redact(text or "").encode(errors="replace").decode().strip()


def _text_of(parts: Any) -> str:
    if not isinstance(parts, list):
        return str(parts or "")
    return "".join(str(part.get("text") or "") for part in parts if isinstance(part, dict))


def _tokens(logprobs: Any) -> list[Token]:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    try:
        return [
            Token(
                text=decoder.decode(bytes(step.data)) if step.data else step.token,
                logprob=step.measured(),
                margin=step.margin(),
            )
            for step in map(_Position.model_validate, logprobs["content"])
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
