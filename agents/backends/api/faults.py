"""What a failed request means. Servers agree on little, so this reads status, code and message."""

import json
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from agents.backends.api.endpoint import Endpoint
from agents.backends.base import ContextOverflow, FatalModelError, ModelError


class Rejected(ModelError):
    """The server will not take the request as it is written."""


class Outage(ModelError):
    """The same request may succeed later."""


class Filtered(ModelError):
    """A content filter refused the request, which counts as the model's refusal."""


class OutOfTokens(ModelError):
    """A cut-off reply that the server reports as an error."""


@dataclass(frozen=True)
class Fault:
    error: ModelError | FatalModelError
    doubtful: bool = False
    """A server in trouble could say the same, so it is believed only if the retries repeat it."""
    wait: float | None = None
    """The seconds that the server asks us to wait."""
    final: bool = False
    """The server asks for no retry."""


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_QUOTA = _any_of(
    "insufficient.(quota|balance|credit|funds)",
    "credit.balance",
    "billing_(not_active|hard)",
    "spend_limit_exc",
    "arrearage",
    "exceeded_current_quota",
    "budget.(has been.)?exceeded",
    "(out of|used all available|have any) credits",
    "余额不足",
)
_KEY = _any_of(
    "(invalid|incorrect).(x.)?api.?key",
    "api.key.(not valid|invalid|expired)",
    "valid api key",
    "authentication_",
    "permission.(denied|error)",
)
_MODEL = _any_of(
    "model_not_found",
    "deploymentnotfound",
    "(unknown|invalid|not a valid) model",
    r"model\b.{0,100}(not found|not exist|decommissioned)",
    "is pinned to",
)
_PASSING = _any_of(
    "rate.?limit",
    "throttl",
    "too many requests",
    r"per.min",
    "overloaded",
    "temporar",
    "(service|currently|filter|is|are) unavailable",
    "service_?unavailable",
    "(try again|retry) (later|shortly|in |after)",
    "timed.?out",
    r"\btimeout (error|while|exceeded)",
    "out of memory",
    "server.(is.)?busy",
    "at capacity",
    "(is|still|currently) (loading|warming|starting)",
    "loading model",
    "model (has )?(crashed|(is |was )?(unloaded|reloaded))",
    "internal.?(server.?)?error",
    "connection (reset|refused|closed|error)",
    "content_filter_error",
)
_TOO_LONG = _any_of(
    "context.?length.?exceeded",
    "max(imum)?.(context|model|prompt|sequence|input).(length|size|window)",
    r"(prompt|input|request|messages?|conversation)\b.{0,60}"
    r"(too long|(exceeds?|longer than|greater than).{0,40}(context|tokens?\b|max.{0,20}len))",
    "model takes at most",
    "exceeds the maximum number of tokens",
    "exceeded model token limit",
    "range of input length",
    r"max_new_tokens.{0,3} must be <=",
    "too large for model",
    "reduce the length of",
    r"prompt token count of \d+ exceeds",
    "prompt.{0,20}(超长|exceeds max)",
    "too.many.(images|input tokens)",
    r"(at most|up to|more than|maximum of|only supports?) (?!0)\w+ image",
    "(number of images|image count)",
)
# A busy server also says these when other people's requests have filled its memory.
_CONTEXT = _any_of("context.(length|size|window|limit|overflow)", "request_too_large")
_FILTERED = _any_of(
    "content.?(filter|policy|management policy|moderation|exists risk)",
    "data.?inspection.?failed",
    "(inappropriate|unsafe|sensitive|prohibited|harmful).(content|information|words)",
    "sensitivecontent",
    "responsibleaipolicy",
    "moderation.?blocked",
    "(input|prompt|request|content) (was|has been) flagged",
    "(by|violat.{1,10}) (our|the) (safety|usage) (system|polic|guideline|filter)",
    "blocked.{0,30}(safety|guardrail)",
    "safety_check_type",
    "considered high risk",
    "敏感内容",
)
_UNSUPPORTED = _any_of("logprobs", "not support", "unsupported", "image input")
_DELAY = re.compile(
    r"(?:retry.?delay\W{1,6}|(?:retry|try again) (?:in|after) (?:about )?)"
    r"((?:\d{1,9}(?:\.\d+)? ?(?:ms|milli|[hms])[a-z]*)+)"
    r"|retry.?after(?:.?seconds)?\W{1,6}(\d{1,9}(?:\.\d+)?)",
    re.IGNORECASE,
)
_SECONDS = {"ms": 0.001, "milli": 0.001, "h": 3600, "m": 60, "s": 1}


