"""A vision model's own processor, with the user's arguments, and tiling only if asked."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from agents.backends.base import ImagePart
from agents.backends.local.families import SMOLVLM, always_tiles
from agents.backends.local.files import ModelFiles
from agents.backends.local.loading import loading
from agents.backends.local.options import TILING_SWITCHES, Options

_PIXEL_LIMITS = {"min_pixels": "shortest_edge", "max_pixels": "longest_edge"}


class Processor:
    def __init__(self, files: ModelFiles, options: Options) -> None:
        from transformers import AutoProcessor

        self._stock = AutoProcessor.from_pretrained(files.folder, trust_remote_code=False)
        self._lock = threading.Lock()
        self.placeholder: str = getattr(self._stock, "image_token", "")
        """What the chat template writes for an image."""
        images = self._stock.image_processor
        known = images.valid_kwargs.__annotations__
        if unknown := options.processor.keys() - known.keys():
            raise ValueError(f"it takes no {min(unknown)}, only {', '.join(sorted(known))}")
        # In each call, since a processor's own defaults override its image processor's settings.
        switches = {name: options.tiles for name in TILING_SWITCHES if name in known}
        tiles_lone_images = files.config["model_type"] == "llava_onevision"
        if options.tiles and not (switches or tiles_lone_images or always_tiles(files.config)):
            raise ValueError("it has no tiling to switch on")
        self._in_company = tiles_lone_images and not options.tiles
        self._arguments: dict[str, Any] = switches | options.processor
        for name, edge in _PIXEL_LIMITS.items():
            if name in self._arguments and hasattr(images, "merge_size"):  # Qwen's newer names.
                size = dict(self._arguments.get("size", images.size))
                self._arguments["size"] = size | {edge: self._arguments.pop(name)}
        self._frames: int = getattr(images, "temporal_patch_size", 1)
        self.identity = repr((type(images).__name__, self._in_company, self._arguments))
        if self.placeholder:  # A bad value shows now, before the weights are loaded.
            self.one(ImagePart(np.zeros((64, 64, 3), np.uint8)))

    def whole(self, text: str, images: Sequence[ImagePart], **more: Any) -> dict[str, Any]:
        pictures = [Image.fromarray(image.pixels).convert("RGB") for image in images]
        with self._lock:
            made = self._stock(
                text=[text],
                images=[pictures],
                add_special_tokens=False,
                return_tensors="pt",
                **self._arguments,
                **more,
            )
        return {name: value for name, value in made.items() if name != "attention_mask"}

    def one(self, image: ImagePart) -> tuple[str, dict[str, Any]]:
        """The text that takes the placeholder's place, and what the image encoder needs."""
        # LLaVA-OneVision has no switch: it tiles an image unless another comes with it.
        count = 2 if self._in_company else 1
        made = self.whole(
            self.placeholder * count, [image] * count, return_text_replacement_offsets=True
        )
        if self._in_company:
            made |= {name: made[name][:1] for name in ("pixel_values", "image_sizes")}
        return made.pop("text_replacement_offsets")[0][0]["replacement"], made

    def pixels_seen(self, made: dict[str, Any]) -> int:
        return made["pixel_values"].numel() // (3 * self._frames)


def load_processor(files: ModelFiles, options: Options) -> Processor | None:
    """None for a text-only model, and for SmolVLM with no arguments, whose pixels we prepare."""
    ours = files.config["model_type"] in SMOLVLM and not (options.processor or options.tiling)
    if ours or not files.sees_images:
        return None
    with loading(f"the processor of {files.name!r}"):
        return Processor(files, options)
