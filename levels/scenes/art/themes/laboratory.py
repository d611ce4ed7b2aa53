"""A laboratory: glazed tiles, a chequered floor, and pipes, ducts and strip lights overhead."""

from random import Random

from levels.scenes.art.decor import doors, framed, gear, lamps, rugs, sconces, windows
from levels.scenes.art.decor.architecture import (
    band,
    bays,
    ceiling,
    corners,
    course,
    floor,
    overhead,
    pole,
    rail,
    walls,
)
from levels.scenes.art.decor.materials import DAYLIGHT, SHADOW, WROUGHT
from levels.scenes.art.decor.patterns import CHEQUER, TILES
from levels.scenes.art.decor.relief import paired, rectangle, slab, spaced
from levels.scenes.art.furniture import CENTREPIECES, FILLERS, FURNITURE, SHELVES
from levels.scenes.art.paints import METAL, MOTTLE, STEEL
from levels.scenes.art.things import THINGS
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import cylinder
from levels.scenes.spec import Lighting
from levels.scenes.theme import CORNICE, Theme

_PIPES = ("#c8503c", "#e0b23c", "#4a8cc0", "#58a070")


def laboratory(rng: Random, width: float, depth: float, height: float) -> Mesh:
    dado = 0.12 * rng.randint(9, 11)
    pipes = [Paint(colour, gloss=0.55) for colour in rng.sample(_PIPES, 2)]

    def wall(length: float) -> Mesh:
        return join(
            band(length, 0, dado, Paint("wall", TILES, gloss=0.45)),
            band(length, dado, dado + 0.12, Paint("painted", TILES, gloss=0.45, shade=0.7)),
            band(length, dado + 0.12, CORNICE, Paint("trim", TILES, gloss=0.45)),
            band(length, CORNICE, height, Paint("wall", MOTTLE, shade=0.6)),
            _pipe(length, 0.05, pipes[0]).at(0, CORNICE + 0.16, 0.08),
            _pipe(length, 0.03, pipes[1]).at(0, CORNICE + 0.31, 0.06),
            [slab(0.04, 0.34, 0.04, WROUGHT).at(x, CORNICE + 0.22) for x in spaced(length, 1.1)],
        )

    wide, deep = width / round(width / 0.7), depth / round(depth / 0.7)
    runners = join(
        [slab(0.025, depth, 0.008, METAL).at(x) for x in spaced(width - wide, wide)],
        [slab(width, 0.025, 0.007, METAL).at(y=y) for y in spaced(depth - deep, deep)],
    )
    light = join(slab(0.9, 0.24, 0.05, STEEL), slab(0.84, 0.17, 0.065, DAYLIGHT))
    lights = [light.at(x, y) for x, y in rectangle(width * 0.36, depth * 0.52)]
    duct = _duct(depth, rng).at(width / 2 - 0.62)
    return join(
        floor(width, depth, Paint("floor", CHEQUER, gloss=0.4)),
        walls(wall, width, depth),
        corners(cylinder(0.045, height, STEEL, 10).at(0.06, 0, 0.06), width, depth),
        course(width, depth, rail(0, 0.12, 0.02), Paint("painted", gloss=0.3, shade=0.4)),
        course(width, depth, rail(CORNICE, CORNICE + 0.04, 0.02), METAL),
        ceiling(width, depth, height, Paint("trim", MOTTLE, shade=0.9)),
        overhead(join(runners, lights, paired(duct)), height),
        [
            _pipe(width, 0.11, STEEL).at(0, height - 0.13, side * (depth / 2 - 0.5))
            for side in (-1, 1)
        ],
    )


def _pipe(length: float, radius: float, paint: Paint) -> Mesh:
    flange = pole(0.05, radius + 0.014, STEEL._replace(shade=0.7), 8)
    return join(pole(length, radius, paint, 8), [flange.at(x) for x in spaced(length, 1.6)])


def _duct(length: float, rng: Random) -> Mesh:
    """Along y, against a ceiling at z = 0."""
    tin, wide = Paint("#b4bcc2", MOTTLE, gloss=0.4, metal=0.5), rng.uniform(0.36, 0.46)
    grille = join(
        slab(wide + 0.006, 0.035, 0.14, SHADOW).at(0, y, 0.08) for y in spaced(0.35, 0.07)
    )
    return join(
        slab(wide, length, 0.28, tin, 0.02),
        [
            slab(wide + 0.03, 0.04, 0.295, tin._replace(shade=0.65)).at(y=y)
            for y in bays(length, 0.8)
        ],
        grille,
    )


THEME = Theme(
    name="laboratory",
    height=3.15,
    palettes=(
        ("#c8a878", "#4c5660", "#3f8a94", "#2f6f88", "#aab4bc", "#7cc4bc", "#cfd8d4", "#eef3ef"),
        ("#c4a070", "#48505c", "#d8843c", "#36587c", "#b0b8c0", "#78a8d0", "#c8d0dc", "#eef1f4"),
        ("#bc9868", "#4a544c", "#5c8c64", "#b8603c", "#a8b0b0", "#a4c890", "#dcd8c0", "#f3f0e0"),
        ("#ccb088", "#50545c", "#4a7ca4", "#3a6c74", "#b4b8bc", "#e4c468", "#c4d0d4", "#f2f0e8"),
    ),
    tints=(
        *("#a8504a", "#c08c4c", "#c4b468", "#62906a", "#4c8c8c"),
        *("#4c70a0", "#74648c", "#a87884", "#dcded8", "#5c6c7c"),
    ),
    lighting=Lighting(
        lamp=("#f2fbff", 0.9),
        sun=("#fff4dc", 1.0),
        sky=("#e8f4ff", 0.68),
        ground=("#e8f4f4", 0.6),
        glow=("#d8f4ff", 0.6),
    ),
    shell=laboratory,
    door=doors.steel_door,
    window=windows.lab_window,
    lamp=lamps.strip_light,
    rugs=(rugs.rubber_mat, rugs.floor_drain),
    centrepieces=CENTREPIECES["laboratory"],
    furniture=FURNITURE["laboratory"],
    shelves=SHELVES["laboratory"],
    fillers=FILLERS["laboratory"],
    hangings=(
        gear.vent,
        gear.extractor_fan,
        gear.first_aid_box,
        gear.extinguisher,
        framed.star_chart,
        framed.cell_chart,
        framed.prism_poster,
        framed.pinned_plates,
        sconces.caged_lamp,
    ),
    things=THINGS["laboratory"],
)
