"""Textures that tile over walls, floors and ceilings. They are near grey, for a role to colour."""

from itertools import product

import numpy as np
from PIL import Image

from levels.scenes.art.decor.canvas import Canvas
from levels.scenes.art.decor.relief import polar
from levels.scenes.art.paints import grey, noise
from levels.scenes.mesh import Floats
from levels.scenes.textures import Texture

_SIZE = 512
_GROUND, _MOTIF = "#d6d6d6", "#fffbe6"
# The right half of a damask flower: each leaf's stem, tip and bend.
_DAMASK = (
    (0.04, 0.0, -0.25, 0.0),
    (0.05, 0.11, -0.15, 0.2),
    (0.07, 0.19, -0.02, 0.25),
    (0.09, 0.15, 0.13, 0.25),
    (0.1, 0.07, 0.2, 0.2),
    (0.1, 0.0, 0.26, 0.0),
)


def _damask() -> Image.Image:
    paper = Canvas(_GROUND)
    for x, y in ((0.5, 0.5), *product((0, 1), repeat=2)):
        for (stem, across, down, bend), side in product(_DAMASK, (1, -1)):
            tip = x + side * across * 1.15, y + down * 1.3
            paper.leaf((x + side * across * 0.1, y + stem), tip, 0.13, "#f4f1e2", side * bend)
        paper.blob(x, y + 0.07, 0.034, _GROUND)
        paper.blob(x, y + 0.07, 0.022, _MOTIF)
    for x, y in ((0.5, 0), (0.5, 1), (0, 0.5), (1, 0.5)):
        _flower(paper, x, y, 0.06, "#bfbfbf")
    return paper.image(0.03)


def _stripes() -> Image.Image:
    paper = Canvas(_GROUND)
    for x in (0.25, 0.75):
        paper.block(x - 0.11, 0, x + 0.11, 1, "#eeece2")
        for side in (-0.14, 0.14):
            paper.line([(x + side, 0), (x + side, 1)], _MOTIF, 0.012)
        for step in range(7):
            _flower(paper, x, step / 6, 0.05, "#cfcfcf")
    return paper.image(0.03)


def _trellis() -> Image.Image:
    paper = Canvas(_GROUND)
    for x, side in product((0, 0.5, 1), (1, -1)):
        vine = [(x + side * (0.125 + polar(0.115, n * 10)[0]), n / 72) for n in range(73)]
        paper.line(vine, "#f2efe0", 0.012)
    for column, row in product(range(5), repeat=2):
        if (column + row) % 2 == 0:
            _flower(paper, column / 4, row / 4, 0.085, "#f4f1e2")
    return paper.image(0.03)


def _flower(paper: Canvas, x: float, y: float, radius: float, colour: str) -> None:
    for petal in range(8):
        across, down = polar(radius * (0.6 if petal % 2 else 1), 45 * petal)
        paper.leaf((x, y), (x + across, y + down), 0.2, colour)


def _boards(across: Floats, along: Floats, number: Floats, streaks: Floats) -> Image.Image:
    """From each texel's distances in texels to its board's edge and end, and the board's number."""
    tones = np.random.RandomState(3).uniform(-1, 1, (97, 2))[number.astype(int) % 97]
    joint = np.clip(np.minimum(across, along) / 2.2, 0, 1)
    value = (0.88 + 0.08 * tones[..., 0] + streaks) * (0.45 + 0.55 * joint)
    return grey(value[..., None] * (1 - (0.025 + 0.025 * tones[..., 1:]) * (0, 0.6, 1.6)))


def _streaks() -> Floats:
    return 0.035 * noise(21, 10, 230, _SIZE) + 0.035 * noise(22, 5, 70, _SIZE)


def _edge(position: Floats, period: float) -> Floats:
    return period / 2 - np.abs(position % period - period / 2)


