"""Things with a blank face for a label: in the plane z = 0, around the height `FACE_HEIGHT`."""

from random import Random

from levels.scenes.art.lettering import CREAM
from levels.scenes.art.paints import BRASS, DARK_WOOD, GLAZE, PAPER, STEEL, TINT, WEAVE, WOOD
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, curve, cylinder, extrude, lathe, sheet, tube
from levels.scenes.spec import Kind, Thing
from levels.scenes.theme import FORMS

FACE_HEIGHT = 0.09
_TINTS = ("#2f6f4f", "#8a2f2a", "#2c4f86", "#9a6a22", "#5b3a70", "#2d7078")
_CARD = Paint(CREAM, gloss=0)


def _face(width: float = 0.162, height: float = 0.11) -> Mesh:
    return sheet(width, height, _CARD).at(y=FACE_HEIGHT, z=-0.0003)


def _body(width: float, height: float, depth: float, paint: Paint, bevel: float) -> Mesh:
    return box(width, height, depth, paint, bevel).at(z=-depth / 2 - 0.0006)


def picture_frame(rng: Random) -> Mesh:
    paint, rim = rng.choice((BRASS, DARK_WOOD, WOOD, TINT)), rng.uniform(0.014, 0.02)
    width, height = 0.176 + 2 * rim, 2 * FACE_HEIGHT
    return join(
        _body(width - 0.004, height - 0.004, 0.008, DARK_WOOD, 0),
        _face(0.18, height - rim),
        [
            box(rim, height, 0.016, paint, 0.004).at(s * (width - rim) / 2, 0, -0.004)
            for s in (-1, 1)
        ],
        [box(width - rim, rim, 0.015, paint, 0.004).at(0, y, -0.004) for y in (0, height - rim)],
        tube([(0, 0.12, -0.008), (0, 0.004, -0.065)], 0.004, DARK_WOOD),
    )


def flask(rng: Random) -> Mesh:
    height = rng.uniform(0.175, 0.19)
    neck = [(0.034, 0), (0.02, 0.012), (0.016, 0.03), (0.016, 0.042), (0.02, 0.044), (0, 0.046)]
    return join(
        _body(0.205, height, 0.07, GLAZE, 0.02),
        lathe([(0, 0), *neck], GLAZE).at(0, height - 0.004, -0.036),
        cylinder(0.012, 0.02, Paint("#c79a62"), top=0.014).at(0, height + 0.04, -0.036),
        _face(),
    )


def tin(rng: Random) -> Mesh:
    height, metal = rng.uniform(0.175, 0.19), rng.choice((BRASS, STEEL))
    return join(
        _body(0.19, height, 0.07, TINT._replace(gloss=0.6), 0.01),
        [box(0.196, 0.016, 0.076, metal, 0.005).at(0, y, -0.036) for y in (0, height - 0.008)],
        ball(0.011, metal).at(0, height + 0.016, -0.036),
        _face(),
    )


def ledger(rng: Random) -> Mesh:
    height, cover = rng.uniform(0.2, 0.23), Paint("tint", WEAVE)
    return join(
        _body(0.2, height, 0.004, cover, 0.001),
        _body(0.2, height, 0.004, cover, 0.001).at(z=-0.038),
        box(0.19, height - 0.008, 0.034, PAPER).at(0, 0.004, -0.0216),
        cylinder(0.0215, height, cover).scaled(0.5, 1, 1).at(-0.1, 0, -0.0216),
        [box(0.17, 0.003, 0.001, BRASS).at(0, y, -0.0006) for y in (0.014, 0.168, height - 0.016)],
        _face(),
    )


def note(rng: Random) -> Mesh:
    """A sheet with a torn top, held in a wooden block."""
    top = [(0.095 - 0.019 * n, 0.168 + rng.uniform(0, 0.009)) for n in range(11)]
    return join(
        extrude([(-0.095, 0.01), (0.095, 0.01), *top], 0.001, _CARD).at(z=-0.0013),
        box(0.13, 0.02, 0.04, rng.choice((WOOD, DARK_WOOD)), 0.006),
    )


def casket(rng: Random) -> Mesh:
    wood, height = rng.choice((WOOD, DARK_WOOD)), 0.165
    handle = curve((-0.035, 0, 0), (-0.035, 0.035, 0), (0.035, 0.035, 0), (0.035, 0, 0))
    return join(
        _body(0.215, height, 0.07, wood, 0.004),
        box(0.225, 0.022, 0.078, wood._replace(shade=0.75), 0.007).at(0, height, -0.036),
        [box(0.012, height, 0.073, BRASS).at(s * 0.103, 0, -0.036) for s in (-1, 1)],
        tube(handle, 0.004, BRASS).at(0, height + 0.021, -0.036),
        _face(),
    )


CARRIERS: tuple[Kind, ...] = (picture_frame, flask, tin, ledger, note, casket)


def on_carrier(rng: Random, writing: Thing, sway: float = 0.04) -> list[Thing]:
    """Some object, and then `writing` on its face, near the middle of a stage."""
    carrier = Thing(rng.choice(CARRIERS), form=rng.randrange(FORMS), tint=rng.choice(_TINTS))
    x = round(rng.uniform(-sway, sway), 3)
    return [carrier.at(x, 0, 0.03), writing.at(x, FACE_HEIGHT, 0.03)]
