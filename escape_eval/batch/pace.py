"""How many episodes a budget lets be under way at once."""

from collections.abc import Iterator
from typing import Protocol

from agents.backends import Budget, Usage
from escape_eval.log import Episode

# What an episode is taken to need until one has finished.
_UNKNOWN = Usage(calls=1000, prompt_tokens=1_000_000, cost=10)
# Later episodes may be dearer than the first few, so these get a margin that shrinks.
_CAUTION = 8


class Waiting(Protocol):
    """Indices of levels. Take each only when it can be played: it may be chosen only then."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[int]: ...


class Pace:
    """Spread over many episodes, the last of a budget would finish none of them."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._before = budget, budget.share(budget.usage)
        self._finished, self._dearest = 0, 0.0

    def note(self, episode: Episode) -> None:
        """The log also shows what came from the cache, as the next episode's replies may not."""
        if episode.error is None:
            calls = sum(len(call.replies) or len(call.prompts) for call in episode.calls)
            replies = [reply for call in episode.calls for reply in call.replies]
            logged = Usage.of(replies) + Usage(calls=calls)
            self._dearest = max(self._dearest, self._budget.share(logged))
            self._finished += 1

    def allows_another(self, busy: int) -> bool:
        """Whether what is left would finish one more episode, and the `busy` ones too."""
        used, each = self._budget.share(self._budget.usage), self._budget.share(_UNKNOWN)
        if self._finished:
            # An agent need not log its calls.
            mean = (used - self._before) / self._finished
            each = max(self._dearest, mean) * (1 + _CAUTION / self._finished)
        return not busy or used + (busy + 1) * each <= 1


def used_since(budget: Budget, before: Usage) -> Usage:
    now = budget.usage
    return Usage(**{name: getattr(now, name) - count for name, count in before})