def _parquet() -> Image.Image:
    y, x = np.indices((_SIZE, _SIZE)) + 0.5
    strip, slant = x // 128, y + _edge(x, 256)
    rows = slant.astype(int) % _SIZE
    streaks = _streaks()[rows, x.astype(int)] + 0.035 * (strip % 2) - 0.02
    return _boards(_edge(slant, 64) * 0.7, _edge(x, 128), rows // 64 + strip * 8, streaks)


def _planks() -> Image.Image:
    y, x = np.indices((_SIZE, _SIZE)) + 0.5
    row = y // 64
    along = (x + row * 197) % _SIZE
    nails = np.hypot(_edge(along, _SIZE) - 9, _edge(y, 64) - 16)
    streaks = _streaks()[y.astype(int), along.astype(int)] - 0.4 * np.clip(2.6 - nails, 0, 1)
    return _boards(_edge(y, 64), _edge(along, _SIZE) * 1.4, row, streaks)


def _tiles() -> Image.Image:
    y, x = np.indices((_SIZE, _SIZE)) + 0.5
    x = (x + y // 64 % 2 * 64) % _SIZE
    tone = np.random.RandomState(4).uniform(0.93, 0.99, (8, 4))[
        y.astype(int) // 64, x.astype(int) // 128
    ]
    height = np.clip(np.minimum(_edge(y, 64), _edge(x, 128)) - 1.5, 0, 5) / 5
    return grey(np.where(height > 0, tone + 0.35 * _lit(height), 0.72))


def _chequer() -> Image.Image:
    y, x = np.indices((256, 256)) + 0.5
    value = np.where((x // 128 + y // 128) % 2, 0.96, 0.55) + 0.02 * noise(23, 60)
    joint = np.minimum(_edge(x, 128), _edge(y, 128)) < 1
    return grey(np.where(joint, 0.5, value + 0.02 * noise(24, 7)))


def _stones(rows: int, fewest: int) -> Image.Image:
    """Courses of blocks of uneven length, with chipped edges."""
    rng = np.random.RandomState(rows)
    y, x = np.indices((_SIZE, _SIZE)) + 0.5
    y = (y + 2 * noise(25, 14, size=_SIZE) + 0.8 * noise(26, 60, size=_SIZE)) % _SIZE
    x = x + 2.5 * noise(27, 14, size=_SIZE) + 0.8 * noise(28, 60, size=_SIZE)
    ends, tones = np.zeros_like(x), np.zeros((*x.shape, 2))
    for row in range(rows):
        inside = y * rows // _SIZE == row
        cuts = np.cumsum([0, *rng.uniform(0.65, 1.35, fewest + row % 2)])
        cuts *= _SIZE / cuts[-1]
        along = (x[inside] + row * 211) % _SIZE
        block = np.searchsorted(cuts[1:-1], along)
        ends[inside] = np.minimum(along - cuts[block], cuts[block + 1] - along)
        tones[inside] = rng.uniform(-1, 1, (len(cuts), 2))[block]
    corner = np.hypot(np.maximum(12 - ends, 0), np.maximum(12 - _edge(y, _SIZE / rows), 0))
    height = np.sqrt(np.clip((10 - corner) / 8, 0, 1))
    rough = sum(noise(30 + n, 7 * 3**n, size=_SIZE) / 2.2**n for n in range(4))
    pits = np.clip(noise(40, 70, size=_SIZE) + 0.4 * noise(41, 6, size=_SIZE) - 0.8, 0, 0.3)
    relief = height + 0.55 * rough - 1.2 * pits
    face = 0.8 + 0.11 * tones[..., 0] + 0.4 * (_lit(relief) - 0.1 * pits) + 0.05 * rough
    value = 0.44 + (face - 0.44) * np.minimum(height * 1.6, 1)
    return grey(value[..., None] * (1 + tones[..., 1:] * (0.03, 0, -0.04)))


def _peeled() -> Image.Image:
    """A log without its bark: streaks, cracks and knots."""
    y, x = np.indices((_SIZE, _SIZE)) + 0.5
    value = 0.9 + _streaks() + 0.06 * noise(35, 3, 24, _SIZE)
    value -= 1.2 * np.maximum(noise(36, 5, 200, _SIZE) - 0.72, 0)
    for left, top in np.random.RandomState(5).uniform(30, _SIZE - 30, (9, 2)):
        apart = np.hypot((x - left) / 13, (y - top) / 8)
        value -= np.clip(1.6 - apart, 0, 1) * (0.22 + 0.07 * np.sin(apart * 9))
    return grey(value)


def _rough() -> Image.Image:
    bumps = noise(37, 5) + noise(38, 18) / 2 + noise(39, 64) / 4
    return grey(0.88 + 0.04 * bumps + 0.1 * _lit(bumps))


def _twist() -> Image.Image:
    return grey(0.62 + 0.38 * np.sqrt(_edge(np.indices((64, 64)).sum(0), 32) / 16))


def _gingham() -> Image.Image:
    return grey(1 - 0.24 * (np.indices((64, 64)) // 32).sum(0))


def _hazard() -> Image.Image:
    tape = Canvas("#ecbc2c", size=128)
    for x in (0, 1):
        tape.shape([(x, 0), (x + 0.5, 0), (x - 0.5, 1), (x - 1, 1)], "#2e2e32")
    return tape.image(0.05)


def _lit(height: Floats) -> Floats:
    """How much a relief faces a light from above and to the left."""
    return 1.4 * height - np.roll(height, 1, 0) - 0.4 * np.roll(height, 1, 1)


WALLPAPERS = tuple(Texture(draw, metres=0.5) for draw in (_damask, _stripes, _trellis))
PARQUET = Texture(_parquet, metres=1.3)
PLANKS = Texture(_planks, metres=1.6)
TILES = Texture(_tiles, metres=0.96)
CHEQUER = Texture(_chequer, metres=0.8)
BLOCKS = Texture(_stones, (6, 3), metres=1.8)
FLAGSTONES = Texture(_stones, (4, 3), metres=2.2)
PEELED = Texture(_peeled, metres=1.5)
ROUGH = Texture(_rough, metres=0.6)
TWIST = Texture(_twist, metres=0.07)
GINGHAM = Texture(_gingham, metres=0.09)
HAZARD = Texture(_hazard, metres=0.18)
