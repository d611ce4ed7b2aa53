"""A ship's cabin: a planked hull with bolted frames, and knees under cambered deck beams."""

from random import Random

from levels.scenes.art.decor import doors, framed, gear, lamps, rugs, sconces, trophies, windows
from levels.scenes.art.decor.architecture import (
    band,
    bays,
    ceiling,
    corners,
    course,
    floor,
    pole,
    rail,
    walls,
)
from levels.scenes.art.decor.materials import GILT, ROPE
from levels.scenes.art.decor.patterns import PLANKS
from levels.scenes.art.decor.relief import flat, polar, slab, spaced, star
from levels.scenes.art.furniture import CENTREPIECES, FILLERS, FURNITURE, SHELVES
from levels.scenes.art.paints import BRASS, DARK_WOOD
from levels.scenes.art.things import THINGS
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, extrude, sheet
from levels.scenes.spec import Lighting
from levels.scenes.theme import CORNICE, Theme

_DADO = 0.9


def ship(rng: Random, width: float, depth: float, height: float) -> Mesh:
    hull = Paint("wall", PLANKS, gloss=0.2, shade=1.15)
    lining = Paint("painted", PLANKS, gloss=0.25, shade=rng.uniform(0.9, 1.3))
    timber, step = DARK_WOOD._replace(shade=1.35), rng.uniform(1.05, 1.2)
    frame = _frame(height, rng.uniform(0.45, 0.6), timber)

    def wall(length: float) -> Mesh:
        return join(
            sheet(_DADO, length, lining, tiled=True).turned(z=90).at(y=_DADO / 2),
            band(length, _DADO, height, hull),
            pole(length, 0.028, ROPE, 6).at(0, CORNICE + 0.04, 0.02),
            [frame.at(x) for x in bays(length, step)],
        )

    camber = [(x, height - 0.12 - 0.5 * (x / width) ** 2) for x in spaced(width * 1.125, width / 8)]
    beam = extrude([*camber, (width / 2, height), (-width / 2, height)], 0.15, timber)
    carling = box(0.1, 0.08, depth, timber).at(y=height - 0.08)
    # The hull leans in as it meets the deck.
    tumblehome = [(0, CORNICE + 0.06), (0.05, height - 0.26), (0.17, height - 0.1), (0.36, height)]
    return join(
        floor(width, depth, Paint("floor", PLANKS, gloss=0.25)).turned(90 * (width == depth)),
        walls(wall, width, depth),
        corners(box(0.11, height, 0.11, timber, 0.02).at(0.055, 0, 0.055), width, depth),
        course(width, depth, rail(0, 0.14, 0.026), timber),
        course(width, depth, rail(_DADO - 0.04, _DADO + 0.05, 0.026), timber),
        course(width, depth, rail(_DADO - 0.005, _DADO + 0.015, 0.03), GILT),
        course(width, depth, tumblehome, lining),
        ceiling(width, depth, height, Paint("trim", PLANKS)),
        [beam.at(z=z - 0.075) for z in bays(depth, step)],
        [carling.at(x) for x in bays(width, step)],
    )


def _frame(height: float, reach: float, timber: Paint) -> Mesh:
    """A rib of the hull. It is thin where things hang, and swells into a knee above them."""
    rise = height - 0.1 - CORNICE
    throat = [
        (reach - x * (reach - 0.05), CORNICE + y * rise)
        for x, y in (polar(1, n * 18) for n in range(6))
    ]
    knee = extrude([(0, CORNICE), *throat, (reach, height), (0, height)], 0.13, timber)
    bolt = flat(star(0.016, 3, 1), BRASS).at(z=0.0095)
    return join(
        slab(0.13, CORNICE, 0.008, timber).at(y=CORNICE / 2),
        [bolt.at(y=1.25 + y) for y in spaced(2.2, 0.36)],
        knee.at(z=-0.065).turned(-90),
    )


THEME = Theme(
    name="ship",
    height=3.0,
    palettes=(
        ("#8e5230", "#4a2c1c", "#2f6478", "#a8332f", "#d9a845", "#d0a672", "#bca47e", "#e6d6b4"),
        ("#8a5630", "#46281a", "#5c7480", "#2c4a78", "#d9a845", "#d2ae7c", "#b8a07c", "#d8b98a"),
        ("#925430", "#4e2e1c", "#33527e", "#a83a34", "#dcb058", "#e2d6ba", "#c2a070", "#ece2ca"),
        ("#8c5434", "#442c1e", "#3a6c56", "#b8862f", "#d2a04a", "#c8b08a", "#b49c78", "#dccca6"),
        ("#965c34", "#4c2e1e", "#d8ccae", "#9c3434", "#d9a845", "#5c94a0", "#c4a678", "#e8dcc0"),
    ),
    tints=(
        *("#b03a32", "#27507e", "#2f8088", "#dcaa48", "#ebe2cc"),
        *("#3a6e4c", "#c86c38", "#7ab0c4", "#7c3048", "#8a6a44"),
    ),
    lighting=Lighting(
        lamp=("#ffe2b4", 1.1),
        sun=("#fff4dc", 1.4),
        sky=("#dff0ff", 0.7),
        ground=("#ffe6cc", 0.62),
    ),
    shell=ship,
    door=doors.cabin_door,
    window=windows.ship_window,
    lamp=lamps.hanging_lantern,
    rugs=(rugs.compass_rug, rugs.persian_rug),
    centrepieces=CENTREPIECES["ship"],
    furniture=FURNITURE["ship"],
    shelves=SHELVES["ship"],
    fillers=FILLERS["ship"],
    hangings=(
        gear.ships_wheel,
        gear.anchor,
        gear.lifebuoy,
        gear.oars,
        framed.sea_chart,
        framed.sea_painting,
        framed.pinned_sketches,
        sconces.wall_lantern,
        trophies.mounted_fish,
    ),
    things=THINGS["ship"],
)
