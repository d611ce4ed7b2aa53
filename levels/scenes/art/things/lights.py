"""Candles and lamps."""

from random import Random

from levels.scenes.art.paints import BRASS, IRON, METAL, STEEL, TINT
from levels.scenes.art.things.materials import COPPER, GLASS, PEWTER, WAX, bottle_glass
from levels.scenes.art.things.parts import (
    around,
    bend,
    bent,
    candle,
    dipped,
    egg,
    flame,
    forward,
    mirrored,
    spun,
)
from levels.scenes.mesh import Mesh, Paint, glow, join
from levels.scenes.solids import ball, cylinder, ring

LIT = Paint("#ffdf9e", glow=1.15)
SOCKET = ((0.3, 0), (1, 0.25), (1, 0.35), (0.5, 0.4), (0.6, 1))


def stem(rng: Random, radius: float, height: float, paint: Paint) -> Mesh:
    """A turned column on a round foot."""
    knop, thin = rng.uniform(0.4, 0.7), 0.009 / radius + 0.03
    foot = [(1, 0), (1, 0.03), (0.7, 0.07), (thin * 1.4, 0.13), (thin, 0.22)]
    swell = [(thin, knop - 0.09), (thin * 1.9, knop), (thin * 0.8, knop + 0.08), (thin, 1)]
    return spun(foot + swell, radius, height, paint, 14)


def candlestick(rng: Random) -> Mesh:
    paint, height = rng.choice((BRASS, METAL, PEWTER)), rng.uniform(0.07, 0.13)
    top = join(
        spun(SOCKET, 0.026, 0.025, paint, 12),
        candle(0.011, rng.uniform(0.07, 0.12), 0.55).at(y=0.02),
    )
    return join(stem(rng, 0.045, height, paint), top.at(y=height))


def candelabra(rng: Random) -> Mesh:
    paint, y, x = rng.choice((BRASS, METAL)), rng.uniform(0.17, 0.22), rng.uniform(0.08, 0.11)
    socket = spun(SOCKET, 0.024, 0.025, paint, 10)
    arm = bent(0.006, paint, (0, y * 0.75), (x * 0.4, y * 0.4), (x, y * 0.45), (x, y * 0.85))
    outer = join(socket, candle(0.01, 0.09, sides=8).at(y=0.02)).at(x, y * 0.84)
    middle = join(socket, candle(0.01, 0.1, 0.8, 8).at(y=0.02)).at(y=y)
    return join(stem(rng, 0.055, y, paint), middle, mirrored(join(arm, outer)))


def melted_candles(rng: Random) -> Mesh:
    parts = [spun([(1, 0), (0.95, 0.7), (0.8, 1)], 0.08, 0.007, WAX, 12)]
    for n, height in enumerate((0.15, 0.1, 0.06)):
        radius, height = rng.uniform(0.02, 0.028), height * rng.uniform(0.8, 1.2)
        drip = egg(0.006, height * 0.25, 0.006, WAX, 5).at(radius, height * 0.72)
        stub = join(
            candle(radius, height, 0 if n else 0.7, 12), around(drip, 3, rng.uniform(0, 90))
        )
        parts.append(stub.at(z=-0.038).turned(n * 120 + 20))
    return join(parts).grounded()


def oil_lamp(rng: Random) -> Mesh:
    height, radius = rng.uniform(0.13, 0.16), rng.uniform(0.05, 0.062)
    font = bend((0.25, 0.3), (1.35, 0.45), (1.1, 0.8), (0.4, 0.85))
    base = spun([(0.9, 0), (0.8, 0.06), (0.3, 0.16), *font, (0.55, 1)], radius, height, BRASS)
    chimney = spun(
        bend((0.55, 0), (1.6, 0.25), (0.35, 0.45), (0.42, 1), steps=7), 0.046, 0.145, LIT
    )
    base = dipped(base, rng.choice((BRASS, bottle_glass(rng))), height * 0.3, height * 0.85)
    return join(base, chimney.at(y=height), glow(0.8).at(y=height + 0.05))


def lantern(rng: Random) -> Mesh:
    paint, sides = rng.choice((IRON, BRASS, COPPER)), rng.choice((4, 6))
    radius, height = rng.uniform(0.055, 0.068), rng.uniform(0.11, 0.14)
    base = spun([(1.15, 0), (1.15, 0.6), (1, 1)], radius, 0.025, paint, sides)
    roof = spun(
        [(1.2, 0), (1.2, 0.12), (0.4, 0.7), (0.4, 0.85), (0.5, 0.87), (0, 1)],
        radius,
        0.07,
        paint,
        sides,
    )
    bars = around(cylinder(0.005, height, paint, 5).at(z=-radius * 0.92), sides)
    panes = join(cylinder(radius * 0.88, height, LIT, sides), bars, glow(0.8).at(y=height / 2))
    loop = forward(ring(0.024, 0.0035, paint, 12)).at(y=height + 0.11)
    return join(
        join(base, panes.at(y=0.025), roof.at(y=height + 0.025)).turned(45), loop
    ).grounded()


def table_lamp(rng: Random) -> Mesh:
    height, top = rng.uniform(0.17, 0.23), rng.uniform(0.45, 0.65)
    paint = Paint(rng.choice(("#f4dca4", "#4c9a62", "#e8a868")), glow=0.8)
    shade = spun([(1, 0), (0.98, 0.08), (top + 0.12, 0.55), (top, 1)], 0.098, 0.115, paint, 18)
    shade = dipped(shade, BRASS, 0, 0.01)
    return join(stem(rng, 0.06, height, BRASS), shade.at(y=height), glow(0.8).at(y=height))


def desk_lamp(rng: Random) -> Mesh:
    elbow, head = (rng.uniform(-0.1, -0.06), 0.19), (0.04, rng.uniform(0.28, 0.34))
    hood = spun([(1, 0), (0.85, 0.4), (0.42, 0.7), (0.35, 1)], 0.06, 0.1, TINT._replace(gloss=0.6))
    return join(
        spun([(1, 0), (1, 0.5), (0.2, 1)], 0.07, 0.028, TINT._replace(gloss=0.6)),
        bent(0.006, STEEL, (0, 0.02), elbow),
        bent(0.006, STEEL, elbow, head),
        ball(0.013, IRON, 8).at(*elbow),
        join(hood, ball(0.028, LIT, 8), glow(0.6).at(y=-0.04)).at(y=-0.09).turned(z=32).at(*head),
    ).grounded()


def spirit_burner(rng: Random) -> Mesh:
    height = rng.uniform(0.065, 0.09)
    profile = [*bend((0.8, 0), (1.3, 0.35), (0.35, 0.72)), (0.35, 0.88), (0.1, 0.9), (0.1, 1)]
    body = dipped(spun(profile, rng.uniform(0.042, 0.052), height, GLASS), STEEL, height * 0.72)
    return join(dipped(body, bottle_glass(rng), 0, height * 0.45), flame(0.05, 0.4).at(y=height))
