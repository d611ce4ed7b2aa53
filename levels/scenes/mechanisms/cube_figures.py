"""Figures of cubes on numbered plinths, among their mirror images and near twins."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import product
from random import Random

import numpy as np
from PIL import Image, ImageOps

from levels.scenes.art.displays import plinths
from levels.scenes.art.paints import STEEL
from levels.scenes.ladder import Difficulty
from levels.scenes.matching import Matching, Params, Shown
from levels.scenes.mechanism import Design, Mechanism
from levels.scenes.mesh import Mesh, Paint, join, rotation
from levels.scenes.solids import cylinder, sheet
from levels.scenes.textures import Texture

Cell = tuple[int, ...]
Figure = tuple[Cell, ...]

_SPAN, _CUBE, _SAMPLE, _YAW, _TILT = 3, 0.021, 0.0128, -35, 12
# The turn and tilt that bring the front face to each side, and how light that side is painted.
_SIDES = {
    (0, 0, 1): (0, 0, 0.5),
    (1, 0, 0): (90, 0, 0.2),
    (0, 1, 0): (0, -90, 1.0),
    (0, 0, -1): (180, 0, 0.5),
    (-1, 0, 0): (270, 0, 0.2),
    (0, -1, 0): (0, 90, 0.2),
}
# The first four keep a figure upright.
TURNS = [
    np.rint(rotation(y) @ rotation(0, x, z)).astype(int)
    for x, z in ((0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, 270))
    for y in (0, 90, 180, 270)
]
# From wherever a close-up may look, this share of every cube is in sight.
_VIEWS, IN_SIGHT = ((-20, 20), (-20, 35), (-50, 20), (-50, 35), (_YAW, 28)), 0.35
_GRID = 8


def _placed(cells: Sequence[Cell]) -> Figure:
    left, low, back = map(min, zip(*cells, strict=True))
    return tuple(sorted((x - left, y - low, z - back) for x, y, z in cells))


@lru_cache(maxsize=512)
def poses(figure: Figure) -> tuple[Figure, ...]:
    turned = np.array(figure) @ np.array(TURNS)
    turned -= turned.min(1, keepdims=True)
    return tuple(tuple(sorted(map(tuple, cells))) for cells in turned.tolist())


@cache
def _covers() -> dict[Cell, list[int]]:
    """For a cube at each offset and each view: the rays to another cube that it stops, as bits."""
    offsets = list(product(range(1 - _SPAN, _SPAN), repeat=3))
    grid, bits = (np.array(list(product(range(_GRID), repeat=2))) + 0.5) / _GRID - 0.5, []
    for yaw, pitch in _VIEWS:
        across, up, back = rotation(0, pitch) @ rotation(yaw)
        starts = 1.7 * (grid[:, :1] * across + grid[:, 1:] * up) - np.array(offsets)[:, None]
        enters, leaves = ((side - starts) / back for side in (-0.5, 0.5))
        hits = (leaves.min(2) - enters.max(2)).round(6) > 0
        hits &= (np.array(offsets) @ back >= 0)[:, None]
        bits.append([int.from_bytes(np.packbits(row).tobytes(), "big") for row in hits])
    return {offset: list(row) for offset, *row in zip(offsets, *bits, strict=True)}


@lru_cache(maxsize=4096)
def in_sight(figure: Figure) -> bool:
    covers = _covers()
    for x, y, z in figure:
        left = whole = covers[0, 0, 0]
        for offset in {(a - x, b - y, c - z) for a, b, c in figure} - {(0, 0, 0)}:
            left = [rays & ~cover for rays, cover in zip(left, covers[offset], strict=True)]
        if any(a.bit_count() < IN_SIGHT * b.bit_count() for a, b in zip(left, whole, strict=True)):
            return False
    return True


def _beside(cell: Cell) -> list[Cell]:
    return [(cell[0] + x, cell[1] + y, cell[2] + z) for x, y, z in _SIDES]


def _ends(figure: Figure) -> list[Cell]:
    return [cell for cell in figure if sum(each in figure for each in _beside(cell)) == 1]


@lru_cache(maxsize=2048)
def _grown(figure: Figure) -> list[Figure]:
    """With one more cube, which touches only one. A figure forks at most once, to stay slender."""
    free = [cell for each in figure for cell in _beside(each) if cell not in figure]
    ends = _ends(figure)
    tips = {cell for end in ends for cell in _beside(end)} if len(ends) > 2 else set(free)
    grown = (_placed((*figure, cell)) for cell in free if free.count(cell) == 1 and cell in tips)
    return [each for each in grown if max(map(max, each)) < _SPAN]


def _edged() -> Image.Image:
    return ImageOps.expand(Image.new("L", (56, 56), 255), 4, 70)


@cache
def _cube() -> Mesh:
    paint = Paint("#ffe2a8", Texture(_edged), gloss=0, glow=0.45)
    return join(
        sheet(1, 1, paint._replace(shade=shade)).at(z=0.5).turned(y, x=x)
        for y, x, shade in _SIDES.values()
    )


def _cubes(figure: Figure, size: float, tilt: float) -> Mesh:
    return join(_cube().at(*cell) for cell in figure).scaled(size).turned(_YAW).turned(x=tilt)


def cube_figure(rng: Random, figure: Figure) -> Mesh:
    """It leans forward on a rod, like a specimen."""
    cubes = _cubes(figure, _CUBE, _TILT).grounded().at(y=0.03)
    x, _, z = cubes.corners[cubes.corners[:, 1].argmin()].tolist()
    rod = cylinder(0.002, 0.04, STEEL, 6).at(x - 0.002, 0, z - 0.012)
    return join(cubes, rod, cylinder(0.007, 0.003, STEEL, 8).at(x - 0.002, 0, z - 0.012))


def cube_relief(rng: Random, figure: Figure, size: float) -> Mesh:
    cubes = _cubes(figure, size, 28).scaled(1, 1, 0.1).grounded()
    return cubes.at(0, -cubes.size[1] / 2, cubes.size[2] / 2)


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    size, ways = min(5 + hard.clues // 4, 8), 1 if hard.clues < 3 else 4 if hard.clues < 6 else 24
    shown: list[Figure] = []

    def fresh(options: Iterable[Figure]) -> Figure | None:
        """The first that is no sample turned, in a pose that hides no cube."""
        for figure in options:
            if set(shown).isdisjoint(poses(figure)):
                for pose in filter(in_sight, rng.sample(poses(figure), len(TURNS))):
                    return pose
        return None

    def any_figure() -> Figure:
        figure: Figure = ((0, 0, 0),)
        while len(figure) < size:
            figure = rng.choice(_grown(figure) or [((0, 0, 0),)])
        return fresh([figure]) or any_figure()

    def turned(figure: Figure) -> Params:
        others = [pose for pose in poses(figure)[:ways] if pose != figure and in_sight(pose)]
        return (rng.choice(others or [figure]),)

    def other(place: int | None) -> Params:
        if place is None:
            return turned(rng.choice(unlike))
        model = shown[place]
        moved = _grown(tuple(sorted(set(model) - {rng.choice(_ends(model))})))
        mirrored = [_placed([(-x, y, z) for x, y, z in model])] * (hard.fineness >= 2)
        options = mirrored[: rng.randrange(2)] + rng.sample(moved, len(moved))
        return (fresh(options) or rng.choice(unlike),)

    while len(shown) < len(answer):
        figure = any_figure()
        # Many figures hide a cube in all poses but one, and would need no turning in the mind.
        if ways < len(TURNS) or turned(figure) != (figure,):
            shown.append(figure)
    # So many that some stand once, or the real ones would be known by that.
    unlike = [any_figure() for _ in range(min(4 + 2 * hard.lookalikes, 48))]
    cube = round(_SAMPLE * 6 / len(answer), 4)
    pairs = [((figure, cube), turned(figure)) for figure in shown]
    display = plinths(3, 0.115, 0.13) if hard.clues < 8 else plinths(4, 0.1, 0.13)
    return _MATCHING.design(answer, hard, rng, pairs, other, display)


def _told(figure: Figure, size: float = 0) -> str:
    return " ".join("".join(map(str, cell)) for cell in figure)


_KEY = "each cube as three digits: how far right, up and forward it is"
_MATCHING = Matching(
    "figure",
    Shown(cube_relief, _SAMPLE, _told, _KEY),
    Shown(cube_figure, 0.7 * _CUBE, _told, _KEY),
    lambda sample, exhibit: sample[0] in poses(exhibit[0]),
    "Each digit is the number under the figure of cubes that is over that dial of the door's "
    "lock, which may be turned any way but not mirrored.",
)
MECHANISM = Mechanism("cube_figures", design, _MATCHING.solve, "figures of cubes")
