"""What a failed request means. Servers agree on little, so this reads status, code and message."""

import json
import re
import time
from collections.abc import Mapping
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


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_QUOTA = _any_of(
    "insufficient_quota", "credit.balance", "billing_not_active", "billing_hard", "spend_limit_exc"
)
_KEY = _any_of("invalid.api.key", "api.key.(not valid|invalid)", "valid api key", "authentication_")
_MODEL = _any_of(
    "model_not_found", "unknown model", r"model\b.{0,100}(not found|not exist)", "is pinned to"
)
_OVERFLOW = _any_of(
    "context.(length|size|window)",
    "maximum model length",
    "(prompt|input) is too long",
    "model takes at most",
    "exceeds the maximum number of tokens",
    "too.many.images",
    r"(at most|up to|more than|maximum of|only supports?) (?!0)\w+ image",
    "number of images",
)
_FILTERED = _any_of("content_filter", "content_policy_violation")
_UNSUPPORTED = _any_of("logprobs", "not support", "unsupported", "image input")


def classify(status: int, body: str, endpoint: Endpoint) -> ModelError | FatalModelError:
    """The error for a response that holds no completion. Its text is safe to log."""
    error = _error_object(body)
    inner = error.get("code")
    if status == 200 and isinstance(inner, int):  # A gateway passing on another server's status.
        status = inner
    message = str(error.get("message") or error.get("detail") or body)
    said = f"{error.get('type')} {inner} {message[:2000]}"
    detail = f"{endpoint.url} answered {status}: {endpoint.redact_error(message)}"
    if status == 402 or _QUOTA.search(said):
        return FatalModelError(f"the account has no quota or credit left. {detail}")
    if status in (408, 409, 429, 502, 503, 504):
        return Outage(detail)
    # OpenAI answers 403 when a model may not give log-probabilities.
    if status == 401 or _KEY.search(said) or (status == 403 and "logprobs" not in said):
        variable = endpoint.key_variable
        fix = f"check {variable}" if variable else "name its variable with --api-key-env"
        return FatalModelError(f"the API key is wrong or missing; {fix}. {detail}")
    if status == 413 or _OVERFLOW.search(said):
        return ContextOverflow(detail)
    if _FILTERED.search(said):
        return Filtered(detail)
    if "output limit was reached" in said:
        return OutOfTokens(detail)
    if _UNSUPPORTED.search(said) and status != 405:
        return Rejected(detail)
    if status in (404, 405) or _MODEL.search(said):
        return FatalModelError(
            f"no such model or path; check the name, and the base URL (most end in /v1). {detail}"
        )
    return Rejected(detail) if 400 <= status < 500 else Outage(detail)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks us to wait, if it says."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+(\.\d*)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    except (KeyError, ValueError, OverflowError):
        return None


def _error_object(body: str) -> dict[str, Any]:
    try:
        data = json.loads(body)
    except ValueError:
        return {}
    if isinstance(data, list) and data:  # Gemini wraps its error in a list.
        data = data[0]
    if isinstance(data, dict):
        data = data.get("error") or data
    return data if isinstance(data, dict) else {"message": data}
