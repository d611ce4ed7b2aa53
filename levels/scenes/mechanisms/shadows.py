"""Turned spindles on numbered plinths, matched to their shadows on the lock."""

from random import Random

from levels.scenes.art.displays import plinths
from levels.scenes.ladder import Difficulty
from levels.scenes.matching import Matching, Params, Shown
from levels.scenes.mechanism import Design, Mechanism
from levels.scenes.mesh import Mesh, Paint, cos_sin, join
from levels.scenes.solids import extrude, lathe, sheet

# From the foot up.
Beads = tuple[str, ...]

_STEM, _BEAD, _SHADOW = 0.13, 0.029, 0.0136
# Each bead's radius at each height, in units of its own height.
BEADS: dict[str, list[tuple[float, float]]] = {
    "ball": [(0.43 * x, 0.5 + 0.43 * y) for x, y in map(cos_sin, range(-72, 73, 24))],
    "disc": [(_STEM, 0.41), (0.8, 0.41), (0.8, 0.59), (_STEM, 0.59)],
    "cone": [(_STEM, 0.16), (0.68, 0.16), (_STEM, 0.86)],
    "funnel": [(_STEM, 0.14), (0.68, 0.84), (_STEM, 0.84)],
    "drum": [(_STEM, 0.17), (0.66, 0.17), (0.66, 0.83), (_STEM, 0.83)],
    "stem": [(_STEM, 0.5)],
}
# Colour tells nothing, since a shadow has none.
_COLOURS = ("#d9534a", "#e8b23c", "#4f9fd8", "#62b56a", "#e9dfc8", "#b98ad6")


def _outline(beads: Beads, size: float) -> list[tuple[float, float]]:
    sides = [(r, n + y) for n, bead in enumerate(beads) for r, y in BEADS[bead]]
    ends = [(_STEM, -0.1), *sides, (_STEM, len(beads) + 0.1)]
    return [(r * size, (y + 0.1) * size) for r, y in ends]


def spindle(rng: Random, beads: Beads, colour: str) -> Mesh:
    outline = _outline(beads, _BEAD)
    return lathe([(0, 0), *outline, (0, outline[-1][1])], Paint(colour, gloss=0.5, glow=0.1), 14)


def shadow(rng: Random, beads: Beads) -> Mesh:
    """On a screen that is lit from behind."""
    side = _outline(beads, min(0.02, round(7 * _SHADOW / len(beads), 4)))
    dark = extrude([*side, *((-r, y) for r, y in side[::-1])], 0.0003, Paint("#15131a", gloss=0))
    screen = sheet(0.048, 0.104, Paint("#f6dfa4", gloss=0, glow=0.3))
    return join(screen, dark.at(0, -side[-1][1] / 2, 0.0003))


def apart(first: Beads, second: Beads) -> int:
    """In how many beads they differ, even if one is stood on its head."""
    flipped = [{"cone": "funnel", "funnel": "cone"}.get(bead, bead) for bead in second[::-1]]
    return min(sum(a != b for a, b in zip(first, way, strict=True)) for way in (second, flipped))


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    size = min(3 + (hard.clues + 1) // 4, 7)
    shown: list[Beads] = []

    def fair(beads: Beads, least: int) -> bool:
        # A bare stem at an end, or two in a row, would have to be measured.
        bare = "stem" in (beads[0], beads[-1]) or "stem stem" in " ".join(beads)
        return not bare and all(apart(beads, each) >= least for each in shown)

    def unlike() -> Beads:
        while not fair(beads := tuple(rng.choices(list(BEADS), k=size)), 2):
            pass
        return beads

    def twins(model: Beads) -> list[Beads]:
        """One bead is another, or when finer, two neighbours have changed places."""
        options = [(*model[:n], bead, *model[n + 1 :]) for n in range(size) for bead in BEADS]
        swaps = [(*model[:n], model[n + 1], model[n], *model[n + 2 :]) for n in range(size - 1)]
        if hard.fineness >= 3:
            options += swaps * 4
        return [beads for beads in options if fair(beads, 1)]

    def other(place: int | None) -> Params:
        return unlike() if place is None else rng.choice(near[place]), rng.choice(_COLOURS)

    while len(shown) < len(answer):
        shown.append(unlike())
    near = [twins(beads) for beads in shown]
    pairs = [((beads,), (beads, rng.choice(_COLOURS))) for beads in shown]
    display = plinths(min(3 + hard.clues // 6, 6), 0.066, min(round(size * _BEAD + 0.02, 3), 0.22))
    return _MATCHING.design(answer, hard, rng, pairs, other, display)


def _told(beads: Beads, colour: str = "") -> str:
    return "-".join(beads)


_KEY = "its beads from the foot up"
_MATCHING = Matching(
    "spindle",
    Shown(shadow, _SHADOW, _told, _KEY),
    Shown(spindle, _BEAD / 2, _told, _KEY),
    lambda sample, exhibit: _outline(sample[0], 1) == _outline(exhibit[0], 1),
    "Each digit is the number under the spindle whose shadow is over that dial of the door's lock.",
)
MECHANISM = Mechanism("shadows", design, _MATCHING.solve, "spindles")
