"""Image features of the SmolVLM family (Idefics3), computed once for each image."""

import json
import math
from pathlib import Path
from typing import Any

import diskcache
import numpy as np
import torch
from PIL import Image

from agents.backends.base import ImagePart
from agents.backends.local.batching import Batcher
from agents.backends.local.files import ModelFiles
from agents.backends.local.loading import loading
from agents.backends.local.lru import TensorLRU
from agents.backends.local.prepack import PrepackedLinear, can_prepack, prepack

FAMILY = ("idefics3", "smolvlm")
_MEMORY_BYTES = 256 * 2**20
_DISK_BYTES = 2 * 2**30
_DISK_FORMAT = 1


class ImageEncoder:
    """`identity` names the vision weights; it keeps models apart in a shared `disk` folder."""

    def __init__(
        self, model: Any, folder: Path, identity: str, disk: Path | None = None, batch: int = 1
    ) -> None:
        self._model = model
        vision = model.config.vision_config
        self._native: int = vision.image_size
        self._cell: int = vision.patch_size * model.config.scale_factor
        settings = _image_settings(folder)
        self._mean = torch.tensor(settings.get("image_mean", 0.5))
        self._std = torch.tensor(settings.get("image_std", 0.5))
        self._identity = f"{_DISK_FORMAT}/{identity}/{model.dtype}/{model.device.type}"
        self._memory = TensorLRU(_MEMORY_BYTES)
        self._disk = None if disk is None else diskcache.Cache(str(disk), size_limit=_DISK_BYTES)
        self._encode = Batcher(self._encode_batch, batch)

    def token_count(self, image: ImagePart) -> int:
        return (self._side(image) // self._cell) ** 2

    def pixel_values(self, image: ImagePart) -> torch.Tensor:
        """A normalised square, channels first. The model was trained on stretched squares."""
        side = self._side(image)
        square = Image.fromarray(image.pixels).convert("RGB")
        pixels = torch.from_numpy(np.array(square.resize((side, side), Image.Resampling.LANCZOS)))
        values = ((pixels / 255 - self._mean) / self._std).permute(2, 0, 1).contiguous()
        return values.to(self._model.device, self._model.dtype)

    def features(self, image: ImagePart) -> torch.Tensor:
        """One embedding for each of the image's tokens."""
        known = self._memory.get(image.digest)
        return self._encode(image) if known is None else known

    def close(self) -> None:
        if self._disk is not None:
            self._disk.close()

    def _side(self, image: ImagePart) -> int:
        cells = math.ceil(max(image.pixels.shape[:2]) / self._cell)
        return min(self._native, cells * self._cell)

    @torch.no_grad()  # Not inference mode: fine-tuning feeds these features to autograd.
    def _encode_batch(self, images: list[ImagePart]) -> list[torch.Tensor]:
        found = {image.digest: self._stored(image) for image in images}
        new = {image.digest: image for image in images if found[image.digest] is None}
        core = self._model.model
        for side in {self._side(image) for image in new.values()}:
            group = [image for image in new.values() if self._side(image) == side]
            pixels = torch.stack([self.pixel_values(image) for image in group])
            encoded = core.connector(core.vision_model(pixel_values=pixels).last_hidden_state)
            for image, features in zip(group, encoded, strict=True):
                found[image.digest] = features.clone()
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
        shape = (self.token_count(image), self._model.config.text_config.hidden_size)
        if len(raw) != math.prod(shape) * self._model.dtype.itemsize:
            return None
        features = torch.frombuffer(bytearray(raw), dtype=self._model.dtype)
        return features.view(shape).to(self._model.device)


def prepack_vision(model: Any) -> None:
    """Encode as the tuned path does, to the bit, so that the two share stored features."""
    # Without AVX-512, torch's own layers read an image's many tokens faster than oneDNN's.
    pays = torch.backends.cpu.get_cpu_capability() == "AVX512"
    if pays and model.config.model_type in FAMILY and can_prepack(model):
        prepack(model.model.vision_model)
        prepack(model.model.connector)


def image_encoder(
    model: Any, files: ModelFiles, identity: str, disk: Path | None, batch: int = 1
) -> ImageEncoder | None:
    """None for a model whose own processor and forward pass must see the pixels."""
    if model.config.model_type not in FAMILY:
        return None
    if any(isinstance(layer, PrepackedLinear) for layer in model.model.vision_model.modules()):
        identity += "+prepacked"  # It rounds differently.
    with loading(f"the image encoder of {files.name!r}"):
        return ImageEncoder(model, files.folder, identity, disk, batch)


def _image_settings(folder: Path) -> dict[str, Any]:
    if (folder / "preprocessor_config.json").is_file():
        return json.loads((folder / "preprocessor_config.json").read_bytes())
    return json.loads((folder / "processor_config.json").read_bytes())["image_processor"]
