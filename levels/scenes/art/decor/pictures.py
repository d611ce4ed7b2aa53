"""What hangs in frames, and stained glass. None has a letter or a number, as a clue would."""

from itertools import product
from random import Random

import numpy as np
from PIL import Image

from levels.scenes.art.decor.canvas import Canvas, Spot, mix
from levels.scenes.art.decor.relief import polar, star, symmetric
from levels.scenes.art.paints import noise

_SPECTRUM = ("#e0483e", "#f08c34", "#f4d444", "#5ab552", "#3f8fd8", "#7a55c0")


def flowers(seed: int) -> Image.Image:
    rng = Random(seed)
    view = Canvas(*(("#2c3a34", "#4d5a44"), ("#3a2a2c", "#6a4c38"))[seed % 2])
    view.halo(0.45, 0.4, 0.55, "#8f8560")
    view.block(0, 0.78, 1, 1, "#7a4c2a")
    view.blob(0.56, 0.86, 0.2, "#00000050", 0.03)
    china = ("#3f66a8", "#c9b48c")[seed % 2]
    view.block(0.42, 0.55, 0.58, 0.86, china)
    view.blob(0.5, 0.73, 0.15, china, 0.13)
    view.halo(0.45, 0.7, 0.06, "#ffffff")
    for _ in range(26):
        tip = _near((0.5, 0.52), rng.uniform(0.25, 0.4), rng.uniform(165, 375))
        view.leaf(
            (0.5, 0.54), tip, 0.08, mix("#2c5430", "#7fa050", rng.random()), rng.uniform(-0.2, 0.2)
        )
    for bloom in range(15):
        x, y = _near((0.5, 0.39), 0.26 * (1 - bloom / 15) ** 0.5, bloom * 137.5)
        colour, y = (
            rng.choice(("#d8453c", "#f4e8cf", "#eeb03c", "#e58fa0")),
            0.39 + (y - 0.39) * 0.75,
        )
        for petal in range(7):
            view.blob(
                *_near((x, y), 0.036, petal * 51.4), 0.026, mix(colour, "#502020", rng.random() / 4)
            )
        view.blob(x, y, 0.018, "#8a5a1c")
    return view.image(0.07)


def sitter(seed: int) -> Image.Image:
    """A silhouette in profile, as on a cameo."""
    view, ink = Canvas("#ead9b0", "#d2b884"), "#2c2428"
    view.halo(0.5, 0.45, 0.4, "#fff4d8")
    face = [(0.61, 0.3), (0.635, 0.37), (0.63, 0.395), (0.685, 0.455), (0.64, 0.475), (0.65, 0.5)]
    face += [(0.63, 0.51), (0.64, 0.525), (0.625, 0.54), (0.63, 0.575), (0.54, 0.585), (0.54, 0.66)]
    bust = [(0.68, 0.8), (0.69, 0.86), (0.45, 0.83), (0.26, 0.86), (0.29, 0.76), (0.41, 0.63)]
    view.shape([*face, *bust, (0.41, 0.45)], ink)
    view.blob(0.475, 0.4, 0.16, ink, 0.145)
    if seed % 2:
        view.shape([(0.32, 0.33), (0.3, 0.14), (0.6, 0.12), (0.61, 0.31)], ink)
        view.leaf((0.2, 0.33), (0.74, 0.29), 0.04, ink, 0.02)
        view.shape([(0.41, 0.6), (0.56, 0.63), (0.61, 0.72), (0.39, 0.64)], "#f8f0dc")
    else:
        view.blob(0.32, 0.3, 0.1, ink, 0.085)
        view.leaf((0.37, 0.33), (0.5, 0.14), 0.14, "#8c2f38", 0.15)
        for pearl in range(7):
            view.blob(0.405 + pearl * 0.026, 0.655 + pearl**0.6 * 0.016, 0.011, "#f8f0dc")
    return view.image(0.05)


def reflection() -> Image.Image:
    view = Canvas("#d5e4e6", "#a3bcc4", "#8497a0", size=128)
    for x, wide in ((0.55, 0.2), (0.83, 0.05), (1.3, 0.1)):
        view.shape([(x, 0), (x + wide, 0), (x + wide - 0.7, 1), (x - 0.7, 1)], "#ffffff48")
    return view.image()


def coasts(seed: int) -> Image.Image:
    view, ink = Canvas("#b9cdb8", "#c9d2b0"), "#6a4c2c"
    for line in range(1, 6):
        view.line([(line / 6, 0), (line / 6, 1)], ink + "40", 0.003)
        view.line([(0, line / 6), (1, line / 6)], ink + "40", 0.003)
    for n, (x, y, size) in enumerate(
        ((0.24, 0.3, 0.23), (0.78, 0.3, 0.13), (0.68, 0.74, 0.19), (0.52, 0.16, 0.04))
    ):
        bays = sum(noise(seed * 9 + n + k, 5 * 3**k, 1, 128)[0] / 2.4**k for k in range(3))
        reach = size * (1 + 0.35 * np.asarray(bays))
        for grow, colour in ((1.14, "#8fb0a8"), (1.03, ink), (1, "#e6cf98"), (0.6, "#c4bb7c")):
            shore = [
                _near((x, y), far * grow, way * 360 / 128) for way, far in enumerate(reach.tolist())
            ]
            view.shape(shore, colour)
    for radius, points, colour in ((0.09, 8, ink), (0.13, 4, "#a8382c")):
        view.shape([(0.22 + x * 0.8, 0.77 + y) for x, y in star(radius, points, 0.3)], colour)
    border = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
    view.line(border, ink, 0.075)
    view.line(border, "#ead8a8", 0.06)
    return view.image(0.07)


