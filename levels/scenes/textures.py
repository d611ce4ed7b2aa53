"""Textures: images named by the function that draws them, and kept with their mipmaps."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from PIL import Image

from levels.errors import LevelError

LEVELS = 8


class Texture(NamedTuple):
    """`draw(*params)` gives an image whose sides are powers of two. It multiplies the paint."""

    draw: Callable[..., Image.Image]
    params: tuple[Hashable, ...] = ()
    metres: float = 1.0
    """The side of one tile, where it repeats."""


class Mipmaps(NamedTuple):
    texels: NDArray[np.uint32]
    levels: NDArray[np.int64]
    """The start, width and height of each level."""


def _weight(image: Image.Image) -> int:
    return image.width * image.height * (1 if image.mode == "L" else 4)


# Drawing is the slow part, and a grey image takes a fifth of the memory of its mipmaps.
@cached(LRUCache(36 * 2**20, _weight), lock=Lock())
def _drawn(texture: Texture) -> Image.Image:
    return texture.draw(*texture.params)


@cached(LRUCache(8 * 2**20, getsizeof=lambda maps: maps.texels.nbytes), lock=Lock())
def mipmaps(texture: Texture) -> Mipmaps:
    image = _drawn(texture).convert("RGB")
    if any(side & (side - 1) for side in image.size):
        name = texture.draw.__name__
        raise LevelError(f"texture {name}: its sides must be powers of two, not {image.size}")
    parts, levels, start = [], [], 0
    for _ in range(LEVELS):
        parts.append(image.tobytes("raw", "RGBX"))
        levels.append((start, *image.size))
        start += image.width * image.height
        image = image.reduce(2)
    return Mipmaps(np.frombuffer(b"".join(parts), "<u4"), np.array(levels, np.int64))
