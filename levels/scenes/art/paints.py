"""The paints that many kinds share."""

import numpy as np
from PIL import Image

from levels.scenes.mesh import Floats, Paint
from levels.scenes.textures import Texture


def noise(seed: int, across: int, down: int | None = None, size: int = 256) -> Floats:
    """Smooth noise from -1 to 1 that tiles, with so many bumps each way."""
    # RandomState, because numpy promises never to change its streams.
    bumps = np.random.RandomState(seed).uniform(-1, 1, (down or across, across))
    for axis, count in enumerate(bumps.shape):
        before, part = np.divmod(np.arange(size) * count / size, 1)
        ease = np.expand_dims(part * part * (3 - 2 * part), 1 - axis)
        first, second = (bumps.take(before.astype(int) + n, axis, mode="wrap") for n in (0, 1))
        bumps = first * (1 - ease) + second * ease
    return bumps


def grey(values: Floats) -> Image.Image:
    """An image from brightness, 0 to 1."""
    return Image.fromarray((np.clip(values, 0, 1) * 255).astype(np.uint8))


def _grain() -> Image.Image:
    rings = np.sin(np.arange(512)[:, None] * (2 * np.pi * 14 / 512) + 5 * noise(1, 2, 6, 512))
    streaks = 0.035 * noise(2, 6, 190, 512) + 0.045 * noise(3, 2, 16, 512)
    return grey(0.93 - 0.07 * np.maximum(rings, 0) ** 3 + streaks)


def _weave() -> Image.Image:
    return grey(0.93 + 0.04 * noise(4, 128, 24) + 0.04 * noise(5, 24, 128) + 0.02 * noise(6, 5))


def _mottle() -> Image.Image:
    return grey(0.93 + 0.035 * noise(7, 4) + 0.025 * noise(8, 16) + 0.02 * noise(9, 70))


GRAIN = Texture(_grain, metres=0.6)
WEAVE = Texture(_weave, metres=0.25)
MOTTLE = Texture(_mottle, metres=0.5)

WOOD = Paint("wood", GRAIN, gloss=0.25)
DARK_WOOD = Paint("dark wood", GRAIN, gloss=0.3)
PAINTED = Paint("painted", MOTTLE, gloss=0.25)
FABRIC = Paint("fabric", WEAVE, gloss=0)
METAL = Paint("metal", gloss=0.6, metal=1)
BRASS = Paint("#d9a845", gloss=0.65, metal=1)
STEEL = Paint("#b9c0c8", gloss=0.6, metal=1)
IRON = Paint("#3a3c42", MOTTLE, gloss=0.4, metal=0.4)
PAPER = Paint("#f3ecd8", gloss=0)
TINT = Paint("tint", gloss=0.2)
GLAZE = Paint("tint", gloss=0.85)
FLAME = Paint("#ffd27a", glow=1.8)
