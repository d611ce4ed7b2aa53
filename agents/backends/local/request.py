"""A request as tokens, and the chunks in which what requests share is read and kept."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

import torch

from agents.backends.base import ImagePart
from agents.backends.local.tokens import Ids

_TEXT_CHUNK = 128


class Placed(NamedTuple):
    """An image, from its first token to just after its last."""

    start: int
    end: int
    image: ImagePart


@dataclass(frozen=True)
class Request:
    """A conversation, up to the point where the reply starts."""

    ids: Ids
    images: tuple[Placed, ...] = ()
    """Images whose features we cache."""
    positions: torch.Tensor | None = None
    """(3, 1, tokens), for a model whose positions are not just a count of tokens."""
    extras: dict[str, Any] = field(default_factory=dict)
    """For other vision models, what their own processor made."""

    def images_in(self, start: int, end: int) -> list[Placed]:
        """With their places counted from `start`."""
        inside = (one for one in self.images if start <= one.start < end)
        return [Placed(one.start - start, one.end - start, one.image) for one in inside]


class Chunk(NamedTuple):
    key: str
    """A hash of everything up to the chunk's end."""
    start: int
    end: int


def shared_length(requests: Sequence[Request]) -> int:
    """How many tokens all start with. Each keeps its last, which gives its first logits."""
    columns = zip(*(request.ids[:-1] for request in requests), strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))


def shared_chunks(requests: Sequence[Request]) -> Iterator[Chunk]:
    """A chunk for each image with the text before it, and for each full block of text.

    Rounding depends on how tokens are grouped, so the groups never depend on what a cache holds.
    """
    request, chain, start = requests[0], hashlib.sha256(), 0
    for end in _chunk_ends(request, shared_length(requests)):
        digests = [one.image.digest for one in request.images_in(start, end)]
        chain.update(repr((request.ids[start:end], digests)).encode())
        yield Chunk(chain.hexdigest(), start, end)
        start = end


def _chunk_ends(request: Request, shared: int) -> Iterator[int]:
    done = 0
    for image in request.images:
        if image.start >= shared:  # A template may put images after the prompt.
            break
        yield from range(done + _TEXT_CHUNK, image.start + 1, _TEXT_CHUNK)
        yield (done := image.end)
    yield from range(done + _TEXT_CHUNK, shared + 1, _TEXT_CHUNK)
