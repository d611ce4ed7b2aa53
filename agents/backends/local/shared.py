"""The tuned path: a cached prefix, then all prompts and replies as one tree of tokens."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np
import torch

from agents.backends.base import ImagePart
from agents.backends.local.inputs import ChatInputs, Ids, Request
from agents.backends.local.layers import Segment
from agents.backends.local.lru import TensorLRU
from agents.backends.local.packed import PackedDecoder

_TEXT_CHUNK = 128
_PASS_TOKENS = 1024
_KEPT_TOKENS = 8192
_KEPT_BYTES = 2 * 2**30


def new_prefix_cache(decoder: PackedDecoder) -> TensorLRU:
    return TensorLRU(min(_KEPT_BYTES, _KEPT_TOKENS * decoder.new_memory(1).nbytes))


class SharedReader:
    """Next-token logits for requests that share a context. One is made for each call."""

    def __init__(
        self,
        decoder: PackedDecoder,
        inputs: ChatInputs,
        prefixes: TensorLRU,
        requests: Sequence[Request],
    ) -> None:
        self._decoder = decoder
        self._inputs = inputs
        self._memory = decoder.new_memory(max(len(request.ids) for request in requests) + 512)
        self._prefix = 0
        self._read_prefix(requests, prefixes)
        self._tails = [request.ids[self._prefix :] for request in requests]
        # The tree. Node 0 is the end of the prefix, and node i sits at prefix + i - 1 in memory.
        self._children: dict[tuple[int, int], int] = {}
        self._tokens = [0]
        self._lineage = [0]  # As bits: the nodes that each node may attend to.
        self._hidden = [torch.empty(0)]
        self._tips = [self._walk(0, tail) for tail in self._tails]
        for tip in self._tips:  # Most replies start so, and reading it now saves a pass.
            self._walk(tip, inputs.gap_ids)

    def logits(self, replies: Sequence[tuple[int, Ids]]) -> torch.Tensor:
        nodes = [self._walk(self._tips[request], ids) for request, ids in replies]
        while len(self._hidden) < len(self._tokens):
            self._read_nodes()
        return self._decoder.logits(torch.stack([self._hidden[node] for node in nodes]))

    def _walk(self, node: int, ids: Ids) -> int:
        for token in ids:
            if (node, token) not in self._children:
                self._children[node, token] = len(self._tokens)
                self._lineage.append(self._lineage[node] | 1 << (len(self._tokens) - 1))
                self._tokens.append(token)
            node = self._children[node, token]
        return node

    def _read_nodes(self) -> None:
        first = len(self._hidden)
        lineage = self._lineage[first : first + _PASS_TOKENS]
        count = first - 1 + len(lineage)
        packed = b"".join(bits.to_bytes((count + 7) // 8, "little") for bits in lineage)
        rows = np.frombuffer(packed, np.uint8).reshape(len(lineage), -1)
        tree = torch.from_numpy(np.unpackbits(rows, axis=1, count=count, bitorder="little"))
        embeddings = self._inputs.embed(tuple(self._tokens[first : first + len(lineage)]))
        self._hidden += self._read(embeddings, tree.bool()).unbind()

    def _read(self, embeddings: torch.Tensor, tree: torch.Tensor) -> torch.Tensor:
        """Read tokens that see the whole prefix and, after it, what `tree` allows."""
        end = self._prefix + tree.shape[1]
        start = end - len(embeddings)
        if end > self._memory.shape[3]:
            larger = self._decoder.new_memory(end + end // 2)
            larger[:, :, :, :start] = self._memory[:, :, :, :start]
            self._memory = larger
        visible = torch.cat([tree.new_ones(len(tree), self._prefix), tree], dim=1)
        positions = self._prefix + tree.sum(dim=1) - 1
        return self._decoder.run(Segment(embeddings, positions, visible, self._memory, start))

    def _read_prefix(self, requests: Sequence[Request], prefixes: TensorLRU) -> None:
        """Rounding depends on how tokens are grouped, so the groups never depend on the cache."""
        chain = hashlib.sha256()
        for ids, images in self._chunks(requests):
            chain.update(repr((ids, [image.digest for _, image in images])).encode())
            span = self._memory[:, :, :, self._prefix : self._prefix + len(ids)]
            known = prefixes.get(chain.hexdigest())
            if known is None:
                causal = torch.ones(len(ids), len(ids), dtype=torch.bool).tril()
                self._read(self._inputs.embed(ids, images), causal)
                prefixes.put(chain.hexdigest(), span.clone())
            else:
                span.copy_(known)
            self._prefix += len(ids)

    def _chunks(
        self, requests: Sequence[Request]
    ) -> Iterator[tuple[Ids, list[tuple[int, ImagePart]]]]:
        """A chunk for each image with the text before it, and for each full block of text."""
        ids, done = requests[0].ids, 0
        columns = zip(*(request.ids[:-1] for request in requests), strict=False)
        common = sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))
        for start, image in [*requests[0].images, (common, None)]:
            while start - done >= _TEXT_CHUNK:
                yield ids[done : done + _TEXT_CHUNK], []
                done += _TEXT_CHUNK
            if image is not None:
                assert self._inputs.encoder is not None
                end = start + self._inputs.encoder.token_count(image)
                yield ids[done:end], [(start - done, image)]
                done = end