def planets(seed: int) -> Image.Image:
    rng, view = Random(seed), Canvas("#18244a", "#2a3c6c")
    for _ in range(120):
        view.blob(rng.random(), rng.random(), rng.uniform(0.001, 0.004), "#ffffffc0")
    view.halo(0.5, 0.5, 0.14, "#ffd870")
    view.blob(0.5, 0.5, 0.06, "#ffd458")
    for orbit, colour in enumerate(("#c9a888", "#5aa0d8", "#d8704a", "#e4c490")):
        view.hoop(0.5, 0.5, 0.15 + 0.085 * orbit, "#9fb4e080", 0.004)
        x, y = _near((0.5, 0.5), 0.15 + 0.085 * orbit, rng.uniform(0, 360))
        view.blob(x, y, 0.02 + 0.008 * orbit, colour)
    view.blob(x, y, 0.08, "#f4e4c0b0", 0.012)
    return view.image()


def cell(seed: int) -> Image.Image:
    rng, view = Random(seed), Canvas("#f2eedc")
    hue = ("#5f9e58", "#d0707a")[seed % 2]
    wall = (0.39 + 0.03 * noise(seed, 6, 1, 64)[0]).tolist()
    for grow, pale in ((1, 0), (0.95, 0.4), (0.9, 0.72)):
        spots = [_near((0.5, 0.5), far * grow, way * 360 / 64) for way, far in enumerate(wall)]
        view.shape(spots, mix(hue, "#fff8dc", pale))
    for _ in range(70):
        view.blob(*_near((0.5, 0.5), rng.uniform(0.1, 0.32), rng.uniform(0, 360)), 0.005, hue)
    for body in range(7):
        start = _near((0.5, 0.5), rng.uniform(0.2, 0.27), body * 51)
        end = _near(start, 0.13, body * 51 + rng.uniform(95, 120))
        view.leaf(start, end, 0.22, rng.choice(("#e08a3c", "#4a94b8", hue)), 0.1)
    for radius, colour in ((0.12, "#6a4c94"), (0.105, "#a88cc8"), (0.045, "#5a3c84")):
        view.blob(0.49, 0.5, radius, colour)
    return view.image(0.03)


def prism(seed: int) -> Image.Image:
    """With the spectrum that it makes of sunlight."""
    view = Canvas(*(("#23485a", "#16303e"), ("#e8e2cc", "#c9c4b0"))[seed % 2])
    view.halo(0.1, 0.2, 0.25, "#ffe9a0")
    view.shape([(0.1, 0.17), (0.4, 0.48), (0.38, 0.52), (0.08, 0.23)], "#fffbe8")
    view.blob(0.1, 0.2, 0.07, "#ffd458")
    for n, colour in enumerate(_SPECTRUM):
        view.shape([(0.42, 0.52), (1, 0.5 + n * 0.065), (1, 0.565 + n * 0.065)], colour)
    view.shape([(0.45, 0.3), (0.66, 0.76), (0.22, 0.76)], "#a8dcecc0")
    view.shape([(0.45, 0.3), (0.66, 0.76), (0.73, 0.66)], "#6aaec8d0")
    return view.image()


def stained_glass(seed: int) -> Image.Image:
    rng, view, lead = Random(seed), Canvas("#000000"), "#26222c"
    jewels = ("#3f78d8", "#d83c48", "#3fae78")
    ground, petal, leaf = (jewels[(seed + n) % 3] for n in range(3))

    def piece(spots: list[Spot], colour: str) -> None:
        view.shape(spots, mix(colour, "#fff8e0", rng.uniform(0, 0.35)))
        view.line([*spots, spots[0]], lead, 0.009)

    for column, row in product(range(13), repeat=2):
        if (column + row) % 2:
            quarry = [((column + x) / 12, (row + y) / 12) for x, y in star(1, 2, 1)]
            piece(quarry, mix(ground, "#8fc8f0", 0.45))
    for x, row in product((0, 0.92), range(10)):
        border = [
            (x, row / 10),
            (x + 0.08, row / 10),
            (x + 0.08, row / 10 + 0.1),
            (x, row / 10 + 0.1),
        ]
        piece(border, "#f4c040" if row % 2 else petal)
    for y, size, count in ((0.44, 0.37, 8 + 2 * seed), (0.86, 0.15, 4)):
        # The pane is taller than wide, so circles are drawn squat.
        def placed(far: float, way: float, y: float = y, size: float = size) -> Spot:
            across, down = polar(far * size, way)
            return 0.5 + across, y + down * 0.77

        for n in range(24):
            piece([placed(0, 0), placed(1, n * 15), placed(1, n * 15 + 15)], "#f4c040")
        piece([placed(0.86, n * 15) for n in range(24)], leaf)
        for n in range(count):
            lobe = symmetric([(0, 0), (0.5, 0.6), (0.35, 0.76), (0, 0.86)])
            piece(
                [placed(far, (n + way) * 360 / count) for way, far in lobe],
                petal if n % 2 else "#f8ecd0",
            )
        piece([placed(0.22, n * 30) for n in range(12)], "#f4c040")
    return view.image(0.05)


def _near(centre: Spot, distance: float, degrees: float) -> Spot:
    x, y = polar(distance, degrees)
    return centre[0] + x, centre[1] + y
