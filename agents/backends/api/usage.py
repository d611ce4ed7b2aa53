"""Token counts and cost, under the names that providers give them."""

import math
from typing import Any

_CACHED = (
    "prompt_tokens_details.cached_tokens",
    "prompt_cache_hit_tokens",
    "cache_read_input_tokens",
    "cached_tokens",
)
_WRITTEN = (
    "prompt_tokens_details.cache_write_tokens",
    "prompt_tokens_details.cache_creation_tokens",
    "cache_creation_input_tokens",
)
_REASONING = ("completion_tokens_details.reasoning_tokens", "reasoning_tokens")
_COSTS = {"cost": 1, "cost.total_cost": 1, "estimated_cost": 1, "cost_in_usd_ticks": 1e-10}


def read_usage(usage: Any) -> dict[str, Any]:
    """Fields of a `Reply`. A count that is missing or malformed is 0: the reply is still good."""

    def count(*paths: str) -> int:
        return int(max(_number(usage, path) or 0 for path in paths))

    prompt, shown = count("prompt_tokens"), count("completion_tokens")
    cached, written = count(*_CACHED), count(*_WRITTEN)
    # Gateways to Anthropic may count the prompt without what its cache held or took.
    if cached + written > prompt:
        prompt += cached + written
    # Some servers count thinking only in the total.
    output = max(shown, count("total_tokens") - prompt)
    costs = ((_number(usage, path), unit) for path, unit in _COSTS.items())
    return {
        "prompt_tokens": prompt,
        "completion_tokens": max(output, count(*_REASONING)),
        "cached_tokens": cached,
        "cache_write_tokens": written,
        "reasoning_tokens": count(*_REASONING) or output - shown,
        "cost": next((float(cost * unit) for cost, unit in costs if cost is not None), None),
    }


def _number(value: Any, path: str) -> float | None:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and number >= 0 else None
