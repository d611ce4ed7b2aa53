"""Image features, computed once for each image and kept in memory and on disk."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import diskcache
import torch

from agents.backends.base import ImagePart
from agents.backends.local.batching import Batcher
from agents.backends.local.lru import TensorLRU

_MEMORY_BYTES = 256 * 2**20
_DISK_BYTES = 2 * 2**30
_DISK_FORMAT = 1


@dataclass(frozen=True)
class Layout:
    """How an image of some size stands in a request."""

    text: str
    """What takes the place of the template's placeholder."""
    tokens: int
    """How many of that text's tokens get features."""
    pixels: int
    """How many pixels the encoder sees."""
    grid: torch.Tensor | None = None
    """Its frames, rows and columns, for a model that gives tokens positions in the image."""


class ImageEncoder(ABC):
    """`identity` names the vision weights; it keeps models apart in a shared `disk` folder."""

    placeholder: str

    def __init__(self, model: Any, identity: str, disk: Path | None, batch: int) -> None:
        self._model = model
        levels = 1 + len(
            getattr(model.config.vision_config, "deepstack_visual_indexes", None) or ()
        )
        self._width: int = levels * model.config.text_config.hidden_size
        self._identity = f"{_DISK_FORMAT}/{identity}/{model.dtype}/{model.device.type}"
        self._memory: TensorLRU[torch.Tensor] = TensorLRU(_MEMORY_BYTES)
        self._disk = None if disk is None else diskcache.Cache(str(disk), size_limit=_DISK_BYTES)
        self._encode = Batcher(self._encode_batch, batch)

    @abstractmethod
    def layout(self, image: ImagePart) -> Layout: ...

    @abstractmethod
    def _compute(self, images: list[ImagePart]) -> Iterator[tuple[ImagePart, torch.Tensor]]: ...

    def features(self, image: ImagePart) -> torch.Tensor:
        """A row for each of the image's tokens: its embedding, then any that later layers add."""
        known = self._memory.get(image.digest)
        return self._encode(image) if known is None else known

    def close(self) -> None:
        if self._disk is not None:
            self._disk.close()

    @torch.no_grad()  # Not inference mode: fine-tuning feeds these features to autograd.
    def _encode_batch(self, images: list[ImagePart]) -> list[torch.Tensor]:
        found = {image.digest: self._stored(image) for image in images}
        new = {image.digest: image for image in images if found[image.digest] is None}
        for image, features in self._compute(list(new.values())):
            found[image.digest] = features
            if self._disk is not None:
                raw = features.cpu().view(torch.uint8).numpy().tobytes()
                self._disk.set(f"{self._identity}/{image.digest}", raw, retry=True)
        for digest, features in found.items():
            self._memory.put(digest, features)
        return [found[image.digest] for image in images]

    def _stored(self, image: ImagePart) -> torch.Tensor | None:
        known = self._memory.get(image.digest)
        if known is not None or self._disk is None:
            return known
        raw = self._disk.get(f"{self._identity}/{image.digest}", b"", retry=True)
        shape = (self.layout(image).tokens, self._width)
        if len(raw) != math.prod(shape) * self._model.dtype.itemsize:
            return None
        features = torch.frombuffer(bytearray(raw), dtype=self._model.dtype)
        return features.view(shape).to(input_device(self._model))


def input_device(model: Any) -> torch.device:
    """Weights that a `device_map` offloads have no device until they are needed."""
    return torch.device("cpu") if model.device.type == "meta" else model.device
