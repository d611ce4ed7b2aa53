"""The two image encoders: SmolVLM's at any size, and any other family's through its processor."""

import inspect
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from agents.backends.base import ImagePart
from agents.backends.local.families import SEPARABLE, SMOLVLM
from agents.backends.local.features import ImageEncoder, Layout, input_device
from agents.backends.local.files import ModelFiles
from agents.backends.local.loading import loading
from agents.backends.local.prepack import PrepackedLinear, can_prepack, prepack
from agents.backends.local.processor import Processor


class SmolEncoder(ImageEncoder):
    """Keeps a small image small, where the stock processor would enlarge it."""

    placeholder = "<image>"

    def __init__(
        self, model: Any, folder: Path, identity: str, disk: Path | None, batch: int
    ) -> None:
        super().__init__(model, identity, disk, batch)
        vision = model.config.vision_config
        self._native: int = vision.image_size
        self._cell: int = vision.patch_size * model.config.scale_factor
        settings = _image_settings(folder)
        self._mean = torch.tensor(settings.get("image_mean", 0.5))
        self._std = torch.tensor(settings.get("image_std", 0.5))

    def layout(self, image: ImagePart) -> Layout:
        side, frame = self._side(image), "<fake_token_around_image>"
        tokens = (side // self._cell) ** 2
        return Layout(f"{frame}<global-img>{self.placeholder * tokens}{frame}", tokens, side**2)

    def pixel_values(self, image: ImagePart) -> torch.Tensor:
        """A normalised square, channels first. The model was trained on stretched squares."""
        side = self._side(image)
        square = Image.fromarray(image.pixels).convert("RGB")
        pixels = torch.from_numpy(np.array(square.resize((side, side), Image.Resampling.LANCZOS)))
        values = ((pixels / 255 - self._mean) / self._std).permute(2, 0, 1).contiguous()
        return values.to(input_device(self._model), self._model.dtype)

    def _side(self, image: ImagePart) -> int:
        cells = math.ceil(max(image.pixels.shape[:2]) / self._cell)
        return min(self._native, cells * self._cell)

    def _compute(self, images: list[ImagePart]) -> Iterator[tuple[ImagePart, torch.Tensor]]:
        core = self._model.model
        for side in {self._side(image) for image in images}:
            group = [image for image in images if self._side(image) == side]
            pixels = torch.stack([self.pixel_values(image) for image in group])
            encoded = core.connector(core.vision_model(pixel_values=pixels).last_hidden_state)
            yield from zip(group, map(torch.clone, encoded), strict=True)


class StockEncoder(ImageEncoder):
    """The model's own processor and `get_image_features`, on one image at a time."""

    def __init__(self, model: Any, processor: Processor, identity: str, disk: Path | None) -> None:
        super().__init__(model, f"{identity}/{processor.identity}", disk, 1)
        self.placeholder = processor.placeholder
        self._processor = processor
        self._layouts: dict[tuple[int, ...], Layout] = {}

    def layout(self, image: ImagePart) -> Layout:
        shape = image.pixels.shape
        if shape not in self._layouts:
            text, made = self._processor.one(image)
            tokens = int((made["input_ids"] == self._model.config.image_token_id).sum())
            tokens //= int(made.get("batch_num_images", 1))
            pixels = self._processor.pixels_seen(made)
            self._layouts[shape] = Layout(text, tokens, pixels, made.get("image_grid_thw"))
        return self._layouts[shape]

    def _compute(self, images: list[ImagePart]) -> Iterator[tuple[ImagePart, torch.Tensor]]:
        encode, dtype = self._model.model.get_image_features, self._model.dtype
        for image in images:
            made = self._processor.one(image)[1]
            wanted = made.keys() & inspect.signature(encode).parameters.keys()
            output = encode(**on_model(self._model, {n: made[n] for n in wanted}), return_dict=True)
            levels = [output.pooler_output, *(output.get("deepstack_features") or ())]
            rows = [torch.cat([part.flatten(0, -2) for part in _parts(level)]) for level in levels]
            yield image, torch.cat([row.to(rows[0].device, dtype) for row in rows], dim=1)


def on_model(model: Any, made: dict[str, Any]) -> dict[str, Any]:
    """A processor's tensors, on the model's device and in its precision."""
    from transformers import BatchFeature

    return dict(BatchFeature(made).to(input_device(model), dtype=model.dtype))


def prepack_vision(model: Any) -> None:
    """Encode as the packed path does, to the bit, so that the two share stored features."""
    # Without AVX-512, torch's own layers read an image's many tokens faster than oneDNN's.
    pays = torch.backends.cpu.get_cpu_capability() == "AVX512"
    if pays and model.config.model_type in SMOLVLM and can_prepack(model):
        prepack(model.model.vision_model)
        prepack(model.model.connector)


def image_encoder(
    model: Any,
    files: ModelFiles,
    processor: Processor | None,
    identity: str,
    disk: Path | None,
    batch: int = 1,
) -> ImageEncoder | None:
    """None for a model whose own processor and forward pass must see all images together."""
    if not files.sees_images or model.config.model_type not in SEPARABLE:
        return None
    if any(isinstance(layer, PrepackedLinear) for layer in model.modules()):
        identity += "+prepacked"  # It rounds differently.
    with loading(f"the image encoder of {files.name!r}"):
        if processor is None:
            return SmolEncoder(model, files.folder, identity, disk, batch)
        return StockEncoder(model, processor, identity, disk)


def _parts(features: Any) -> Any:
    return [features] if isinstance(features, torch.Tensor) else features


def _image_settings(folder: Path) -> dict[str, Any]:
    if (folder / "preprocessor_config.json").is_file():
        return json.loads((folder / "preprocessor_config.json").read_bytes())
    return json.loads((folder / "processor_config.json").read_bytes())["image_processor"]
