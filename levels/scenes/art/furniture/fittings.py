"""What stands in the corners and gaps of a laboratory or a crypt."""

from random import Random

from levels.scenes.art.furniture.carving import block, stone
from levels.scenes.art.furniture.fillers import slim
from levels.scenes.art.furniture.steel import WHITE
from levels.scenes.art.paints import BRASS, GLAZE, IRON, MOTTLE, STEEL, TINT
from levels.scenes.art.things.lights import SOCKET, stem
from levels.scenes.art.things.materials import CHINA, CLAY, COPPER, RUBBER, dyed, toned
from levels.scenes.art.things.parts import around, bent, candle, dipped, fire, spun
from levels.scenes.art.things.relics import hooded_figure, lidded_urn
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, cylinder, ring


def gas_cylinders(rng: Random) -> Mesh:
    def one(paint: Paint) -> Mesh:
        height = rng.uniform(1, 1.35)
        profile = [
            (1, 0),
            (1, 0.68),
            (1, 0.74),
            (1, 0.84),
            (0.85, 0.89),
            (0.5, 0.92),
            (0.25, 0.93),
            (0.16, 0.94),
            (0.16, 1),
        ]
        body = dipped(spun(profile, 0.11, height, paint), CHINA, height * 0.68, height * 0.74)
        wheel = cylinder(0.04, 0.016, RUBBER, 8).at(y=height)
        return join(
            dipped(body, BRASS, height * 0.93),
            wheel,
            bent(0.011, BRASS, (0, 0), (0.055, 0)).at(y=height * 0.965),
        )

    return join(one(GLAZE).at(-0.12), one(dyed(rng, 0.7)).at(0.12))


def lab_stool(rng: Random) -> Mesh:
    height = rng.uniform(0.55, 0.68)
    seat = spun([(0.9, 0), (1, 0.3), (1, 0.65), (0.85, 0.95), (0, 1)], 0.17, 0.06, TINT, 20)
    legs = around(bent(0.012, STEEL, (0.22, 0.003), (0.11, height)), 4, 45)
    return slim(join(legs, ring(0.18, 0.009, STEEL, 20).at(y=height * 0.36), seat.at(y=height)))


def steel_drum(rng: Random) -> Mesh:
    height = rng.uniform(0.68, 0.82)
    ribs = [(x, y + up) for y in (0.32, 0.66) for x, up in ((0.96, -0.02), (1, 0), (0.96, 0.02))]
    profile = [
        (1, 0),
        (1, 0.02),
        (0.96, 0.025),
        *ribs,
        (0.96, 0.975),
        (1, 0.98),
        (1, 1),
        (0.94, 1),
        (0.94, 0.98),
    ]
    drum = spun(profile, 0.24, height, Paint("tint", MOTTLE, gloss=0.5), 20)
    return join(
        dipped(drum, WHITE, height * 0.34, height * 0.64),
        cylinder(0.03, 0.02, STEEL, 8).at(0.12, height * 0.98, 0.06),
    )


def pedal_bin(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.14, 0.17), rng.uniform(0.45, 0.6)
    profile = [
        (1.02, 0),
        (1.02, 0.08),
        (1, 0.08),
        (1, 0.86),
        (1.04, 0.86),
        (1.04, 0.9),
        (0.8, 0.97),
        (0, 1),
    ]
    body = dipped(
        spun(profile, radius, height, rng.choice((STEEL, GLAZE)), 20), RUBBER, 0, height * 0.08
    )
    return join(
        dipped(body, RUBBER, height * 0.86, height * 0.9),
        box(0.08, 0.015, 0.07, STEEL, 0.005).at(0, 0.02, radius + 0.02),
    )


def brazier(rng: Random) -> Mesh:
    height = rng.uniform(0.7, 0.9)
    bowl = spun(
        [(0.2, 0), (0.75, 0.35), (0.95, 0.85), (1, 1), (0.9, 1), (0.85, 0.8)],
        0.22,
        0.15,
        rng.choice((IRON, toned(COPPER, 0.5))),
    )
    legs = around(
        bent(
            0.014,
            IRON,
            (0.22, 0.008),
            (-0.05, height * 0.4),
            (0.05, height * 0.7),
            (0.17, height + 0.06),
        ),
        3,
        30,
    )
    embers = dipped(bowl, Paint("#e8501e", MOTTLE, glow=1), 0.12, 0.12)
    return slim(
        join(
            legs,
            ring(0.065, 0.012, IRON, 12).at(y=height * 0.48),
            join(embers, fire(rng, 0.28, 0.36, 1.8).at(y=0.12)).at(y=height),
        )
    )


def candle_stand(rng: Random) -> Mesh:
    height = rng.uniform(1.1, 1.35)
    socket = spun(SOCKET, 0.045, 0.035, IRON, 10)
    arm = bent(0.009, IRON, (0, height - 0.2), (0.18, height - 0.3), (0.17, height - 0.07))
    outer = join(arm, join(socket, candle(0.018, 0.13).at(y=0.03)).at(0.17, height - 0.08))
    middle = join(socket, candle(0.022, 0.18, 1.5).at(y=0.03)).at(y=height)
    return join(stem(rng, 0.16, height, IRON), around(outer, 4, 25), middle)


def broken_column(rng: Random) -> Mesh:
    paint, height = stone(rng), rng.uniform(0.7, 1.15)
    reed = [
        cylinder(0.036, height - n % 7 * rng.uniform(0.01, 0.04), paint, 6)
        .at(0.125)
        .turned(n * 360 / 14)
        for n in range(14)
    ]
    base = spun([(1, 0), (1.05, 0.3), (0.85, 0.6), (0.9, 0.8), (0.8, 1)], 0.2, 0.1, paint)
    return join(
        box(0.46, 0.1, 0.46, paint, 0.015),
        base.at(y=0.1),
        join(reed, cylinder(0.125, height - 0.06, toned(paint, 0.7), 9)).at(y=0.2),
    )


def statue(rng: Random) -> Mesh:
    paint, height = stone(rng), rng.uniform(0.42, 0.6)
    return slim(
        join(
            block(0.38, 0.36, height, toned(paint, 0.7)),
            hooded_figure(rng.uniform(1.05, 1.2), paint).at(y=height),
        )
    )


def great_urn(rng: Random) -> Mesh:
    paint, height = stone(rng), rng.uniform(0.34, 0.55)
    urn = lidded_urn(
        rng,
        0.2,
        rng.uniform(0.55, 0.7),
        rng.choice((paint, CLAY, toned(COPPER, 0.6))),
        toned(paint, 0.4),
        20,
    )
    return join(block(0.3, 0.3, height, paint), urn.at(y=height))
