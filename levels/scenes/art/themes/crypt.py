"""A crypt: stone blocks and flagstones, columns in the corners, and a fan vault."""

from random import Random

from levels.scenes.art.decor import cobwebs, doors, lamps, rugs, sconces, trophies, windows
from levels.scenes.art.decor.architecture import (
    band,
    ceiling,
    corners,
    course,
    floor,
    overhead,
    rail,
    walls,
)
from levels.scenes.art.decor.materials import STONE
from levels.scenes.art.decor.patterns import BLOCKS, FLAGSTONES, ROUGH
from levels.scenes.art.decor.relief import paired, polar, rectangle, slab, stud
from levels.scenes.art.furniture import CENTREPIECES, FILLERS, FURNITURE, SHELVES
from levels.scenes.art.things import THINGS
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import lathe, tube
from levels.scenes.spec import Lighting
from levels.scenes.theme import CORNICE, Theme

_SPRING = CORNICE + 0.16


def crypt(rng: Random, width: float, depth: float, height: float) -> Mesh:
    masonry = Paint("wall", BLOCKS._replace(metres=rng.choice((1.7, 2.1))), gloss=0.08, shade=1.35)
    reach, ribs = min(width, depth) / 6, rng.choice((2, 3))
    fan, corner = (_fan(reach, height, quarters, ribs) for quarters in (2, 1))
    shaft = [(0.06, 0), (0.06, 0.3), (0.045, 0.34), (0.045, 1.3), (0.06, 1.33), (0.045, 1.36)]
    column = lathe([(0, 0), *shaft, (0.045, CORNICE), (0, CORNICE)], STONE, 8).at(0.06, 0, 0.06)

    def wall(length: float) -> Mesh:
        piers = [fan.at(side * length / 6) for side in (-1, 1)]
        web = cobwebs.cobweb(rng.randrange(3)).at(0.09 - length / 2, _SPRING - 0.09, 0.008)
        return join(band(length, 0, height, masonry), piers, web)

    rib = slab(0.12, 1, 0.09, STONE, 0.03)
    crossing = join(
        paired(rib.scaled(1, depth, 1).at(width / 6)),
        paired(rib.scaled(1, width, 1).at(depth / 6)).turned(z=90),
        [stud(0.2, STONE, 8).at(x, y, 0.03) for x, y in rectangle(width / 3, depth / 3)],
    )
    return join(
        floor(width, depth, Paint("floor", FLAGSTONES, gloss=0.2, shade=1.3)),
        walls(wall, width, depth),
        corners(join(column, corner.turned(45)), width, depth),
        course(width, depth, rail(0, 0.26, 0.03), STONE._replace(shade=0.6)),
        course(width, depth, rail(_SPRING - 0.09, _SPRING, 0.04), STONE._replace(shade=0.8)),
        ceiling(width, depth, height, masonry._replace(shade=0.9)),
        overhead(crossing, height),
    )


def _fan(reach: float, height: float, quarters: int, ribs: int) -> Mesh:
    """Part of a flared cone on a corbel, with so many ribs to each quarter."""
    arc, sides = 90 * quarters, ribs * quarters
    flare = [
        (reach - (reach - 0.1) * x, _SPRING + (height - 0.03 - _SPRING) * y)
        for x, y in (polar(1, step * 18) for step in range(6))
    ]
    corbel = [
        (0, CORNICE),
        (0.12, CORNICE + 0.02),
        (0.19, _SPRING - 0.05),
        (0.19, _SPRING),
        (0, _SPRING),
    ]
    rib = tube([(0, y, out) for out, y in flare], 0.045, STONE, 4)
    rim = [polar(reach, arc * (n / sides - 0.5)) for n in range(sides + 1)]
    return join(
        lathe(flare, Paint("wall", ROUGH, shade=0.8), sides, arc),
        lathe(corbel, STONE, 2 * quarters, arc),
        [rib.turned(arc * (n / sides - 0.5)) for n in range(sides + 1)],
        tube([(x, height - 0.04, z) for z, x in rim], 0.045, STONE, 4),
    )


THEME = Theme(
    name="crypt",
    height=3.45,
    palettes=(
        ("#96704a", "#603e2a", "#4c5c78", "#8c2434", "#b8964c", "#5c6470", "#585a60", "#84868a"),
        ("#8c6844", "#5c3a26", "#6c4c3c", "#2f4c88", "#c0a050", "#756650", "#5e564a", "#988a70"),
        ("#907050", "#583e2c", "#4c6454", "#6c2c70", "#b09858", "#5a665a", "#545a52", "#828878"),
        ("#9a7048", "#603a24", "#5c4c6c", "#2c6858", "#b89448", "#686260", "#565352", "#8c8680"),
    ),
    tints=(
        *("#9c2c38", "#5c3c88", "#2f6c58", "#c89c3c", "#dcd0b0"),
        *("#34548c", "#a85c34", "#6c8c84", "#7c8c3c", "#8c4c64"),
    ),
    lighting=Lighting(
        lamp=("#ffe0b8", 1.0),
        sun=("#d8d0ff", 1.4),
        sky=("#ccdcff", 0.78),
        ground=("#e4dcf0", 0.6),
        glow=("#ffac58", 1.6),
    ),
    shell=crypt,
    door=doors.crypt_door,
    window=windows.stained_window,
    lamp=lamps.candle_crown,
    rugs=(rugs.mosaic, rugs.persian_rug),
    centrepieces=CENTREPIECES["crypt"],
    furniture=FURNITURE["crypt"],
    shelves=SHELVES["crypt"],
    fillers=FILLERS["crypt"],
    hangings=(
        sconces.torch,
        sconces.torch,
        sconces.candle_sconce,
        trophies.banner,
        trophies.coat_of_arms,
        trophies.skull_niche,
        trophies.stone_rose,
    ),
    things=THINGS["crypt"],
)
