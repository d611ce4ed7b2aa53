"""One store for everything that is drawn once and reused, bounded in bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import ParamSpec

from PIL import Image

P = ParamSpec("P")
_ENTRY_OVERHEAD = 1024


class ImageCache:
    """Keeps the most recently used images. They are shared, so callers must not change them."""

    def __init__(self, limit: int) -> None:
        self.limit, self.used = limit, 0
        self._images: OrderedDict[Hashable, Image.Image] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, draw: Callable[P, Image.Image]) -> Callable[P, Image.Image]:
        @wraps(draw)
        def recall(*args: P.args, **kwargs: P.kwargs) -> Image.Image:
            key = (draw, args, tuple(kwargs.items()))
            with self._lock:
                if (image := self._images.get(key)) is not None:
                    self._images.move_to_end(key)
                    return image
            image = draw(*args, **kwargs)
            with self._lock:
                if key not in self._images:
                    self._images[key] = image
                    self.used += _weight(image)
                while self.used > self.limit:
                    self.used -= _weight(self._images.popitem(last=False)[1])
            return image

        return recall


def _weight(image: Image.Image) -> int:
    # Pillow pads RGB to four bytes a pixel.
    return image.width * image.height * (1 if image.mode == "L" else 4) + _ENTRY_OVERHEAD


cached = ImageCache(256 * 2**20)
