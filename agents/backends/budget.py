"""Count what models use, and stop at the user's limit.

A call is a request to a server, the probe's included, and a retry is the same call. For other back
ends it is one reply or one scored prompt. Tries that failed are not counted, though a provider may
bill them. Under `max_cost`, a server whose cost cannot be known stops the run at its first reply.
"""

import threading
from collections import Counter
from collections.abc import Sequence
from typing import Any

from agents.backends.base import (
    Backend,
    BudgetSpent,
    Decoding,
    FatalModelError,
    Part,
    Reply,
    Tool,
    Turn,
)
from agents.backends.price import Price, cost_of, money
from agents.backends.spec import ModelSpec
from agents.backends.wrapper import Teller, Wrapper
from levels.errors import UserError
from levels.frozen import Frozen, optional


class Usage(Frozen):
    """What was spent. Replies from the cache appear only in `cache_hits`."""

    calls: int = 0
    """Requests to a server (a retry is the same call), or replies and scored prompts otherwise."""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cache_hits: int = 0
    """Prompts answered from the cache."""
    cached_tokens: int = optional(0)
    reasoning_tokens: int = optional(0)
    cost: float = optional(0.0)

    @classmethod
    def of(cls, replies: Sequence[Reply], price: Price | None = None) -> "Usage":
        """The tokens that these replies took, and their cost where it is known."""
        names = ("prompt_tokens", "completion_tokens", "cached_tokens", "reasoning_tokens")
        counts = {name: sum(getattr(reply, name) for reply in replies) for name in names}
        return cls(**counts, cost=cost_of(replies, price) or 0.0)

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})


class Budget:
    """Limits and counters that any number of threads and back ends can share.

    `max_calls` is never passed. Tokens and cost are known only once a call ends, so calls that are
    under way when `max_tokens` or `max_cost` is reached still finish.
    """

    def __init__(
        self,
        max_calls: int | None = None,
        max_tokens: int | None = None,
        max_cost: float | None = None,
    ) -> None:
        limits = {"max_calls": max_calls, "max_tokens": max_tokens, "max_cost": max_cost}
        for name, limit in limits.items():
            if limit is not None and not limit >= 0:
                raise UserError(f"{name} must be 0 or more, not {limit}")
        self.max_calls = max_calls
        self.max_tokens = max_tokens
        self.max_cost = max_cost
        self._counts: Counter[str] = Counter()
        self._lock = threading.RLock()

    @property
    def usage(self) -> Usage:
        with self._lock:
            return Usage(**self._counts)

    @property
    def limits(self) -> tuple[int | None, int | None, float | None]:
        return self.max_calls, self.max_tokens, self.max_cost

    def reserve(self, calls: int) -> None:
        """Count calls that are about to be made, or raise `BudgetSpent` and count none."""
        with self._lock:
            if reason := self.refusal(calls):
                raise _Spent(reason, calls, self)
            self._counts["calls"] += calls

    def record(self, usage: Usage) -> None:
        with self._lock:
            self._counts.update(dict(usage))

    def refusal(self, calls: int) -> str | None:
        """Why so many more calls cannot be made, if they cannot."""
        used = self.usage
        if self.max_calls is not None and used.calls + calls > self.max_calls:
            return (
                f"the budget of {self.max_calls} model calls is spent "
                f"({used.calls} made, and the next step needs {calls})"
            )
        if self.max_tokens is not None and used.tokens >= self.max_tokens:
            return f"the budget of {self.max_tokens} tokens is spent ({used.tokens} used)"
        if self.max_cost is not None and used.cost >= self.max_cost:
            return f"the budget of {self.max_cost:g} is spent (the cost is {money(used.cost)})"
        return None

    def restate(self, spent: BudgetSpent) -> BudgetSpent:
        """A refusal from another process, with the counts of this budget."""
        return _Spent(str(spent), spent.calls, self) if isinstance(spent, _Spent) else spent

    def share(self, usage: Usage) -> float:
        """The part of the tightest limit that this takes: 0 where there is no limit."""
        pairs = zip((usage.calls, usage.tokens, usage.cost), self.limits, strict=True)
        return max((used / (limit or 1) for used, limit in pairs if limit is not None), default=0)


class _Spent(BudgetSpent):
    """Its message has the counts of the moment it is read: calls under way may have ended since."""

    def __init__(self, reason: str, calls: int, budget: Budget | None = None) -> None:
        super().__init__(reason)
        self.calls, self._budget = calls, budget

    def __str__(self) -> str:
        return (self._budget and self._budget.refusal(self.calls)) or super().__str__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Spent, (str(self), self.calls)


class Charger:
    """Charges one model's replies to a budget."""

    def __init__(self, budget: Budget, spec: ModelSpec) -> None:
        self._budget, self._name, self._price = budget, spec.name, spec.price
        self._has_cost, self._tell = False, Teller(spec.name)

    def charge(self, replies: Sequence[Reply], *, may_be_free: bool = False) -> None:
        """A limit on a cost that nothing measures would never stop the run, so that stops it."""
        self._budget.record(Usage.of(replies, self._price))
        self._has_cost |= cost_of(replies, self._price) is not None
        if self._budget.max_cost is None or self._has_cost:
            return
        if may_be_free:
            self._tell("has no price, so it counts as free under the limit on cost")
        elif any(reply.text for reply in replies):
            lack = "token counts; use --max-calls" if self._price else "cost; give --price"
            raise FatalModelError(f"--max-cost cannot be kept: {self._name} reports no {lack}")


class BudgetedBackend(Wrapper):
    """Charges each reply, and each scored prompt, to a budget as one call."""

    def __init__(self, inner: Backend, budget: Budget, spec: ModelSpec) -> None:
        super().__init__(inner)
        self._budget, self._price = budget, spec.price
        self._charger = Charger(budget, spec)

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        self._budget.reserve(len(prompts) * decoding.samples)
        replies = self.inner.generate(context, prompts, decoding)
        return self._charged(replies)

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        self._budget.reserve(len(prompts))
        return self.inner.score(context, prompts, continuations)

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        self._budget.reserve(decoding.samples)
        replies = self.inner.converse(turns, tools, decoding)
        return self._charged(replies)

    def _charged(self, replies: list[Reply]) -> list[Reply]:
        # A model on this machine is free unless it has a price.
        self._charger.charge(replies, may_be_free=not (self._price or self.info.server))
        return replies
