"""The slow part of drawing, done once and cached: backdrops, furniture and close-up plates."""

import zlib
from itertools import pairwise
from typing import Literal

from PIL import Image, ImageFilter

from levels.art.cache import cached
from levels.art.content import Fastener
from levels.art.furniture import Furniture
from levels.art.sprites import Rect, rasterise, recolour, source
from levels.art.themes import Theme

# How a piece looks: as drawn (a container stands open), or shut with a fastener.
State = Literal["open"] | Fastener

SCENE = 512
# Room for the shadow on each side of a piece, in its own units.
MARGIN = 10
# Puts a piece's clue area at CLUE_AREA.
_CLOSE_UP: Rect = (-20, -30, 160, 160)
_DOOR_CLOSE_UP: Rect = (-122, -128, 244, 244)
_FLOOR_LINE = 318
_HORIZON = 85
_BLURS = 4
_SHADOW = "#140f22"


def outlined(markup: str) -> str:
    return f'<g stroke="#1a1226" stroke-opacity=".5" stroke-width=".7">{markup}</g>'


def paints() -> str:
    return source("svg/paints.svg")[1]


def _draw(theme: Theme, markup: str, view: Rect, width: int, height: int) -> Image.Image:
    markup = markup.replace("url(#wallpaper)", f"url(#{theme.wallpaper})")
    return rasterise(recolour(paints() + markup, theme.palette), view, width, height, keep=True)


def _floor(flooring: str) -> str:
    """Boards or tiles that run towards the vanishing point."""
    width = {"planks": 26, "turf": 1400}.get(flooring, 55)
    depth = SCENE - _HORIZON
    rows = [_HORIZON + (_FLOOR_LINE - _HORIZON) / (1 - 0.072 * row) for row in range(8)]
    cells = []
    for row, (far, near) in enumerate(pairwise(rows)):
        for column in range(-12, 12):
            corners = " ".join(
                f"{SCENE / 2 + side * width * 1.6 * (y - _HORIZON) / depth:.1f},{y:.1f}"
                for side, y in (
                    (column, far),
                    (column + 1, far),
                    (column + 1, near),
                    (column, near),
                )
            )
            tone = {
                "planks": (column * 7 + (row + column) // 3 * 3) % 5 * 0.07,
                "tiles": (column * 3 + row * 5) % 4 * 0.04,
                "checker": (row + column) % 2 * 0.7,
                "turf": row % 2 * 0.2,
            }[flooring]
            seam = {"planks": 0.2, "tiles": 0.4}.get(flooring, 0)
            cells.append(
                f'<polygon points="{corners}" fill-opacity="{tone:.2f}" stroke-opacity="{seam}"/>'
            )
    return (
        f'<clipPath id="ground"><path d="M36 {_FLOOR_LINE}h440l36 34v160H0V352z"/></clipPath>'
        '<g clip-path="url(#ground)" fill="var(--floor-deep)" stroke="var(--floor-deep)">'
        f'<rect width="{SCENE}" height="{SCENE}" fill="var(--floor)"/>{"".join(cells)}</g>'
    )


@cached
def backdrop(theme: Theme, size: int) -> Image.Image:
    """The empty room, lit."""
    layers = [source("svg/room.svg#walls")[1], _floor(theme.flooring)]
    layers += [source(f"svg/room.svg#{name}")[1] for name in (theme.centrepiece, "light") if name]
    return _draw(theme, "".join(layers), (0, 0, SCENE, SCENE), size, size).convert("RGB")


def _body(piece: Furniture, state: State, stand_in: bool = False) -> str:
    (left, top, width, height), markup = source(piece.drawing)
    if state != "open":
        place = "translate(20 2) scale(.95)" if piece.mount == "door" else "translate(88 46)"
        fastener = source(f"svg/locks.svg#{state}")[1]
        markup = f'{source(piece.drawing + "-shut")[1]}<g transform="{place}">{fastener}</g>'
    elif stand_in and piece.mount not in (None, "door"):
        kind = "face" if piece.mount == "face" else "stand"
        blur = zlib.crc32(piece.label.encode()) % _BLURS
        markup += source(f"svg/decor.svg#blur-{kind}-{blur}")[1]
    if piece.hangs:
        return outlined(markup)
    return (
        f'<ellipse cx="{left + width / 2}" cy="{top + height - 2}" ry="{MARGIN - 2}" opacity=".8" '
        f'rx="{width / 2 + (MARGIN / 2 if piece.mount else -MARGIN)}" fill="url(#shade)"/>'
    ) + outlined(markup)


def _shadowed(image: Image.Image, scale: float) -> Image.Image:
    """Add a soft shadow. An SVG filter would take five times as long as the whole drawing."""
    cast = Image.new("L", image.size)
    cast.paste(107, (round(2 * scale), round(3 * scale)), image.getchannel("A"))
    shadow = Image.new("RGBA", image.size, _SHADOW)
    shadow.putalpha(cast.filter(ImageFilter.GaussianBlur(2.2 * scale)))
    return Image.alpha_composite(shadow, image)


@cached
def miniature(theme: Theme, piece: Furniture, state: State, scale: float) -> Image.Image:
    """A piece as the main scene shows it, with a blur in place of whatever it carries."""
    left, top, width, height = source(piece.drawing)[0]
    view = (left - MARGIN, top - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN)
    pixels = (max(1, round(side * scale)) for side in view[2:])
    return _shadowed(_draw(theme, _body(piece, state, stand_in=True), view, *pixels), scale)


@cached
def _wall(theme: Theme, view: Rect, size: int) -> Image.Image:
    area = 'x="{}" y="{}" width="{}" height="{}"'.format(*view)
    markup = f'<rect {area} fill="var(--wall)"/><rect {area} fill="url(#wallpaper)"/>'
    return _draw(theme, markup, view, size, size).convert("RGB")


@cached
def _vignette(size: int) -> Image.Image:
    falloff = Image.radial_gradient("L").point(lambda distance: max(0, distance - 130) * 0.85)
    return falloff.resize((size, size), Image.Resampling.BILINEAR)


@cached
def plate(theme: Theme, piece: Furniture, state: State, size: int) -> Image.Image:
    """A close-up of a piece against the wall, with its clue area empty."""
    view = _, top, side, _ = _DOOR_CLOSE_UP if piece.mount == "door" else _CLOSE_UP
    scale = size / side
    image = _wall(theme, view, size).copy()
    if not piece.hangs:
        _, piece_top, _, height = source(piece.drawing)[0]
        floor = piece_top + height - (2 if piece.mount == "door" else 22)
        for rise, role in ((93, "panel-light"), (88, "panel"), (9, "panel-deep"), (0, "floor")):
            band = (0, min(size, round((floor - rise - top) * scale)), size, size)
            image.paste(recolour(f"var(--{role})", theme.palette), band)
    image.paste(_SHADOW, mask=_vignette(size))
    body = _shadowed(_draw(theme, _body(piece, state), view, size, size), scale)
    image.paste(body, mask=body)
    return image
