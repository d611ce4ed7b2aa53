"""What tokens cost.

Rates are for a million tokens, in any currency. `cached` and `cache_write` are for input that the
provider reads from or writes to its prompt cache, and default to `input`. Reasoning tokens are
output. With no price, the cost is the provider's own figure if it sends one, as OpenRouter does.
"""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field, model_validator

from agents.backends.base import Reply
from levels.frozen import Frozen, optional

EXAMPLE = "input=2.5,cached=0.25,output=10"

Rate = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]


class Price(Frozen):
    """For a million tokens, in any one currency. It can be written as text, like `EXAMPLE`."""

    input: Rate
    output: Rate
    """Reasoning tokens are output too."""
    cached: Rate | None = optional(None)
    """For input read from the provider's prompt cache. By default, as other input."""
    cache_write: Rate | None = optional(None)
    """For input written to it. By default, as other input."""

    @model_validator(mode="before")
    @classmethod
    def _read_text(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        pairs = [part.partition("=") for part in given.split(",") if part.strip()]
        rates = {name.strip().lower(): rate.strip().lstrip("$€£") for name, _, rate in pairs}
        if len(rates) != len(pairs) or not all(equals for _, equals, _ in pairs):
            raise ValueError(f"write each rate once, with a decimal point, as in {EXAMPLE}")
        return rates

    def __str__(self) -> str:
        return ",".join(f"{name}={rate:g}" for name, rate in self if rate is not None)

    def of(self, reply: Reply) -> float:
        special = ((reply.cached_tokens, self.cached), (reply.cache_write_tokens, self.cache_write))
        total = reply.prompt_tokens * self.input + reply.completion_tokens * self.output
        total += sum(tokens * (rate - self.input) for tokens, rate in special if rate is not None)
        return total / 1e6


def cost_of(replies: Iterable[Reply], price: Price | None) -> float | None:
    """At the user's price, or else as the provider says. None if neither tells."""
    costs = [
        price.of(reply) if price and reply.prompt_tokens + reply.completion_tokens else reply.cost
        for reply in replies
    ]
    known = [cost for cost in costs if cost is not None]
    return sum(known) if known else None


def money(amount: float) -> str:
    """Cents, or three significant digits where those would hide it."""
    if amount >= 1 or amount == 0:
        return f"{amount:,.2f}"
    places = max(2, 2 - int(f"{amount:.2e}".partition("e")[2]))
    return f"{amount:.{min(places, 9)}f}"