def classify(status: int, body: str, headers: Mapping[str, str], endpoint: Endpoint) -> Fault:
    """The meaning of a response that holds no completion. Its text is safe to log."""
    error = _error_object(body)
    code = error.get("code") or error.get("status_code") or error.get("status")
    if status == 200 and re.fullmatch(r"[45]\d\d", str(code)):
        status = int(str(code))  # A gateway passing on another server's status.
    message = str(error.get("message") or error.get("detail") or error.get("msg") or body)
    # A gateway keeps the other server's own words here.
    raw = metadata.get("raw", "") if isinstance(metadata := error.get("metadata"), dict) else ""
    said = f"{error.get('type')} {code} {message[:2000]} {str(raw)[:2000]}"
    detail = f"{endpoint.url} answered {status}: {endpoint.keys.hide_in_error(message)}"
    wait = retry_after(headers)
    wait = _wait_in_body(body) if wait is None else wait
    meaning = _meaning(status, said, detail, wait is not None, endpoint.key_variable)
    # A proxy or a tunnel gives these two while the server behind it restarts.
    vague = status in (403, 404) and not any(p.search(said) for p in (_KEY, _MODEL, _QUOTA))
    doubtful = isinstance(meaning, Rejected | FatalModelError) and status >= 500
    doubtful = doubtful or (isinstance(meaning, FatalModelError) and vague)
    return Fault(meaning, doubtful, wait, final=headers.get("x-should-retry") == "false")


def _meaning(
    status: int, said: str, detail: str, names_a_wait: bool, variable: str | None
) -> ModelError | FatalModelError:
    if status == 402 or (_QUOTA.search(said) and not names_a_wait):
        return FatalModelError(f"the account has no quota or credit left. {detail}")
    if status in (408, 409, 425, 429, 498, 499) or status > 501:
        return Outage(detail)
    if status != 401 and _PASSING.search(said):
        return Outage(detail)
    if status < 500 and status != 401 and _FILTERED.search(said):
        return Filtered(detail)
    # OpenAI answers 403 when a model may not give log-probabilities.
    if status == 401 or ((status == 403 or _KEY.search(said)) and "logprobs" not in said):
        fix = f"check {variable}" if variable else "name its variable with --api-key-env"
        return FatalModelError(f"the API key is wrong or missing; {fix}. {detail}")
    if status == 413 or _TOO_LONG.search(said) or (status < 500 and _CONTEXT.search(said)):
        return ContextOverflow(detail)
    if status < 500 and "output limit was reached" in said:
        return OutOfTokens(detail)
    if _UNSUPPORTED.search(said) and status != 405:
        return Rejected(detail)
    if status in (404, 405) or _MODEL.search(said):
        return FatalModelError(
            f"no such model or path; check the name, and the base URL (most end in /v1). {detail}"
        )
    return Rejected(detail) if 400 <= status < 500 else Outage(detail)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks us to wait, if its headers say."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+(\.\d*)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    except (KeyError, ValueError, OverflowError):
        return None


def _wait_in_body(body: str) -> float | None:
    """The longest wait that is named: Gemini gives one in words, and another rounded down."""
    waits = []
    for duration, seconds in _DELAY.findall(body[:20_000]):
        units = re.findall(r"([\d.]+) ?(ms|milli|[hms])", duration.lower())
        waits.append(float(seconds or 0) + sum(float(n) * _SECONDS[unit] for n, unit in units))
    return max(waits, default=None)


def _error_object(body: str) -> dict[str, Any]:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    if isinstance(data, list) and data:  # Gemini wraps its error in a list.
        data = data[0]
    if isinstance(data, dict):
        data = error_within(data) or data
    return data if isinstance(data, dict) else {"message": data}


def error_within(response: Mapping[str, Any]) -> Any:
    """The error that a response carries, perhaps beside the start of a reply."""
    choices = response.get("choices")
    places = [response, *(choices if isinstance(choices, list) else ())]
    places += [place.get("message") for place in places[1:] if isinstance(place, dict)]
    for place in places:
        error = place.get("error") if isinstance(place, dict) else None
        if any(error.values()) if isinstance(error, dict) else error:
            return error
    state = response.get("base_resp")  # MiniMax.
    if isinstance(state, dict) and state.get("status_code"):
        return {"code": state["status_code"], "message": state.get("status_msg")}
    feedback = response.get("promptFeedback") or response.get("prompt_feedback")  # Gemini.
    if isinstance(feedback, dict) and feedback.keys() & {"blockReason", "block_reason"}:
        return {"code": "content_filter", "message": str(feedback)}
    return None
