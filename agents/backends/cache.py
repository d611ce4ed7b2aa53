"""The reply cache: a repeated request is answered from disk.

The key holds the model's identity, the pixels, the text, the decoding and, unless that is greedy,
the seed. For a local model it holds all prompts of the call too, since a batch can change the last
bits. For a user's back end it holds the source file of its class. Errors are never stored, and a
damaged entry is a miss, with a warning.

Past 1 GiB the oldest entries go. Ray workers on other machines use `nodes/HOSTNAME` in the folder,
since SQLite cannot be shared over a network file system.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import JsonValue, TypeAdapter

from agents.backends.base import Backend, Decoding, ModelError, Part, Reply, Tool, Turn
from agents.backends.budget import Budget, Usage
from agents.backends.store import Store, make_key
from agents.backends.turns import describe_parts, describe_turns
from agents.backends.wrapper import Wrapper

T = TypeVar("T")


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
        def compute(batch: Sequence[str]) -> list[Any]:
            return self._grouped(self.inner.generate(context, batch, decoding), batch, decoding)

        request = ["generate", _settings(decoding)]
        entries = self._fetch(request, context, prompts, compute, _replies(decoding.samples))
        return [reply for entry in entries for reply in entry]

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        def compute(batch: Sequence[str]) -> list[Any]:
            return self._grouped(self.inner.converse(turns, tools, decoding), batch, decoding)

        request = ["converse", _settings(decoding), describe_turns(turns), list(map(dict, tools))]
        return self._fetch(request, (), [""], compute, _replies(decoding.samples))[0]

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        def parse(entry: Any) -> list[float]:
            row: list[float] = _list_of(float).validate_python(entry, strict=True)
            if len(row) != len(continuations) or any(map(math.isnan, row)):
                raise ValueError(f"{row} for {len(continuations)} continuations")
            return row

        def compute(batch: Sequence[str]) -> list[Any]:
            rows = self.inner.score(context, batch, continuations)
            return [[float(value) for value in row] for row in rows]

        return self._fetch(["score", list(continuations)], context, prompts, compute, parse)

    def close(self) -> None:
        super().close()
        self._store.close()

    def _grouped(self, replies: list[Reply], batch: Sequence[str], decoding: Decoding) -> list[Any]:
        count, dumped = decoding.samples, [reply.model_dump() for reply in replies]
        if len(dumped) != len(batch) * count:
            raise ModelError(
                f"{self.info.name} gave {len(dumped)} replies, not {len(batch) * count}"
            )
        return [dumped[start : start + count] for start in range(0, len(dumped), count)]

    def _fetch(
        self,
        request: list[Any],
        context: Sequence[Part],
        prompts: Sequence[str],
        compute: Callable[[Sequence[str]], list[Any]],
        parse: Callable[[Any], T],
    ) -> list[T]:
        """One entry for each prompt."""

        def keep(key: str, value: Any, parse: Callable[[Any], Any]) -> Any:
            try:
                return self._store.setdefault(key, value, parse)
            except ValueError as error:
                raise ModelError(f"{info.name} gave {error}") from None

        def parse_all(entries: Any) -> list[T]:
            if not isinstance(entries, list) or len(entries) != len(prompts):
                raise ValueError(f"no entry for each of {len(prompts)} prompts")
            return list(map(parse, entries))

        info = self.info
        parts = describe_parts(context)
        prefix = make_key(info.model_dump(mode="json"), self._scope, request, parts)
        if not info.server:
            # In low precision a prompt's logits depend on the batch it is in. Computing only the
            # missing prompts would make results depend on what the cache happens to hold.
            key = make_key(prefix, list(prompts))
            if (entries := self._store.get(key, parse_all)) is None:
                return list(keep(key, compute(prompts), parse_all))
            self._budget.record(Usage(cache_hits=len(prompts)))
            return entries
        found: dict[str, Any] = {p: self._store.get(make_key(prefix, p), parse) for p in prompts}
        missing = [prompt for prompt, entry in found.items() if entry is None]
        if missing:
            for prompt, entry in zip(missing, compute(missing), strict=True):
                found[prompt] = keep(make_key(prefix, prompt), entry, parse)
        self._budget.record(Usage(cache_hits=len(prompts) - len(missing)))
        return [found[prompt] for prompt in prompts]


@cache
def _list_of(kind: Any) -> TypeAdapter[list[Any]]:
    return TypeAdapter(list[kind])


def _replies(count: int) -> Callable[[Any], list[Reply]]:
    def parse(entry: Any) -> list[Reply]:
        replies = _list_of(Reply).validate_python(entry)
        if len(replies) != count:
            raise ValueError(f"{len(replies)} replies, not {count}")
        return replies

    return parse


def _settings(decoding: Decoding) -> dict[str, Any]:
    greedy = decoding.temperature == 0 and decoding.margin_threshold is None
    return decoding.model_dump(exclude={"seed"} if greedy and decoding.paths == 1 else None)


def may_be_a_failure(entry: Any) -> bool:
    """Caches from before checksums hold some failed requests, as replies with nothing in them."""
    return isinstance(entry, list) and Reply(text="").model_dump() in entry
