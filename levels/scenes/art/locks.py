"""The combination lock on the door."""

from random import Random

from levels.scenes.art.paints import BRASS, DARK_WOOD, IRON, METAL, STEEL
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, cylinder, extrude

# Where the marks over the dials stand: the middle of their row, on the plate.
FACE = (0.0, 0.048, 0.0165)
_ENAMEL = Paint("#263238", gloss=0.25)
_DRUM = Paint("#e9e2cf", gloss=0.5)


def dial_places(count: int) -> list[float]:
    pitch = min(0.084, 0.34 / count)
    return [round((place - (count - 1) / 2) * pitch, 4) for place in range(count)]


def lock_plate(rng: Random, dials: int) -> Mesh:
    """Centred on the origin. Its drums are blank, so that they cannot be taken for a clue."""
    width = (dial_places(dials)[1] - dial_places(dials)[0]) * 0.62
    drum = cylinder(0.03, width - 0.012, _DRUM, 20).at(y=0.006 - width / 2).turned(z=90)
    rim = cylinder(0.032, 0.003, BRASS, 20).turned(z=90)
    dial = join(
        box(width, 0.074, 0.004, IRON).at(y=-0.037, z=0.017),
        join(drum, rim.at(x=width / 2 - 0.004), rim.at(x=0.007 - width / 2))
        .scaled(1, 1, 0.5)
        .at(z=0.018),
        box(width * 0.3, 0.004, 0.002, _ENAMEL).at(y=-0.002, z=0.0335),
        extrude([(0, 0.042), (0.008, 0.052), (-0.008, 0.052)], 0.002, BRASS).at(z=0.016),
    )
    housing = rng.choice((BRASS, STEEL, IRON, DARK_WOOD, METAL))
    return join(
        box(0.4, 0.27, 0.014, housing, 0.005).at(y=-0.135, z=0.007),
        box(0.372, 0.242, 0.004, _ENAMEL).at(y=-0.121, z=0.014),
        [ball(0.005, BRASS, 8).at(x, y, 0.016) for x in (-0.176, 0.176) for y in (-0.111, 0.111)],
        [dial.at(x, -0.062) for x in dial_places(dials)],
    )
