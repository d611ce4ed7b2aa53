"""Run the decoder on tokens packed into one sequence, each seeing only what its mask allows.

Prompt variants, samples and even other episodes then share one pass over the weights, and no
key-value prefix is copied for each row.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention

from agents.backends.local.batching import Batcher
from agents.backends.local.prepack import PrepackedLinear, can_prepack

# Decoders whose tokens meet only in plain causal attention, with a plain linear head.
_DECODERS = ("llama", "mistral", "qwen2", "qwen3")
# Other kinds of rotary embedding change with the length of the sequence.
_ROPES = ("default", "linear", "llama3", "yarn")
_ATTENTION = "escape_packed"
_EXACT_LOGITS = 32


def can_pack(model: Any) -> bool:
    text = model.config.get_text_config()
    return (
        text.model_type in _DECODERS
        and type(model.get_output_embeddings()) is torch.nn.Linear
        and not getattr(text, "sliding_window", None)
        and text.rope_parameters.get("rope_type", "default") in _ROPES
    )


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


class PackedDecoder:
    def __init__(self, model: Any, batch: int) -> None:
        from transformers import AttentionInterface

        AttentionInterface.register(_ATTENTION, _attend)
        self._decoder = getattr(model.model, "text_model", model.model)
        self._config = self._decoder.config
        self._config._attn_implementation = _ATTENTION
        self._head = model.get_output_embeddings()
        self._head_weight = self._head.weight
        if can_prepack(model):
            self._head = PrepackedLinear(self._head)
        self.run = Batcher(self._run_batch, batch)
        """Gives a segment's last hidden states."""

    def new_memory(self, capacity: int) -> torch.Tensor:
        config, width = self._config, self._decoder.layers[0].self_attn.head_dim
        shape = (config.num_hidden_layers, 2, config.num_key_value_heads, capacity, width)
        return self._head_weight.new_empty(shape)

    def logits(self, hidden: torch.Tensor) -> torch.Tensor:
        logits = self._head(hidden).float()
        if hidden.dtype != torch.float32:
            # 16 bits round a logit near 20 to a step of 1/8, which would tie many confidences.
            top = logits.topk(min(_EXACT_LOGITS, logits.shape[1])).indices
            exact = self._head_weight[top].float() @ hidden.float()[:, :, None]
            logits.scatter_(1, top, exact[:, :, 0])
        return logits

    @torch.inference_mode()
    def _run_batch(self, segments: list[Segment]) -> list[torch.Tensor]:
        embeddings = torch.cat([segment.embeddings for segment in segments])
        positions = torch.cat([segment.positions for segment in segments])
        group = self._config.num_attention_heads // self._config.num_key_value_heads
        masks = [
            torch.where(segment.visible, 0.0, -torch.inf).to(embeddings).repeat(group, 1)
            for segment in segments
        ]
        hidden = self._decoder(
            inputs_embeds=embeddings[None],
            position_ids=positions[None].to(embeddings.device),
            use_cache=False,
            segments=list(zip(segments, masks, strict=True)),
        ).last_hidden_state[0]
        return list(hidden.split([len(segment.positions) for segment in segments]))


def _attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: None,
    *,
    segments: list[tuple[Segment, torch.Tensor]],
    scaling: float,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    heads, width = query.shape[1], query.shape[3]
    outputs, offset = [], 0
    for segment, mask in segments:
        count = len(segment.positions)
        own, end = slice(offset, offset + count), segment.start + count
        keys, values = segment.memory[module.layer_idx, :, None, :, :end]
        keys[:, :, segment.start :] = key[:, :, own]
        values[:, :, segment.start :] = value[:, :, own]
        # Query heads that share a key-value head are stacked, so keys are never repeated.
        queries = query[:, :, own].reshape(1, keys.shape[1], -1, width)
        output = scaled_dot_product_attention(queries, keys, values, mask, scale=scaling)
        outputs.append(output.reshape(1, heads, count, width).transpose(1, 2))
        offset += count
    return torch.cat(outputs, dim=1), None
