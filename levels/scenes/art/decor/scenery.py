"""Views of the outdoors, for windows and paintings. Each is drawn from a seed."""

from random import Random

from PIL import Image

from levels.scenes.art.decor.canvas import Canvas, mix
from levels.scenes.art.paints import noise

# The sky from top to horizon, then the land or water, and leaves.
_WEATHERS = (
    ("#5b9fdc", "#a9d3ee", "#f4f1d8", "#5f9a42", "#2f6b38"),
    ("#5a6aa8", "#e9a184", "#ffe09a", "#6b7a38", "#39502f"),
    ("#79a9c4", "#cfe0d6", "#fbe9bd", "#b39440", "#b0562a"),
)


def countryside(seed: int) -> Image.Image:
    rng = Random(seed)
    *sky, grass, leaves = _WEATHERS[seed % 3]
    view = _sky(rng, *sky)
    view.hills(_skyline(seed, 0.5, 0.1, 5), mix(sky[1], "#5d6f9e", 0.55))
    for layer in range(3):
        line, haze = _skyline(seed + layer + 1, 0.6 + 0.12 * layer, 0.05, 3), 0.42 - 0.2 * layer
        view.hills(line, mix(grass, sky[2], haze))
        if layer == 1:
            _cottage(view, rng.uniform(0.35, 0.65), max(line) + 0.01)
        for _ in range(7 - 2 * layer):
            x = rng.random() if layer < 2 else rng.choice((0.04, 0.8)) + rng.uniform(0, 0.16)
            size = rng.uniform(0.8, 1.2) * (0.06, 0.11, 0.36)[layer]
            _tree(view, rng, (x, line[int(x * 63)] + size / 4), size, mix(leaves, sky[1], haze))
    return view.image(0.04)


def seascape(seed: int) -> Image.Image:
    rng = Random(seed)
    *sky, _, leaves = _WEATHERS[seed % 3]
    view = _sky(rng, *sky)
    x = rng.choice((0.12, 0.86))
    for offset, high in ((0, 0.11), (0.12, 0.05), (-0.1, 0.07)):
        view.blob(x + offset, 0.61, 0.13, mix(leaves, sky[1], 0.35 + high * 2), high)
    for row in range(14):
        y, water = (
            0.6 + 0.4 * (row / 14) ** 1.5,
            mix(mix(sky[1], "#2b8fa8", 0.6), "#134a70", row / 15),
        )
        view.hills(_skyline(seed + row, y, 0.0012 * row, 22 - row), water)
        for _ in range(5):
            start = rng.random()
            view.leaf(
                (start, y + 0.015), (start + 0.03 + row * 0.008, y + 0.015), 0.04, "#ffffff90"
            )
        if row == 6:
            _ship(view, rng.uniform(0.38, 0.62), y + 0.025, rng.uniform(0.3, 0.42))
    return view.image(0.04)


def mountains(seed: int) -> Image.Image:
    """Under snow."""
    rng = Random(seed)
    sky = _WEATHERS[seed % 3][:3]
    view = _sky(rng, *sky)
    for x in rng.sample((0.05, 0.35, 0.62, 0.95), 4):
        top = rng.uniform(0.22, 0.42)
        view.shape([(x, top), (x + 0.4, top + 0.5), (x - 0.4, top + 0.5)], "#8296ba")
        hem = [(x + n * 0.04, top + 0.15 + n % 2 * rng.uniform(0.02, 0.07)) for n in range(-3, 4)]
        view.shape([(x, top), (x - 0.12, top + 0.15), *hem, (x + 0.12, top + 0.15)], "#ffffff")
        crest = [(x + rng.uniform(-0.02, 0.04), top + n * 0.1) for n in range(1, 6)]
        view.shape([(x, top), *crest, (x + 0.4, top + 0.5)], "#32467c48")
    for layer in range(3):
        line, haze = _skyline(seed + layer, 0.68 + 0.1 * layer, 0.03, 3), 0.5 - 0.25 * layer
        view.hills(line, mix("#ffffff", "#a9c0e4", haze))
        for _ in range((16, 7, 3)[layer]):
            x, size = rng.random(), rng.uniform(0.8, 1.2) * (0.1, 0.19, 0.38)[layer]
            _fir(view, x, line[int(x * 63)] + size / 6, size, mix("#1f4d42", "#a9c0e4", haze))
    for _ in range(90):
        view.blob(rng.random(), rng.random(), rng.uniform(0.002, 0.005), "#ffffffd0")
    return view.image(0.02)


