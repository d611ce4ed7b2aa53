"""Keep and fork transformers' own caches, so that any model reads a shared prefix once."""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from agents.backends.local.lru import TensorLRU
from agents.backends.local.request import Chunk

# These grow by making new tensors. Other layers write into the tensors that they hold.
_GROWING = ("DynamicLayer", "DynamicSlidingWindowLayer")
# Recurrent models that carry their state into a pass of several tokens. Many start afresh.
_RESUMING = ("qwen3_5_text", "qwen3_5_moe_text")


def can_resume(model: Any, cache: Any) -> bool:
    """Whether reading on from a cache like this gives what one pass over everything would."""
    text = model.config.get_text_config()
    # LongRoPE turns every key by other angles once the sequence passes a length.
    if type(cache).__name__ != "DynamicCache" or "longrope" in str(
        getattr(text, "rope_parameters", "")
    ):
        return False
    if text.model_type in _RESUMING:
        return True
    return len(_growing(cache)) == len(cache.layers) and not getattr(model, "_is_stateful", False)


def fork(cache: Any) -> Any:
    """A cache that goes on without changing this one. Keys and values are not copied."""
    shared = (tensor for layer in _growing(cache) for tensor in (layer.keys, layer.values))
    return copy.deepcopy(cache, {id(tensor): tensor for tensor in shared})


@dataclass(frozen=True)
class _Saved:
    cache: Any
    """With the keys and values of one chunk only, so memory grows linearly with a context."""
    lengths: list[int]
    """How many tokens each growing layer held: a sliding window drops the oldest."""
    nbytes: int


class Prefixes:
    def __init__(self, max_bytes: int) -> None:
        self._kept: TensorLRU[_Saved] = TensorLRU(max_bytes)

    def after(self, chunks: Sequence[Chunk], read: Callable[[Any, Chunk], Any]) -> Any:
        """The cache after these chunks. `read` takes a cache past a chunk that is not kept."""
        chain: list[_Saved] = []
        while len(chain) < len(chunks) and (saved := self._kept.get(chunks[len(chain)].key)):
            chain.append(saved)
        cache = _restore(chain) if chain else None
        used = sum(saved.nbytes for saved in chain)
        for chunk in chunks[len(chain) :]:
            cache = read(cache, chunk)
            saved = _save(cache, chunk.end - chunk.start)
            used += saved.nbytes
            if used <= self._kept.max_bytes:  # Or a long context would push out its own start.
                self._kept.put(chunk.key, saved)
        for chunk in reversed(chunks):  # A chunk is no use without those before it.
            self._kept.get(chunk.key)
        return cache


def _growing(cache: Any) -> list[Any]:
    layers = getattr(cache, "layers", ())
    return [one for one in layers if type(one).__name__ in _GROWING and one.keys is not None]


def _save(cache: Any, count: int) -> _Saved:
    cache, lengths = fork(cache), []
    for layer in _growing(cache):
        lengths.append(layer.keys.shape[-2])
        layer.keys, layer.values = (t[..., -count:, :].clone() for t in (layer.keys, layer.values))
    held = (tensor for layer in cache.layers for tensor in _tensors(vars(layer)))
    return _Saved(cache, lengths, sum(tensor.nbytes for tensor in held))


def _restore(chain: Sequence[_Saved]) -> Any:
    cache = fork(chain[-1].cache)
    pieces = zip(*(_growing(saved.cache) for saved in chain), strict=True)
    for layer, length, parts in zip(_growing(cache), chain[-1].lengths, pieces, strict=True):
        layer.keys = torch.cat([part.keys for part in parts], dim=-2)[..., -length:, :]
        layer.values = torch.cat([part.values for part in parts], dim=-2)[..., -length:, :]
    return cache


def _tensors(values: dict[Any, Any]) -> Iterator[torch.Tensor]:
    for value in values.values():
        if isinstance(value, dict):
            yield from _tensors(value)
        elif isinstance(value, torch.Tensor):
            yield value
