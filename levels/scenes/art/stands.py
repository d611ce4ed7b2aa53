"""What shows an object, says whose clue something is, or lights a hidden mark."""

from random import Random

from PIL import Image

from levels.art.text import draw_text
from levels.rooms.art import KEY_COLOURS
from levels.scenes.art.carriers import FACE_HEIGHT
from levels.scenes.art.lettering import CREAM
from levels.scenes.art.objects import MODELS
from levels.scenes.art.objects.hardware import GOLD, RED
from levels.scenes.art.paints import BRASS, DARK_WOOD, IRON, WEAVE
from levels.scenes.art.things.parts import forward
from levels.scenes.camera import Camera
from levels.scenes.mesh import ROLES, Mesh, Paint, cos_sin, glow, join
from levels.scenes.solids import ball, box, curve, cylinder, extrude, lathe, sheet, tube
from levels.scenes.spec import Lighting, Room, Thing
from levels.scenes.textures import Texture

# Of an object: the size of the parts that tell what it is, such as a blade or a slot.
OBJECT_DETAIL = 0.018
VELVET = Paint("#34506a", WEAVE, gloss=0)
_TOP, _SPACE = 0.026, (0.23, 0.2, 0.15)


def modelled(rng: Random, name: str, turn: float = 0, lying: bool = False) -> Mesh:
    """An object of the catalogue, or a key or padlock with a colour before its name."""
    colour, _, rest = name.partition(" ")
    if colour in KEY_COLOURS:
        mesh = MODELS[rest](rng, Paint(KEY_COLOURS[colour], gloss=0.7, metal=0.25))
    else:
        mesh = MODELS[name](rng)
    mesh = mesh.turned(turn)
    mesh = mesh.scaled(min(most / size for most, size in zip(_SPACE, mesh.size, strict=True)))
    return (mesh.turned(x=-90) if lying else mesh).grounded()


def display_stand(rng: Random) -> Mesh:
    def arch(inset: float) -> list[tuple[float, float]]:
        half = 0.145 - inset
        top = [(half * x, 0.215 + (0.055 - inset) * y) for x, y in map(cos_sin, range(0, 181, 12))]
        return [(-half, _TOP), (half, _TOP), *top]

    return join(
        box(0.31, _TOP - 0.004, 0.18, DARK_WOOD, 0.006).at(z=-0.005),
        box(0.28, 0.004, 0.16, VELVET).at(0, _TOP - 0.004),
        extrude(arch(0), 0.012, GOLD, [arch(0.008)]).at(z=-0.092),
        extrude(arch(0.004), 0.006, VELVET).at(z=-0.091),
    )


def on_display(name: str, turn: float = 0) -> tuple[Thing, Thing]:
    """A stand, and the object on it."""
    return Thing(display_stand), Thing(modelled, (name, turn)).at(y=_TOP)


def icon_room(name: str) -> tuple[Room, Camera]:
    """An object alone, before a plain ground."""
    shown = Thing(modelled, (name,))
    palette = ("#8a6a48",) * (len(ROLES) - 1)
    room = Room((Thing(_ground), shown), palette, Lighting(), (-0.6, 1.6, 1.8))
    return room, Camera((0, shown.mesh.size[1] / 2, 1), 0, 0, 0.26)


def _ground(rng: Random) -> Mesh:
    return sheet(4, 4, VELVET).at(z=-0.1)


def name_tag(rng: Random, name: str) -> Mesh:
    """Low enough to stand before a clue."""
    face = sheet(0.1, 0.02, Paint(texture=Texture(_name, (name.upper(),)), gloss=0, glow=0.3))
    return join(box(0.106, 0.024, 0.006, BRASS, 0.002), face.at(0, 0.012, 0.0033)).turned(x=-35)


def _name(text: str) -> Image.Image:
    image = Image.new("RGB", (320, 64), "#1d2228")
    draw_text(image, (160, 32), text, 58, "#ffe9a8", max_width=304)
    return image.resize((256, 64), Image.Resampling.BICUBIC)


def reading_lamp(rng: Random, lit: bool) -> Mesh:
    """A carrier whose card is dark and blank until the lamp over it is switched on."""
    card = Paint(CREAM, gloss=0) if lit else Paint("#4a4a52", gloss=0.3)
    bulb = Paint("#fff3c4", glow=1.8) if lit else Paint("#565c60", gloss=0.95)
    shade = lathe(
        [(0.045, 0), (0.036, 0.014), (0.012, 0.028), (0, 0.03)], Paint("#2f7a52", gloss=0.8)
    )
    neck = curve((0, 0.15, -0.014), (0, 0.27, -0.03), (0, 0.27, 0.03), (0, 0.24, 0.034))
    lever = join(cylinder(0.003, 0.026, BRASS), ball(0.008, RED).at(y=0.028))
    switch = join(
        box(0.036, 0.06, 0.024, IRON, 0.004),
        box(0.028, 0.05, 0.002, Paint(CREAM)).at(0, 0.005, 0.012),
        forward(cylinder(0.007, 0.004, BRASS)).at(0, 0.03, 0.013),
        lever.turned(x=40 if lit else 125).at(0, 0.03, 0.013),
    )
    return join(
        box(0.27, 0.016, 0.07, DARK_WOOD, 0.005).at(0.022, 0, -0.005),
        box(0.204, 0.15, 0.01, BRASS, 0.003).at(0, 0.015, -0.0056),
        sheet(0.188, 0.132, card).at(0, FACE_HEIGHT, -0.0003),
        tube(neck, 0.004, BRASS),
        shade.at(0, 0.212, 0.034),
        ball(0.017, bulb).at(0, 0.207, 0.034),
        switch.at(0.13, 0.016, 0.006),
        [glow(0.42).at(0, 0.17, 0.1)] if lit else [],
    )
