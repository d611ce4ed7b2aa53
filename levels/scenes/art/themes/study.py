"""A Victorian study: wallpaper over a panelled wainscot, a coffered ceiling and parquet."""

from random import Random

from levels.scenes.art.decor import doors, framed, lamps, rugs, sconces, windows
from levels.scenes.art.decor.architecture import band, ceiling, course, floor, overhead, rail, walls
from levels.scenes.art.decor.patterns import PARQUET, WALLPAPERS
from levels.scenes.art.decor.relief import flat, moulding, plaque, rectangle, slab, spaced, star
from levels.scenes.art.furniture import CENTREPIECES, FILLERS, FURNITURE, SHELVES
from levels.scenes.art.paints import BRASS, DARK_WOOD, MOTTLE
from levels.scenes.art.things import THINGS
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.spec import Lighting
from levels.scenes.theme import Theme

_TRIM = Paint("trim", gloss=0.15)
_DADO, _FRIEZE = 0.95, 2.62


def study(rng: Random, width: float, depth: float, height: float) -> Mesh:
    paper = Paint("wall", rng.choice(WALLPAPERS), gloss=0.03, shade=1.3)
    timbered = rng.random() < 0.5
    # Never bare wood, against which the furniture would be lost.
    dado = Paint("wall", MOTTLE, gloss=0.25, shade=0.5)
    stiles, panels = rng.choice(((dado, dado), (_TRIM, dado), (_TRIM, _TRIM)))
    beams, step = DARK_WOOD._replace(shade=1.5) if timbered else _TRIM, rng.uniform(0.5, 0.7)
    panel = join(
        moulding(rectangle(step - 0.1, 0.6), [(0, 0), (0.01, 0.02), (0.03, 0)], stiles),
        plaque(rectangle(step - 0.18, 0.52), 0.018, 0.035, panels),
    )
    dentil = slab(0.08, 0.07, 0.07, beams).at(y=height - 0.22)

    def wall(length: float) -> Mesh:
        return join(
            band(length, 0, _DADO, stiles._replace(shade=0.85 * stiles.shade)),
            band(length, _DADO, _FRIEZE, paper),
            band(length, _FRIEZE, height, Paint("wall", MOTTLE, shade=0.55)),
            [panel.at(x, 0.53) for x in spaced(length - 0.1, step)],
            [dentil.at(x) for x in spaced(length - 0.16, 0.26)],
        )

    cove = [(0, 0.19), (0.08, 0.19), (0.08, 0.16), (0.11, 0.11), (0.17, 0.09), (0.17, 0.07)]
    return join(
        floor(width, depth, Paint("floor", PARQUET, gloss=0.3)),
        walls(wall, width, depth),
        course(width, depth, rail(0, 0.16, 0.028), stiles),
        course(width, depth, rail(_DADO - 0.06, _DADO, 0.03), stiles),
        course(width, depth, rail(_FRIEZE - 0.02, _FRIEZE + 0.03, 0.03), beams),
        course(width, depth, [(out, height - down) for out, down in cove], beams),
        ceiling(width, depth, height, Paint("trim", MOTTLE, shade=0.95)),
        overhead(_coffers(width - 0.3, depth - 0.3, beams), height),
    )


def _coffers(width: float, depth: float, paint: Paint) -> Mesh:
    # An odd number, so that the lamp hangs from the middle of one.
    count = 3 if min(width, depth) < 5.4 else 5
    wide, deep = width / count, depth / count
    profile = [(0, 0.08), (0.06, 0.08), (0.06, 0.05), (0.09, 0.04), (0.12, 0)]
    gilt = BRASS._replace(metal=0.3)
    coffer = join(
        moulding(rectangle(wide, deep), profile, paint),
        moulding(rectangle(wide - 0.4, deep - 0.4), [(0, 0.003), (0.02, 0.003)], gilt),
        flat(star(0.15, 8, 0.55), gilt).at(z=0.003),
    )
    return join(coffer.at(x, y) for x in spaced(width, wide) for y in spaced(depth, deep))


THEME = Theme(
    name="study",
    height=3.1,
    palettes=(
        ("#b07a48", "#62391f", "#5f8a84", "#9a2f35", "#d9a845", "#5c9790", "#b98650", "#f2ead6"),
        ("#b5814c", "#5a3522", "#47685a", "#2f6650", "#d9a845", "#a8504a", "#b07c4c", "#f3e8d0"),
        ("#a87040", "#643422", "#8a4a3e", "#a03a30", "#d2a04a", "#73925e", "#c0905a", "#f0e9d2"),
        ("#bc8a54", "#5e3c28", "#4e6a8c", "#b5802e", "#dcb058", "#5a7ca6", "#ad7848", "#f1ecdf"),
        ("#a66c40", "#58341f", "#56788a", "#33507e", "#d9a845", "#cfa85c", "#a87244", "#f5eedb"),
    ),
    tints=(
        *("#a8323a", "#2f6b4f", "#2f5590", "#d9a441", "#e9e0c8"),
        *("#6b3f78", "#3f8f94", "#c4693a", "#7c9450", "#d08f98"),
    ),
    lighting=Lighting(
        lamp=("#ffebcc", 1.05),
        sun=("#fff0d0", 1.3),
        sky=("#edf0ff", 0.66),
        ground=("#ffead4", 0.6),
    ),
    shell=study,
    door=doors.panelled_door,
    window=windows.sash_window,
    lamp=lamps.chandelier,
    rugs=(rugs.persian_rug, rugs.round_rug),
    centrepieces=CENTREPIECES["study"],
    furniture=FURNITURE["study"],
    shelves=SHELVES["study"],
    fillers=FILLERS["study"],
    hangings=(
        framed.landscape_painting,
        framed.sea_painting,
        framed.still_life,
        framed.portrait,
        framed.picture_group,
        framed.mirror,
        framed.sea_chart,
        sconces.gas_sconce,
        sconces.gas_sconce,
    ),
    things=THINGS["study"],
)
