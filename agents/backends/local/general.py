"""The general path: the model's own forward pass and caches, for any architecture."""

import inspect
from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch

from agents.backends.local.features import input_device
from agents.backends.local.inputs import ChatInputs
from agents.backends.local.prefixes import Prefixes, can_resume, fork
from agents.backends.local.request import Request, shared_chunks, shared_length
from agents.backends.local.tokens import Ids

# Fewer shared tokens than this are read sooner with each prompt than in a pass of their own.
_WORTH_A_PASS = 16

Key = tuple[int, Ids]


class Forward:
    """The model's forward pass, whatever it calls its cache."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._accepts = inspect.signature(model.forward).parameters
        self._cache_name = "cache" if "cache" in self._accepts else "past_key_values"
        self._shifting = [module for module in model.modules() if hasattr(module, "rope_deltas")]
        with torch.no_grad():  # This pass also unpacks weights that compressed-tensors stored.
            tokens = torch.zeros(1, 2, dtype=torch.long, device=input_device(model))
            self.resumes = can_resume(model, self({"input_ids": tokens}, None)[1])

    def forget(self) -> None:
        """Qwen's kind of model would shift a request's text by the last request's images."""
        for module in self._shifting:
            module.rope_deltas = None

    def __call__(self, arguments: dict[str, Any], cache: Any, kept: int = 1) -> tuple[Any, Any]:
        """The output, with logits for at least the last `kept` tokens, and the cache after it."""
        if cache is not None:
            arguments[self._cache_name] = cache
        if "logits_to_keep" in self._accepts:
            arguments["logits_to_keep"] = kept
        output = self._model(**arguments, use_cache=True)
        return output, output.get(self._cache_name)

    @property
    def takes_features(self) -> bool:
        return "mm_encoder_outputs" in self._accepts


class GeneralReader:
    """Next-token logits, one sequence at a time. One is made for each call.

    With `prefixes`, what the requests share is read once, and each goes on from a fork of that.
    """

    def __init__(
        self,
        forward: Forward,
        inputs: ChatInputs,
        prefixes: Prefixes | None,
        requests: Sequence[Request],
    ) -> None:
        self._forward, self._inputs, self._requests = forward, inputs, requests
        self._caches: dict[Key, Any] = {}
        self._first_logits: dict[Key, torch.Tensor] = {}
        self._encoded: Any = None
        self._root, self._shared = None, 0
        self._resumes = prefixes is not None
        forward.forget()
        if prefixes is not None:
            chunks = list(shared_chunks(requests))
            self._root = prefixes.after(chunks, lambda cache, c: self._read(cache, c.start, c.end))
            self._shared = chunks[-1].end if chunks else 0
            if (end := shared_length(requests)) - self._shared >= _WORTH_A_PASS:
                self._root, self._shared = self._read(self._root, self._shared, end), end

    def logits(self, replies: Sequence[Key]) -> torch.Tensor:
        found = dict(self._first_logits)
        earlier, self._caches = self._caches, {}
        # Longest first: a pass over a reply also gives the logits of all its beginnings.
        wanted = sorted(dict.fromkeys(replies), key=lambda reply: -len(reply[1]))
        parents = {reply: self._parent(reply, earlier) for reply in wanted}
        children = Counter(parents.values())
        for (index, ids), parent in parents.items():
            if (index, ids) in found:
                continue
            request = self._requests[index]
            if parent is None:
                cache, start, kept = fork(self._root), self._shared, len(ids) + 1
            else:
                children[parent] -= 1
                cache = fork(earlier[parent]) if children[parent] else earlier.pop(parent)
                start, kept = len(request.ids) + len(parent[1]), len(ids) - len(parent[1])
            arguments = self._with_known_features(self._inputs.arguments(request, ids, start))
            output, self._caches[index, ids] = self._forward(arguments, cache, kept)
            if request.extras and self._encoded is None and self._forward.takes_features:
                self._encoded = output.get("image_outputs")
            for back in range(kept):
                found[index, ids[: len(ids) - back]] = output.logits[0, -1 - back].float()
        self._first_logits = {key: row for key, row in found.items() if not key[1]}
        return torch.stack([found[reply] for reply in replies])

    def _parent(self, reply: Key, known: dict[Key, Any]) -> Key | None:
        """A beginning of the reply whose cache can be read on from."""
        index, ids = reply
        starts = [ids[:-1], ()] if self._resumes else [ids[:-1]]
        return next(((index, s) for s in starts if ids and known.get((index, s)) is not None), None)

    def _with_known_features(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """All requests of a call have the same images, so the first pass's features serve."""
        if self._encoded is not None and arguments.pop("pixel_values", None) is not None:
            arguments["mm_encoder_outputs"] = {"image": self._encoded}
        return arguments

    def _read(self, cache: Any, start: int, end: int) -> Any:
        return self._forward(self._inputs.arguments(self._requests[0], (), start, end), cache)[1]
