"""The plain path: the model's own forward pass, one sequence at a time, for any architecture."""

import inspect
from collections.abc import Sequence
from typing import Any

import torch

from agents.backends.local.inputs import ChatInputs, Ids, Request


class PlainReader:
    """Next-token logits with nothing shared between prompts. One is made for each call."""

    def __init__(self, model: Any, inputs: ChatInputs, requests: Sequence[Request]) -> None:
        self._model = model
        self._inputs = inputs
        self._requests = requests
        self._accepts = inspect.signature(model.forward).parameters
        self._cache_name = "cache" if "cache" in self._accepts else "past_key_values"
        self._caches: dict[tuple[int, Ids], Any] = {}
        for module in model.modules():
            # Qwen's vision models would shift this request's text by the last one's images.
            if hasattr(module, "rope_deltas"):
                module.rope_deltas = None

    def logits(self, replies: Sequence[tuple[int, Ids]]) -> torch.Tensor:
        found: dict[tuple[int, Ids], torch.Tensor] = {}
        earlier, self._caches = self._caches, {}
        # Longest first: a pass over a reply also gives the logits of all its beginnings.
        for index, ids in sorted(replies, key=lambda reply: -len(reply[1])):
            if (index, ids) in found:
                continue
            cache = earlier.pop((index, ids[:-1]), None) if ids else None
            kept = len(ids) + 1 if cache is None else 1
            if cache is None:
                arguments = self._inputs.arguments(self._requests[index], ids)
            else:
                last = torch.tensor([ids[-1:]], device=self._model.device)
                arguments = {"input_ids": last, self._cache_name: cache}
            if "logits_to_keep" in self._accepts:
                arguments["logits_to_keep"] = kept
            output = self._model(**arguments, use_cache=True)
            self._caches[index, ids] = output.get(self._cache_name)
            for back in range(kept):
                found[index, ids[: len(ids) - back]] = output.logits[0, -1 - back].float()
        return torch.stack([found[reply] for reply in replies])
