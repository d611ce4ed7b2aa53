"""The packed path: a cached prefix, then all prompts and replies as one tree of tokens."""

from collections.abc import Sequence

import numpy as np
import torch

from agents.backends.local.inputs import ChatInputs
from agents.backends.local.layers import Segment
from agents.backends.local.lru import TensorLRU
from agents.backends.local.packed import PackedDecoder
from agents.backends.local.request import Request, shared_chunks
from agents.backends.local.tokens import Ids

_PASS_TOKENS = 1024
_KEPT_TOKENS = 8192


def new_prefix_cache(decoder: PackedDecoder, most: int, thrifty: bool) -> TensorLRU[torch.Tensor]:
    """Of at most `most` bytes. A thrifty one takes less for a small model."""
    return TensorLRU(min(most, _KEPT_TOKENS * decoder.new_memory(1).nbytes) if thrifty else most)


class SharedReader:
    """Next-token logits for requests that share a context. One is made for each call."""

    def __init__(
        self,
        decoder: PackedDecoder,
        inputs: ChatInputs,
        prefixes: TensorLRU[torch.Tensor],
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

    def _read_prefix(self, requests: Sequence[Request], prefixes: TensorLRU[torch.Tensor]) -> None:
        request, token_bytes = requests[0], self._memory[:, :, :, 0].nbytes
        for key, start, end in shared_chunks(requests):
            span = self._memory[:, :, :, start:end]
            known = prefixes.get(key)
            if known is None:
                causal = torch.ones(end - start, end - start, dtype=torch.bool).tril()
                images = request.images_in(start, end)
                self._read(self._inputs.embed(request.ids[start:end], images), causal)
                if end * token_bytes <= prefixes.max_bytes:  # Or it would push out its own start.
                    prefixes.put(key, span.clone())
            else:
                span.copy_(known)
            self._prefix = end
