"""Users' pictures: found, checked against the limits, and decoded to plain RGB."""

import hashlib
import os
import re
import struct
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PureWindowsPath

import numpy as np
from PIL import ExifTags, Image, PngImagePlugin, UnidentifiedImageError

from levels.boxes import Box
from levels.errors import LevelError
from levels.files.text import check_size, composed
from levels.frozen import optional
from levels.picture import Picture

MAX_PIXELS = 50_000_000
# Scaling a picture takes memory in proportion to its longer side.
MAX_SIDE = 1_000_000
MAX_IMAGE_BYTES = 64 * 2**20
# Pillow knows more formats, but some of them run other programs.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
# Pillow's setting for a PNG's colour profile or comment. Its default, 1 MiB, refuses real photos.
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, MAX_IMAGE_BYTES)

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# How the formats begin in base64, and as Python prints bytes.
_EMBEDDED = re.compile(
    r"data:image/|(?<![\w/.])(?:iVBORw0KGg|\\?/9j\\?/[2-7]|R0lGOD[dl]h|UklGR|SUkqA|TU0AK|Qk[0-3]..."
    r"..AAAA)[\w+/\\]{20}|b['\"]+(?:\\x89PNG|\\xff\\xd8|GIF8|RIFF)"
)


class StoredPicture(Picture):
    """An image file. The digest ties the spec to the bytes that were there when it was loaded."""

    path: Path
    digest: str
    shows: tuple[tuple[str, Box], ...] = optional(())
    holds: tuple[tuple[str, Box], ...] = optional(())

    def draw(self, size: int) -> Image.Image:
        with _opened(self.path) as image:
            drawn = _to_rgb(_upright(image))
        # A colour profile or an orientation would be copied into whatever file is made of it.
        drawn.info.clear()
        return drawn

    def places(self) -> Mapping[str, Box]:
        return dict(self.shows)

    def targets(self) -> Mapping[str, Box]:
        return dict(self.holds)

    def identity(self) -> str:
        return f"sha256:{self.digest}{self.shows or ''}{self.holds or ''}"


def stored_picture(folder: Path, name: str) -> StoredPicture:
    """Check the file's header and hash its bytes. Pixels are decoded only when it is drawn."""
    path = _inside(folder, name)
    with _opened(path), path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return StoredPicture(path=path.resolve(), digest=digest)


def refuse_embedded(text: str) -> None:
    if _EMBEDDED.search(text):
        raise LevelError(
            "a picture is written out here, as base64 or bytes, but pictures must be files; "
            "save the picture beside this file, and give its path"
        )


def _inside(folder: Path, name: str) -> Path:
    refuse_embedded(name)
    if "://" in name or name.startswith("data:") or len(name) > 1000:
        raise LevelError(f"{name[:60]!r} is not the path of a file; save the picture in {folder}")
    written = PureWindowsPath(name)
    path = folder
    if not written.anchor:
        for part in written.parts:
            path = _as_on_disk(path, part)
    if written.anchor or not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
        raise LevelError(f"{name!r} must be a relative path that stays inside {folder}")
    return path


def _as_on_disk(folder: Path, name: str) -> Path:
    """Names written on Windows and macOS may differ from the file's in case or composition."""
    if (folder / name).exists() or not folder.is_dir():
        return folder / name
    alike = _spellings(folder, folder.stat().st_mtime_ns).get(_folded(name), [])
    return folder / (alike[0] if len(alike) == 1 else name)


@lru_cache(maxsize=8)
def _spellings(folder: Path, _changed: int) -> dict[str, list[str]]:
    """Kept, because every row of a table may look among the same thousands of files."""
    names: dict[str, list[str]] = {}
    for path in folder.iterdir():
        names.setdefault(_folded(path.name), []).append(path.name)
    return names


def _folded(name: str) -> str:
    return composed(name).casefold()


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    check_size(path, MAX_IMAGE_BYTES)
    too_large = f"{path}: the picture is over the limit of {MAX_PIXELS:,} pixels"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(path, formats=FORMATS)
        with image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            if max(image.size) > MAX_SIDE:
                raise ValueError(f"a side is over the limit of {MAX_SIDE:,} pixels")
            yield image
    except Image.DecompressionBombError as error:
        raise LevelError(too_large) from error
    except UnidentifiedImageError as error:
        raise LevelError(f"{path}: not a readable picture; use {', '.join(FORMATS)}") from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        cause = str(error)
        if "MAX_TEXT" in cause:
            cause = f"its metadata is over the limit of {MAX_IMAGE_BYTES // 2**20} MiB"
        raise LevelError(f"{path}: the picture cannot be read: {cause}") from error


def _upright(image: Image.Image) -> Image.Image:
    """`ImageOps.exif_transpose` also writes every other tag back, and fails on odd ones."""
    image.load()
    try:
        turn = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (OSError, SyntaxError, ValueError, TypeError, struct.error):
        # A browser shows a photo with a damaged EXIF block as it is stored.
        return image
    return image if turn is None else image.transpose(turn)


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        image = _to_eight_bits(image)
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, _ground(image)), image).convert(
        "RGB"
    )


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep greys to white."""
    values = np.nan_to_num(np.asarray(image, dtype=np.float32))
    tops = (65535,) if image.mode.startswith("I;16") else (1, 255, 65535)
    top = next((top for top in tops if values.max() <= top), values.max())
    grey = Image.fromarray(np.clip(values * (255 / top) + 0.5, 0, 255).astype(np.uint8))
    if (clear := image.info.get("transparency")) is not None:
        grey.putalpha(Image.fromarray(values != clear))
    return grey


def _ground(image: Image.Image) -> str:
    """White, unless all that is drawn is nearly white and would vanish on it."""
    shades = image.convert("L").histogram(mask=image.getchannel("A"))
    return "black" if any(shades) and not any(shades[:224]) else "white"
