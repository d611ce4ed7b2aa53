"""The pictures of a report: each stored once, and no more of them than fit.

They are lossy WebP of up to 768 px, or 384 px if a run saw over 2,000 views. At the limit, the last
episodes of each run go without.
"""

import base64
import hashlib
import io

from levels.picture import Picture, render

_ICON_SIZE = 96


class Album:
    def __init__(self, megabytes: float, largest: int) -> None:
        self.pictures: list[str] = []
        """WebP files, in base 64."""
        self._places: dict[bytes, int] = {}
        self._room, self._largest = megabytes * 1e6, largest

    def add(self, picture: Picture, size: int) -> int | None:
        """The picture's number, or None once the album is full."""
        size = min(size, self._largest)
        key = hashlib.sha256(f"{size} {picture.identity()}".encode()).digest()
        if key not in self._places:
            if self._room <= 0:
                return None
            file = io.BytesIO()
            render(picture, size).save(file, "WEBP", quality=70, method=2)
            self._places[key] = len(self.pictures)
            self.pictures.append(base64.b64encode(file.getvalue()).decode())
            self._room -= len(self.pictures[-1])
        return self._places[key]

    def add_icon(self, picture: Picture | None) -> int | None:
        return None if picture is None else self.add(picture, _ICON_SIZE)
