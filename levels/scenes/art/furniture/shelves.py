"""Shelves that hang on a wall. Each is 0.29 deep, with its back at z = -0.145."""

from collections.abc import Callable
from random import Random

from levels.scenes.art.furniture.carving import stone
from levels.scenes.art.furniture.joinery import boards, clear, side, slab, woods
from levels.scenes.art.furniture.steel import WHITE
from levels.scenes.art.paints import DARK_WOOD, IRON, PAINTED, STEEL, WOOD
from levels.scenes.art.things.materials import toned
from levels.scenes.art.things.parts import bend, bent, forward, mirrored
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, ring


def _hung(rng: Random, bracket: Mesh, board: Callable[[float], Mesh]) -> Mesh:
    """A board, whose upper face is at y = 0, on two brackets."""
    width = rng.uniform(*rng.choice(((0.62, 0.8), (0.92, 1.1), (1.26, 1.3), (1.26, 1.3))))
    shelf = join(board(width), mirrored(bracket.at(width / 2 - 0.12)), clear("top", width, 0.29, 0))
    return shelf.at(y=-shelf.bounds[0][1])


def _plank(paint: Paint, thick: float) -> Callable[[float], Mesh]:
    return lambda width: box(width, thick, 0.29, paint, 0.008).at(y=-thick)


def wall_shelf(rng: Random) -> Mesh:
    (frame, top), drop = woods(rng), rng.uniform(0.17, 0.23)
    ogee = bend((0.11, -0.04), (0.1, -drop * 0.8), (-0.1, -drop * 0.35), (-0.115, -drop), steps=7)
    bracket = side([(-0.145, -0.04), *ogee, (-0.145, -drop)], 0.04, frame)
    return _hung(rng, bracket, lambda width: slab(width, 0.29, 0, top))


def iron_shelf(rng: Random) -> Mesh:
    drop = rng.uniform(0.2, 0.24)
    angle = side(
        [
            (-0.145, -drop),
            (-0.135, -drop),
            (-0.135, -0.05),
            (0.12, -0.05),
            (0.12, -0.04),
            (-0.145, -0.04),
        ],
        0.03,
        IRON,
    )
    stay = bent(0.007, IRON, (-0.137, 0.02 - drop), (0.06, 0.02 - drop), (0.1, -0.045))
    scroll = forward(ring(0.05, 0.005, IRON, 12)).at(-0.082, -0.103)
    return _hung(
        rng,
        join(angle, join(stay, scroll).turned(-90)),
        _plank(rng.choice((WOOD, DARK_WOOD)), 0.04),
    )


def steel_shelf(rng: Random) -> Mesh:
    drop = rng.uniform(0.14, 0.2)
    bracket = side(
        [(-0.14, -0.03), (0.12, -0.03), (0.12, -0.045), (-0.14, 0.03 - drop)], 0.012, STEEL
    )
    rail = box(0.03, drop - 0.03, 0.014, STEEL).at(0, -drop, -0.138)
    return _hung(rng, join(bracket, rail), _plank(rng.choice((WHITE, PAINTED)), 0.03))


def stone_ledge(rng: Random) -> Mesh:
    paint, drop = stone(rng), rng.uniform(0.22, 0.28)
    lobes = [
        *bend((0.1, -0.07), (0.1, -0.15), (0, -0.15), steps=3),
        *bend((-0.02, -0.15), (-0.02, -drop), (-0.145, -drop), steps=3),
    ]
    return _hung(
        rng,
        side([(-0.145, -0.07), *lobes], 0.11, toned(paint, 0.8)),
        lambda width: slab(width, 0.29, 0, paint, 0.07),
    )


def plank_shelf(rng: Random) -> Mesh:
    drop = rng.uniform(0.22, 0.28)
    strut = side(
        [(-0.12, 0.02 - drop), (0.1, -0.05), (0.045, -0.05), (-0.12, 0.07 - drop)], 0.035, DARK_WOOD
    )
    cleat = box(0.055, drop - 0.05, 0.03, DARK_WOOD, 0.005).at(0, -drop, -0.13)
    return _hung(rng, join(strut, cleat), lambda width: boards(rng, width, 0.29, 0, WOOD))
