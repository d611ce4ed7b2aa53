"""The paints of furniture and small things, beyond those that all art shares."""

from random import Random

import numpy as np
from PIL import Image

from levels.scenes.art.paints import GRAIN, MOTTLE, WEAVE, grey, noise
from levels.scenes.mesh import Paint
from levels.scenes.textures import Texture


def _boards() -> Image.Image:
    board, across = np.divmod(np.arange(256)[:, None], 64)
    tone = np.array([0.95, 0.85, 0.91, 0.81])[board]
    return grey(tone + 0.04 * noise(21, 3, 90) + 0.03 * noise(22, 2, 20) - 0.4 * (across < 2))


def _wicker() -> Image.Image:
    down, across = np.mgrid[:64, :64] * np.pi / 64
    strand, over = np.abs(np.sin(across * 8)), np.sin(down * 4 + np.pi * (across * 8 // np.pi))
    return grey(0.45 + strand * (0.4 + 0.15 * over))


def _rock() -> Image.Image:
    veins = np.clip(1 - 30 * np.abs(noise(23, 3) + 0.3 * noise(24, 11)), 0, 1)
    rough = 0.05 * noise(25, 5) + 0.035 * noise(26, 19) + 0.03 * noise(27, 90)
    return grey(0.9 + rough - 0.25 * veins * np.maximum(noise(28, 4), 0))


def _masonry() -> Image.Image:
    down, across = np.mgrid[:256, :256]
    course, up = np.divmod(down, 32)
    block, along = np.divmod((across + 32 * (course % 2)) % 256, 64)
    tone = 0.86 + 0.1 * np.sin(course * 12.9 + block * 7.7) + 0.04 * noise(29, 40)
    return grey(np.where((up < 3) | (along < 3), 0.5, tone))


def _furrows() -> Image.Image:
    return grey(0.8 + 0.17 * noise(30, 5, 50) + 0.07 * noise(31, 24, 80))


def _check() -> Image.Image:
    stripe = (np.arange(64) < 24) + 0.6 * (np.arange(64) // 4 == 11)
    return grey(1 - 0.22 * (stripe + stripe[:, None]))


BOARDS = Texture(_boards, metres=0.45)
ROCK = Texture(_rock, metres=0.7)
MASONRY = Texture(_masonry, metres=0.8)
FURROWS = Texture(_furrows, metres=0.4)
CHECK = Texture(_check, metres=0.08)

BARK = Paint("#69492f", FURROWS, gloss=0)
BONE = Paint("#e2d5b5", MOTTLE, gloss=0.2)
BRICK = Paint("#9a5239", MASONRY, gloss=0)
CHINA = Paint("#f1eee4", gloss=0.8)
CLAY = Paint("#b4643c", MOTTLE)
COPPER = Paint("#a85a36", gloss=0.6, metal=1)
CORK = Paint("#b98d5a", MOTTLE)
GLASS = Paint("#bcd9dc", gloss=0.95, glow=0.1)
HOLLOW = Paint("#17120f", gloss=0)
LEAF = Paint("#47853f", gloss=0.3)
LEATHER = Paint("#6b3f24", MOTTLE, gloss=0.3)
LINEN = Paint("#e2d7bd", WEAVE, gloss=0)
MARBLE = Paint("#e6e1d6", ROCK, gloss=0.5)
PAGES = Paint("#eadfc2", gloss=0)
PEWTER = Paint("#767c82", gloss=0.6, metal=0.9)
PLANKS = Paint("wood", BOARDS, gloss=0.15)
ROPE = Paint("#bfa06a", WEAVE, gloss=0)
RUBBER = Paint("#26282c", gloss=0.3)
SACKING = Paint("#b99f70", WEAVE, gloss=0)
STONE = Paint("#a19c90", ROCK, gloss=0.05)
TIMBER = Paint("#d6ae76", GRAIN)
WAX = Paint("#f2e6c4", gloss=0.3, glow=0.25)
WICKER = Paint("#d9ac68", Texture(_wicker, metres=0.08))

DYES = ("#9c3030", "#2c537c", "#35704e", "#c4933e", "#653c6c", "#7a4a2a", "#cdbb92", "#2f767c")
BREWS = ("#3fc46a", "#e0483c", "#3d8fe0", "#e8b02e", "#b04fd0", "#2cc2b8", "tint")
BOTTLE_GLASS = ("#27603a", "#6b3612", "#24508c", "#5c1f2a", "#5f7a2e", "tint")


def toned(paint: Paint, shade: float) -> Paint:
    return paint._replace(shade=paint.shade * shade)


def dyed(rng: Random, gloss: float = 0.2) -> Paint:
    """Often the thing's own tint, so that one form looks different wherever it stands."""
    colour = rng.choice((*DYES, "tint", "tint", "tint"))
    return Paint(colour, gloss=gloss, shade=rng.uniform(0.6, 1.1))


def brew(rng: Random) -> Paint:
    """A bright liquid behind glass."""
    return Paint(rng.choice(BREWS), gloss=0.95, glow=0.25)


def bottle_glass(rng: Random) -> Paint:
    return Paint(rng.choice(BOTTLE_GLASS), gloss=0.95)
