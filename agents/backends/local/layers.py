"""One decoder layer over packed tokens, in as few operations as give transformers' result.

When only a few tokens are read, a quarter of a stock layer's time goes to calling operations.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention


@dataclass(frozen=True)
class Segment:
    """New tokens of one request. Their keys and values are written to `memory` from `start`."""

    embeddings: torch.Tensor
    positions: torch.Tensor
    visible: torch.Tensor
    """(new tokens, start + new tokens): which tokens each may attend to."""
    memory: torch.Tensor
    """(layers, 2, key-value heads, capacity, head width)"""
    start: int


class PackedLayer(torch.nn.Module):
    """Takes the place of a layer of Llama's kind, and its weights."""

    def __init__(self, layer: Any, config: Any) -> None:
        super().__init__()
        attention, mlp = layer.self_attn, layer.mlp
        self.index: int = attention.layer_idx
        self.width: int = attention.head_dim
        self.scaling: float = attention.scaling
        self.heads: int = config.num_attention_heads
        self.key_heads: int = config.num_key_value_heads
        self.attention_norm, self.mlp_norm = layer.input_layernorm, layer.post_attention_layernorm
        self.query_norm = getattr(attention, "q_norm", None)
        self.key_norm = getattr(attention, "k_norm", None)
        self.project = _join(attention.q_proj, attention.k_proj, attention.v_proj)
        self.output = attention.o_proj
        self.widen, self.narrow = _join(mlp.gate_proj, mlp.up_proj), mlp.down_proj
        self.activation = mlp.act_fn

    def forward(
        self,
        hidden: torch.Tensor,
        rotation: tuple[torch.Tensor, torch.Tensor],
        segments: Sequence[tuple[Segment, torch.Tensor]],
    ) -> torch.Tensor:
        """`rotation` has the cosines, and the sines with their first half negated."""
        heads = self.project(self.attention_norm(hidden)).view(len(hidden), -1, self.width)
        turned = heads[:, : self.heads + self.key_heads]
        if self.query_norm is not None and self.key_norm is not None:
            turned[:, : self.heads] = self.query_norm(turned[:, : self.heads])
            turned[:, self.heads :] = self.key_norm(turned[:, self.heads :])
        turned.copy_(turned * rotation[0] + turned.roll(self.width // 2, -1) * rotation[1])
        parts = heads.transpose(0, 1).split([len(part.positions) for part, _ in segments], dim=1)
        read = [self._attend(part, *pair) for part, pair in zip(parts, segments, strict=True)]
        hidden = hidden + self.output(torch.cat(read).flatten(1))
        gate, values = self.widen(self.mlp_norm(hidden)).chunk(2, -1)
        return hidden + self.narrow(self.activation(gate) * values)

    def _attend(self, heads: torch.Tensor, segment: Segment, mask: torch.Tensor) -> torch.Tensor:
        count = heads.shape[1]
        known = segment.memory[self.index, :, None, :, : segment.start + count]
        known[:, 0, :, segment.start :] = heads[self.heads :].unflatten(0, (2, -1))
        # Query heads that share a key-value head are stacked, so keys are never repeated.
        queries = heads[: self.heads].reshape(1, self.key_heads, -1, self.width)
        read = scaled_dot_product_attention(queries, known[0], known[1], mask, scale=self.scaling)
        return read.reshape(self.heads, count, self.width).transpose(0, 1)


class _SideBySide(torch.nn.ModuleList):
    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.cat([part(inputs) for part in self], dim=-1)


def _join(*parts: Any) -> torch.nn.Module:
    """One layer that gives the outputs of several. Those with an adapter keep their own weights."""
    if any(type(part) is not torch.nn.Linear for part in parts):
        return _SideBySide(parts)
    joined = torch.nn.Linear(parts[0].in_features, 1, bias=False, device="meta")
    joined.out_features = sum(part.out_features for part in parts)
    for name in ("weight",) if parts[0].bias is None else ("weight", "bias"):
        whole = torch.cat([getattr(part, name).detach() for part in parts])
        setattr(joined, name, torch.nn.Parameter(whole, requires_grad=False))
    return joined
