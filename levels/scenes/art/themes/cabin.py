"""A log cabin: chinked logs and a plank floor, under the rafters of a pitched roof."""

import math
from random import Random

from levels.scenes.art.decor import doors, framed, lamps, rugs, sconces, trophies, windows
from levels.scenes.art.decor.architecture import (
    band,
    bays,
    ceiling,
    corners,
    floor,
    pole,
    walls,
)
from levels.scenes.art.decor.materials import (
    LOG,
)
from levels.scenes.art.decor.patterns import PLANKS, ROUGH
from levels.scenes.art.decor.relief import (
    paired,
)
from levels.scenes.art.furniture import CENTREPIECES, FILLERS, FURNITURE, SHELVES
from levels.scenes.art.things import THINGS
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import cylinder, lathe
from levels.scenes.spec import Lighting
from levels.scenes.theme import Theme

# The logs' crests are at the wall's plane, so that what hangs there touches them.
_CHINK = 0.04
_EAVES, _RIDGE = 2.72, 0.6


def cabin(rng: Random, width: float, depth: float, height: float) -> Mesh:
    girth, dark = rng.uniform(0.24, 0.3), LOG._replace(shade=0.36)
    boards = Paint("wall", PLANKS, shade=0.95)

    def wall(length: float) -> Mesh:
        chinking = band(length + 0.2, 0, height, Paint("trim", ROUGH, shade=0.7)).at(z=-_CHINK)
        logs = [
            _log(length + 0.2, girth, rng).at(y=girth * (n + 0.4))
            for n in range(round(height / girth) + 1)
        ]
        return join(chinking, logs)

    run, rise = width / 2 + _CHINK - _RIDGE, height - _EAVES
    slope, pitch = math.hypot(run, rise), math.degrees(math.atan2(rise, run))
    frames = [*bays(depth, 1.05), -depth / 2 + 0.04, depth / 2 - 0.04]
    rafter = pole(slope, 0.085, dark).at(y=-0.06)
    side = (
        join(
            ceiling(depth + 0.2, slope, 0, boards).turned(90),
            [rafter.at(z=z) for z in frames],
        )
        .turned(z=-pitch)
        .at(_RIDGE + run / 2, _EAVES + rise / 2)
    )
    purlin = pole(depth + 0.1, 0.1, dark).turned(90)
    collar = pole(width * 0.8, 0.075, dark).at(y=_EAVES + rise * 0.2)
    post = cylinder(0.06, rise * 0.8, dark, 8).at(_RIDGE, _EAVES + rise * 0.2)
    return join(
        floor(width + 0.2, depth + 0.2, Paint("floor", PLANKS._replace(metres=2.0), gloss=0.2)),
        walls(wall, width, depth),
        corners(cylinder(0.1, _EAVES, dark, 10).at(0.02, 0, 0.02), width, depth),
        paired(
            join(side, purlin.at(_RIDGE, height - 0.08), purlin.at(width / 2 - 0.05, _EAVES - 0.12))
        ),
        ceiling(depth + 0.2, 2 * _RIDGE, height, boards).turned(90),
        [join(collar, paired(post)).at(z=z) for z in frames],
    )


def _log(length: float, girth: float, rng: Random) -> Mesh:
    """Each is rolled and shaded differently, so that its knots are its own."""
    shift, paint = rng.uniform(0, 1.5), LOG._replace(shade=rng.uniform(0.85, 1.2))
    ends = [(0, shift), (girth / 2, shift), (girth / 2, shift + length), (0, shift + length)]
    log = lathe(ends, paint, 12).turned(30 * rng.randrange(12)).at(y=-shift - length / 2)
    return log.turned(z=90).scaled(1, 1.04, 0.5).at(z=-girth / 4)


THEME = Theme(
    name="cabin",
    height=3.6,
    palettes=(
        ("#905434", "#4c301e", "#46705a", "#b03430", "#8c8478", "#d4a874", "#94806a", "#ecdfc4"),
        ("#8c5836", "#482e20", "#9c3c30", "#35684c", "#948878", "#c8a078", "#9c866c", "#e4d6b8"),
        ("#965a34", "#463024", "#b8843c", "#38598c", "#8c8884", "#dcb888", "#8c7c68", "#f0e6d0"),
        ("#88503a", "#422c22", "#44688c", "#bc5c2c", "#908878", "#bca488", "#9c7c58", "#e8e0cc"),
    ),
    tints=(
        *("#b83830", "#356c48", "#38608c", "#dca840", "#ece0c4"),
        *("#c86c34", "#6c8c4c", "#7c4c34", "#5c9ca0", "#8c3c54"),
    ),
    lighting=Lighting(
        lamp=("#ffe2b8", 1.05),
        sun=("#e4efff", 1.4),
        sky=("#e4ecff", 0.7),
        ground=("#ffe8d0", 0.64),
    ),
    shell=cabin,
    door=doors.plank_door,
    window=windows.snowy_window,
    lamp=lamps.wheel_lamp,
    rugs=(rugs.braided_rug, rugs.kilim),
    centrepieces=CENTREPIECES["cabin"],
    furniture=FURNITURE["cabin"],
    shelves=SHELVES["cabin"],
    fillers=FILLERS["cabin"],
    hangings=(
        trophies.antlers,
        trophies.snowshoes,
        trophies.mounted_fish,
        trophies.quilt,
        trophies.wreath,
        framed.mountain_painting,
        framed.picture_group,
        sconces.bracket_lamp,
    ),
    things=THINGS["cabin"],
)
