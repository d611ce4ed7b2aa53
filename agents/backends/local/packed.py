"""Run the decoder on tokens packed into one sequence, each seeing only what its mask allows.

Prompt variants, samples and even other episodes then share one pass over the weights, and no
key-value prefix is copied for each row.
"""

from typing import Any

import torch

from agents.backends.local.batching import Batcher
from agents.backends.local.layers import PackedLayer, Segment
from agents.backends.local.prepack import PrepackedLinear, can_prepack, prepack

# Decoders whose layers compute what PackedLayer does.
_DECODERS = ("llama", "mistral", "qwen2", "qwen3")
# Other kinds of rotary embedding change with the length of the sequence.
_ROPES = ("default", "linear", "llama3", "yarn")
_EXACT_LOGITS = 32


def can_pack(model: Any) -> bool:
    text = model.config.get_text_config()
    return (
        text.model_type in _DECODERS
        and type(model.get_output_embeddings()) is torch.nn.Linear
        and not getattr(text, "sliding_window", None)
        and text.rope_parameters.get("rope_type", "default") in _ROPES
    )


class PackedDecoder:
    """It rebuilds the model's layers, so the model's own forward pass no longer works."""

    def __init__(self, model: Any, batch: int) -> None:
        self._decoder = getattr(model.model, "text_model", model.model)
        self._config = self._decoder.config
        layers = self._decoder.layers
        for index in range(len(layers)):  # One at a time, so that no weights are held twice.
            layers[index] = PackedLayer(layers[index], self._config)
        self._head = model.get_output_embeddings()
        self._head_weight = self._head.weight
        if can_prepack(model):
            prepack(self._decoder)
            self._head = PrepackedLinear(self._head)
        self.run = Batcher(self._run_batch, batch)
        """Gives a segment's last hidden states."""

    def new_memory(self, capacity: int) -> torch.Tensor:
        config, width = self._config, self._decoder.layers[0].width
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
        angles = self._decoder.rotary_emb(embeddings, positions[None].to(embeddings.device))
        cos, sin = (values[0, :, None] for values in angles)
        sin[..., : sin.shape[-1] // 2] *= -1
        hidden, masked = embeddings, list(zip(segments, masks, strict=True))
        for layer in self._decoder.layers:
            hidden = layer(hidden, (cos, sin), masked)
        hidden = self._decoder.norm(hidden)
        return list(hidden.split([len(segment.positions) for segment in segments]))
