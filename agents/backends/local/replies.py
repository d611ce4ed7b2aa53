"""Write and score replies, given any source of next-token logits."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from agents.backends.base import Decoding, FatalModelError
from agents.backends.local import sampling
from agents.backends.local.tokens import Ids, Spelling

_SCORED_AT_ONCE = 256


class LogitSource(Protocol):
    def logits(self, replies: Sequence[tuple[int, Ids]]) -> torch.Tensor:
        """A row of next-token logits for each (number of the request, reply so far)."""


@dataclass
class Draft:
    """A reply being written."""

    request: int
    rng: np.random.Generator
    first_rank: int = 0
    """Start with the token of this rank, so that greedy paths differ."""
    spelling: Spelling | None = None
    thinking_tokens: int = 0
    """How many tokens of thinking do not count against the token limit."""
    ids: Ids = ()
    logprobs: list[float] = field(default_factory=list)
    margins: list[float] = field(default_factory=list)
    stopped: bool = False

    @property
    def thought(self) -> int:
        return 0 if self.spelling is None else self.spelling.thought(self.ids)

    def goes_on(self, max_tokens: int) -> bool:
        limit = max_tokens + min(self.thought, self.thinking_tokens)
        return not self.stopped and len(self.ids) < limit


class PastThinking:
    """Where a model would open a block of thinking, reads on from an empty, closed one."""

    def __init__(
        self, reader: LogitSource, requests: int, empty_thoughts: Mapping[int, Ids]
    ) -> None:
        self._reader = reader
        first = reader.logits([(request, ()) for request in range(requests)]).argmax(dim=1)
        self._leads = [empty_thoughts.get(token, ()) for token in first.tolist()]

    def logits(self, replies: Sequence[tuple[int, Ids]]) -> torch.Tensor:
        return self._reader.logits([(n, self._leads[n] + ids) for n, ids in replies])


def write(
    reader: LogitSource, drafts: Sequence[Draft], decoding: Decoding, stop_ids: Collection[int]
) -> None:
    """Extend all drafts in step until each stops or reaches the token limit."""
    active = list(drafts)
    while active := [draft for draft in active if draft.goes_on(decoding.max_tokens)]:
        rows = _logprobs(reader, [(draft.request, draft.ids) for draft in active])
        for draft, row in zip(active, rows, strict=True):
            if not draft.ids and draft.first_rank:
                token = int(np.argsort(-row, kind="stable")[draft.first_rank % len(row)])
            else:
                token = sampling.choose(row, decoding, draft.rng)
            draft.stopped = token in stop_ids
            if not draft.stopped:
                draft.ids += (token,)
                draft.logprobs.append(float(row[token]))
                draft.margins.append(sampling.margin(row))


def score(reader: LogitSource, requests: int, continuations: Sequence[Ids]) -> list[list[float]]:
    """The log-probability of each continuation after each request."""
    following: dict[Ids, set[int]] = {}
    for ids in continuations:
        for end, token in enumerate(ids):
            following.setdefault(ids[:end], set()).add(token)
    wanted = [(request, start) for request in range(requests) for start in following]
    found: dict[tuple[int, Ids], float] = {}
    for first in range(0, len(wanted), _SCORED_AT_ONCE):
        batch = wanted[first : first + _SCORED_AT_ONCE]
        for (request, start), row in zip(batch, _logprobs(reader, batch), strict=True):
            found |= {(request, (*start, token)): float(row[token]) for token in following[start]}
    return [
        [
            sum((found[request, ids[: end + 1]] for end in range(len(ids))), 0.0)
            for ids in continuations
        ]
        for request in range(requests)
    ]


def _logprobs(reader: LogitSource, replies: Sequence[tuple[int, Ids]]) -> list[NDArray[np.float64]]:
    logits = reader.logits(replies).cpu().numpy()
    if not np.isfinite(logits.max(axis=1)).all():
        raise FatalModelError("The model's logits are not numbers; try the dtype float32")
    return [sampling.log_probabilities(row) for row in logits]