def city(seed: int) -> Image.Image:
    rng = Random(seed)
    sky = _WEATHERS[seed % 3][:3]
    view = _sky(rng, *sky)
    for layer in range(3):
        x = -0.03
        while x < 1:
            wide, top = (
                rng.uniform(0.07, 0.12) + 0.02 * layer,
                rng.uniform(0.36, 0.6) + 0.14 * layer,
            )
            stone = mix(rng.choice(("#3f5470", "#5a5a74", "#74605c")), sky[1], 0.7 - 0.3 * layer)
            view.block(x, top, x + wide, 1, stone)
            view.block(x + wide * 0.2, top - 0.02, x + wide * 0.5, top, stone)
            for pane in range(60 if layer else 0):
                left, up = x + wide * (0.14 + pane % 3 * 0.27), top + 0.02 + pane // 3 * 0.04
                glass = "#ffe9a8" if rng.random() < 0.25 else "#ffffff40"
                view.block(left, up, left + wide * 0.17, up + 0.02, glass)
            x += wide + 0.008
    return view.image()


def _skyline(seed: int, level: float, swing: float, bumps: int) -> list[float]:
    line = noise(seed, bumps, 1, 64)[0] + 0.2 * noise(seed + 1, bumps * 3, 1, 64)[0]
    return [level + swing * height for height in line.tolist()]


def _sky(rng: Random, top: str, middle: str, horizon: str) -> Canvas:
    view = Canvas(top, middle, horizon, horizon)
    x, y = rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.4)
    view.halo(x, y, 0.2, "#fff6d8")
    view.blob(x, y, 0.04, "#fffdf0")
    for _ in range(4):
        x, y = rng.random(), rng.uniform(0.08, 0.4)
        for puff in range(-3, 4):
            high = rng.uniform(0.7, 1.2) * (0.034 - 0.007 * abs(puff))
            view.blob(x + puff * 0.032, y - high, 0.045, mix(horizon, "#ffffff", 0.7) + "b0", high)
    return view


def _tree(view: Canvas, rng: Random, foot: tuple[float, float], size: float, leaves: str) -> None:
    x, y = foot
    view.shape([(x - size / 18, y), (x + size / 18, y), (x, y - size)], "#4a3524")
    for dab in range(24):
        light = dab / 24
        across, up = rng.uniform(-0.27, 0.27), rng.uniform(0.45, 0.75) + 0.25 * light
        colour = mix(leaves, "#f4eb9a", 0.35 * light * rng.random())
        view.blob(x + across * size * (1.2 - 0.6 * light), y - up * size, size * 0.12, colour)


def _fir(view: Canvas, x: float, y: float, size: float, needles: str) -> None:
    for tier in range(5):
        low, wide = y - size * tier * 0.18, size * (0.27 - 0.045 * tier)
        tip = x, low - size * 0.32
        view.shape([tip, (x - wide, low), (x, low + size * 0.03), (x + wide, low)], needles)
        view.shape([tip, (x - wide * 0.8, low - size * 0.06), (x, low - size * 0.13)], "#f2f7ff")


def _cottage(view: Canvas, x: float, y: float) -> None:
    view.block(x - 0.055, y - 0.05, x + 0.055, y, "#f6ecd4")
    view.block(x + 0.02, y - 0.11, x + 0.033, y - 0.06, "#7a4a38")
    roof = ((-0.07, 0.05), (-0.04, 0.095), (0.04, 0.095), (0.07, 0.05))
    view.shape([(x + across, y - up) for across, up in roof], "#a8482f")
    for left in (-0.038, -0.007, 0.024):
        view.block(x + left, y - 0.037, x + left + 0.014, y - 0.017, "#4b4f5e")


def _ship(view: Canvas, x: float, y: float, size: float) -> None:
    def placed(*spots: tuple[float, float]) -> list[tuple[float, float]]:
        return [(x + across * size, y - up * size) for across, up in spots]

    for mast, high in ((-0.26, 0.75), (0, 1), (0.24, 0.85)):
        view.line(placed((mast, 0), (mast, high + 0.06)), "#3a2618")
        view.shape(placed((mast, high), (mast, high + 0.06), (mast + 0.1, high + 0.03)), "#b8322a")
        for tier in range(3):
            low, wide = 0.2 + (high - 0.22) * tier / 3, 0.125 - 0.025 * tier
            top = low + (high - 0.3) / 3
            left = (mast - wide, top), (mast - wide + 0.03, (low + top) / 2), (mast - wide, low)
            right = [(across + 2 * wide, up) for across, up in left[::-1]]
            view.shape(placed(*left, *right), "#fff8e6" if tier % 2 else "#eee0c4")
    view.shape(placed((0.28, 0.8), (0.62, 0.22), (0.4, 0.22)), "#fff8e6")
    deck = (-0.46, 0.2), (-0.25, 0.19), (-0.24, 0.13), (0.3, 0.13), (0.64, 0.22), (0.42, 0.1)
    view.shape(placed(*deck, (0.33, -0.03), (-0.38, -0.03)), "#4a2c1a")
    view.line(placed((-0.41, 0.08), (0.39, 0.08)), "#d9a845")
