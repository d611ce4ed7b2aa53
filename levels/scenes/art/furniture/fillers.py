"""What stands in the corners and gaps of a home."""

from random import Random

import numpy as np
from PIL import Image

from levels.scenes.art.furniture.joinery import leg, table, woods
from levels.scenes.art.paints import BRASS, DARK_WOOD, FABRIC, GLAZE, WOOD, noise
from levels.scenes.art.things.crockery import bellied
from levels.scenes.art.things.lights import stem
from levels.scenes.art.things.materials import BARK, CHINA, toned
from levels.scenes.art.things.ornaments import flowerpot
from levels.scenes.art.things.parts import (
    around,
    bend,
    bent,
    corners,
    dipped,
    fitted,
    foliage,
    forward,
    mirrored,
    spaced,
    spun,
)
from levels.scenes.mesh import Mesh, Paint, glow, join
from levels.scenes.solids import ball, box, cylinder, extrude, ring
from levels.scenes.textures import Texture


def slim(mesh: Mesh) -> Mesh:
    """Within the ground that a filler may take."""
    return fitted(mesh, 0.495, 2.2, 0.495)


def potted_palm(rng: Random) -> Mesh:
    height = rng.uniform(0.55, 0.9)
    crowns = [
        join(
            bent(0.016, BARK, (x / 2, 0.25), (0, y * 0.7), (x, y)),
            foliage(rng, 16, 0.23, 0.44, 0.12).at(x, y - 0.02),
        )
        for x, y in ((0.025, height + 0.3), (-0.03, height - 0.08))
    ]
    return slim(join(flowerpot(rng, 0.17, 0.3), crowns))


def fern_on_a_stand(rng: Random) -> Mesh:
    height = rng.uniform(0.6, 0.85)
    plant = join(flowerpot(rng, 0.11, 0.17), foliage(rng, 26, 0.24, 0.34, 0.07).at(y=0.15))
    return slim(join(table(rng, 0.32, 0.32, height, *woods(rng)), plant.at(y=height)))


def floor_lamp(rng: Random) -> Mesh:
    height, top = rng.uniform(1.25, 1.42), rng.uniform(0.45, 0.65)
    paint = Paint(rng.choice(("#f4dca4", "#f0c080", "#f2e6c8")), glow=0.85)
    shade = spun(
        [(1, 0), (0.98, 0.1), (top + 0.12, 0.55), (top, 0.95), (top, 1)], 0.22, 0.29, paint, 20
    )
    shade = dipped(dipped(shade, FABRIC, 0.001, 0.03), FABRIC, 0.275)
    return join(
        stem(rng, 0.16, height, rng.choice((BRASS, DARK_WOOD))),
        shade.at(y=height),
        glow(1.6).at(y=height),
    )


def chair(rng: Random) -> Mesh:
    frame, height = rng.choice((DARK_WOOD, toned(WOOD, 0.8))), rng.uniform(0.48, 0.58)
    post = join(
        box(0.04, height, 0.035, frame, 0.006), ball(0.022, frame, 8).at(y=height + 0.012)
    ).at(0.185)
    crest = extrude(
        [(-0.17, 0), (0.17, 0), *bend((0.17, 0.06), (0, 0.13), (-0.17, 0.06))], 0.022, frame
    ).at(0, height - 0.11, -0.011)
    slats = [
        box(0.035, height - 0.2, 0.012, frame).at(x, 0.1) for x in spaced(rng.randint(3, 4), 0.3)
    ]
    pad = box(0.3, height - 0.22, 0.04, FABRIC, 0.018).at(y=0.115)
    back = join(
        mirrored(post), crest, box(0.34, 0.035, 0.02, frame).at(y=0.085), rng.choice((slats, [pad]))
    )
    return slim(
        join(
            corners(leg(rng, 0.41, frame, 0.045), 0.37, 0.36),
            box(0.43, 0.04, 0.42, frame, 0.008).at(y=0.4),
            box(0.38, 0.06, 0.36, FABRIC, 0.025).at(0, 0.425, 0.02),
            back.turned(x=-5).at(0, 0.43, -0.18),
        )
    )


def globe(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.18, 0.21), rng.uniform(0.55, 0.7)
    sphere = ball(radius, Paint(texture=Texture(_continents, metres=0.6), gloss=0.5), 20).turned(
        rng.uniform(0, 360)
    )
    axis = cylinder(0.007, 2 * radius + 0.07, BRASS, 6).at(y=-radius - 0.035)
    mounted = join(sphere, axis, forward(ring(radius + 0.02, 0.009, BRASS, 24))).turned(z=-23)
    feet = around(
        bent(0.02, DARK_WOOD, (0, 0.24), (0.17, 0.26), (0.1, 0.03), (0.23, 0.015), tip=0.7), 3, 30
    )
    pillar = spun(
        [(0, 0), (0.9, 0.1), (0.5, 0.3), (1, 0.5), (0.45, 0.85), (0.7, 1)],
        0.05,
        height - 0.15,
        DARK_WOOD,
        12,
    )
    return slim(join(feet, pillar.at(y=0.15), mounted.at(y=height + radius + 0.02)))


def _continents() -> Image.Image:
    height = noise(41, 6, 4, 128) + 0.4 * noise(42, 17, 11, 128)
    colours = np.array([(70, 128, 150), (120, 168, 172), (214, 190, 130), (138, 156, 92)], np.uint8)
    return Image.fromarray(colours[np.digitize(height, (0, 0.12, 0.45))])


def coat_stand(rng: Random) -> Mesh:
    height = rng.uniform(1.65, 1.8)
    hook = bent(0.01, DARK_WOOD, (0, height - 0.22), (0.17, height - 0.3), (0.17, height - 0.1))
    foot = bent(0.017, DARK_WOOD, (0, 0.35), (0.08, 0.08), (0.23, 0.015))
    wool, length = FABRIC._replace(colour="tint", shade=0.6), rng.uniform(0.8, 0.95)
    body = spun(
        [(1, 0), (0.78, 0.5), (0.8, 0.8), (0.6, 0.92), (0.25, 0.96), (0.3, 1)],
        0.16,
        length,
        wool,
        12,
    )
    sleeve = bent(
        0.04, toned(wool, 0.8), (0.08, length * 0.88), (0.16, length * 0.8), (0.15, length * 0.3)
    )
    lapel = extrude([(0, -0.3), (0.075, -0.1), (0.03, 0)], 0.03, toned(wool, 0.5)).at(
        0, length * 0.97, 0.04
    )
    buttons = [ball(0.011, BRASS, 5).at(0, length * y, 0.066) for y in (0.4, 0.5, 0.6)]
    coat = join(body.scaled(1, 1, 0.5), mirrored(join(sleeve, lapel)), buttons)
    return slim(
        join(
            cylinder(0.022, height - 0.25, DARK_WOOD, 10).at(y=0.25),
            ball(0.036, DARK_WOOD).at(y=height + 0.02),
            around(join(hook, foot, ball(0.017, BRASS, 6).at(0.17, height - 0.1)), 4),
            coat.at(0, height - 0.2 - length, 0.11),
        )
    )


def floor_vase(rng: Random) -> Mesh:
    return bellied(
        rng, rng.uniform(0.17, 0.22), rng.uniform(0.6, 0.85), *rng.sample((GLAZE, CHINA), 2)
    )
