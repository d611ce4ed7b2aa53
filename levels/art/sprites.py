"""SVG sources as RGBA images, recoloured from a palette."""

import io
import json
import platform
import re
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageColor

from levels.art.cache import cached
from levels.art.shelf import recall
from levels.errors import LevelError

Palette = tuple[tuple[str, str], ...]
# Left, top, width and height, in the units of a drawing.
Rect = tuple[float, float, float, float]

_VARIABLE = re.compile(r"var\(--(\w+)(?:-(light|dark|deep))?\)")
_TONES = {"light": ("#ffffff", 0.28), "dark": ("#140f22", 0.25), "deep": ("#140f22", 0.55)}


def mix(colour: str, other: str, share: float) -> str:
    """Move a colour towards another by `share`, from 0 to 1."""
    pairs = zip(ImageColor.getrgb(colour)[:3], ImageColor.getrgb(other)[:3], strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


def recolour(svg: str, palette: Palette) -> str:
    """Fill in each `var(--name)`, and its `-light`, `-dark` and `-deep` tones."""
    colours = dict(palette)

    def fill(match: re.Match[str]) -> str:
        name, tone = match.groups()
        if name not in colours:
            raise LevelError(f"a drawing uses the colour {name!r}, which its palette lacks")
        return mix(colours[name], *_TONES[tone]) if tone else colours[name]

    return _VARIABLE.sub(fill, svg)


@lru_cache(maxsize=256)
def source(name: str) -> tuple[Rect, str]:
    """The view box and markup of `file.svg`, or of one symbol in it: `file.svg#id`.

    A relative path starts in this package. A symbol comes with its file's `<defs>`.
    """
    path, _, symbol = name.partition("#")
    try:
        data = (Path(__file__).parent / path).read_bytes()
        text = data.decode(json.detect_encoding(data))
    except (OSError, UnicodeError) as error:
        raise LevelError(f"cannot read the drawing {name!r}: {error}") from error
    pattern = rf"""<symbol([^>]*\sid=["']{re.escape(symbol)}["'][^>]*)>(.*?)</symbol>"""
    found = re.search(pattern if symbol else r"<svg([^>]*)>(.*)</svg>", text, re.DOTALL)
    box = found and re.search(r"""viewBox=["']([^"']+)""", found[1])
    if not found or not box:
        raise LevelError(f"the drawing {name!r} is missing, or has no viewBox")
    left, top, width, height = map(float, box[1].replace(",", " ").split())
    shared = re.findall(r"<defs>.*?</defs>", text, re.DOTALL) if symbol else []
    # The outer element's attributes, such as a stroke, hold for all that is in it.
    return (left, top, width, height), f"{''.join(shared)}<g{found[1]}>{found[2]}</g>"


def rasterise(markup: str, view: Rect, width: int, height: int, keep: bool = False) -> Image.Image:
    """Draw the `view` part of some SVG elements, centred. It takes milliseconds, so cache it.

    `keep` saves the drawing on disk for other processes. It is for what every room is made of.
    """
    import resvg_py

    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="{" ".join(map(str, view))}">{markup}</svg>'
    )

    def draw() -> bytes:
        try:
            return bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True))
        except ValueError as error:
            raise LevelError(f"a drawing is not valid SVG: {error}") from error

    # An embedded picture may be a file, which can change while the markup does not.
    keep = keep and not re.search(r"<(\w+:)?(image|feImage)\b", markup)
    png = recall(f"{_rasteriser()} {svg}", draw) if keep else draw()
    return Image.open(io.BytesIO(png)).convert("RGBA")


@cache
def _rasteriser() -> str:
    """What else decides the pixels. Machines of two kinds may share a home folder."""
    from importlib.metadata import version

    return f"{version('resvg-py')} {platform.machine()}"


@cached
def sprite(name: str, width: int, height: int, palette: Palette = ()) -> Image.Image:
    """A drawing (see `source`) centred in `width` x `height`. Shared: do not change it."""
    view, markup = source(name)
    return rasterise(recolour(markup, palette), view, max(1, width), max(1, height))
