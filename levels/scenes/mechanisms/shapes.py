"""Shapes that have no name, to be found among many on boards of numbered cards."""

from random import Random

from levels.scenes.art.displays import CARD, board
from levels.scenes.blots import DETAIL, KEY, Reaches, outline, same, samples, told, twins
from levels.scenes.ladder import Difficulty
from levels.scenes.matching import Matching, Params, Shown
from levels.scenes.mechanism import Design, Mechanism
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import sheet

_INK = Paint("#20283c", gloss=0)


def blot(rng: Random, reaches: Reaches, turn: int) -> Mesh:
    return outline(reaches, turn, _INK)


def blot_card(rng: Random, reaches: Reaches, turn: int) -> Mesh:
    return join(sheet(0.054, 0.064, CARD), blot(rng, reaches, turn).at(z=0.0005))


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    shapes, unlike = samples(rng, len(answer))
    near = [twins(shapes, shape, hard.fineness) or unlike for shape in shapes]

    def posed(shape: Reaches) -> Params:
        return shape, rng.randrange(360) if hard.clues >= 4 else 0

    def other(place: int | None) -> Params:
        return posed(rng.choice(unlike if place is None else near[place]))

    pairs = [((shape, 0), posed(shape)) for shape in shapes]
    columns, rows = min(3 + hard.clues // 7, 6), min(1 + (hard.clues + 2) // 5, 3)
    return _MATCHING.design(answer, hard, rng, pairs, other, board(columns, rows, 0.058, 0.053))


_MATCHING = Matching(
    "shape",
    Shown(blot_card, DETAIL, told, KEY),
    Shown(blot, DETAIL, told, KEY),
    lambda sample, exhibit: same(sample[0], exhibit[0]),
    "Each digit is the number under the very shape that is over that dial of the door's lock, "
    "which may be turned but not mirrored.",
)
MECHANISM = Mechanism("shapes", design, _MATCHING.solve, "shapes on cards")
