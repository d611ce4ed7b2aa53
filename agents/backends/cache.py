"""The reply cache: a repeated request is answered from disk."""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import JsonValue

from agents.backends.base import Backend, Decoding, ModelError, Part, Reply, Tool, Turn
from agents.backends.budget import Budget, Usage
from agents.backends.store import Store, make_key
from agents.backends.turns import describe_parts, describe_turns
from agents.backends.wrapper import Wrapper


class CachedBackend(Wrapper):
    """An entry holds one prompt's replies, in order of sample number. Errors are never stored.

    `scope` is anything that decides replies and is not in the model's `info`.
    """

    def __init__(
        self, inner: Backend, store: Store, budget: Budget | None = None, scope: JsonValue = None
    ) -> None:
        super().__init__(inner)
        self._store = store
        self._budget = budget or Budget()
        self._scope = scope

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        count = decoding.samples

        def compute(batch: Sequence[str]) -> list[Any]:
            replies = [r.model_dump() for r in self.inner.generate(context, batch, decoding)]
            if len(replies) != len(batch) * count:
                raise ModelError(
                    f"{self.info.name} gave {len(replies)} replies, not {len(batch) * count}"
                )
            return [replies[start : start + count] for start in range(0, len(replies), count)]

        entries = self._fetch(["generate", _settings(decoding)], context, prompts, compute)
        return [Reply.model_validate(reply) for entry in entries for reply in entry]

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        def compute(_: Sequence[str]) -> list[Any]:
            return [[reply.model_dump() for reply in self.inner.converse(turns, tools, decoding)]]

        request = ["converse", _settings(decoding), describe_turns(turns), list(map(dict, tools))]
        (entry,) = self._fetch(request, (), [""], compute)
        return [Reply.model_validate(reply) for reply in entry]

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        def compute(batch: Sequence[str]) -> list[Any]:
            rows = self.inner.score(context, batch, continuations)
            return [[float(value) for value in row] for row in rows]

        return self._fetch(["score", list(continuations)], context, prompts, compute)

    def close(self) -> None:
        super().close()
        self._store.close()

    def _fetch(
        self,
        request: list[Any],
        context: Sequence[Part],
        prompts: Sequence[str],
        compute: Callable[[Sequence[str]], list[Any]],
    ) -> list[Any]:
        """One entry for each prompt."""
        info = self.info
        parts = describe_parts(context)
        prefix = make_key(info.model_dump(mode="json"), self._scope, request, parts)
        if not info.server:
            # In low precision a prompt's logits depend on the batch it is in. Computing only the
            # missing prompts would make results depend on what the cache happens to hold.
            key = make_key(prefix, list(prompts))
            if (entries := self._store.get(key)) is None:
                return self._store.setdefault(key, compute(prompts))
            self._budget.record(Usage(cache_hits=len(prompts)))
            return entries
        found = {prompt: self._store.get(make_key(prefix, prompt)) for prompt in prompts}
        missing = [prompt for prompt, entry in found.items() if entry is None]
        if missing:
            for prompt, entry in zip(missing, compute(missing), strict=True):
                found[prompt] = self._store.setdefault(make_key(prefix, prompt), entry)
        self._budget.record(Usage(cache_hits=len(prompts) - len(missing)))
        return [found[prompt] for prompt in prompts]


def _settings(decoding: Decoding) -> dict[str, Any]:
    greedy = decoding.temperature == 0 and decoding.margin_threshold is None
    return decoding.model_dump(exclude={"seed"} if greedy and decoding.paths == 1 else None)
