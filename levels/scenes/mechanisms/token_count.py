"""Counting tokens of several shapes on a rack that is too long for one view."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import cycle
from random import Random

from levels.puzzles.layout import because, listed
from levels.question import Shortcut
from levels.scenes.art.lettering import EMBLEMS, character
from levels.scenes.art.locks import dial_places
from levels.scenes.art.paints import BRASS, DARK_WOOD, WEAVE
from levels.scenes.board import long_views
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Answers, Design, Mechanism, Prop, Sight, codes, of_kind
from levels.scenes.mesh import Mesh, Paint, cos_sin, join
from levels.scenes.solids import ball, box, cylinder, extrude
from levels.scenes.spec import Thing
from levels.scenes.stages import FIELD, STRIDE, view_centres

_SIZE, _PITCH, _ROWS = 0.018, 0.045, 3
_RISE, _TREAD = 0.058, 0.04
_TINTS = ("#e5533d", "#f2c230", "#46b877", "#5a9bf0", "#f0f0ea", "#e98ccb")


def _polygon(corners: int, *reaches: float) -> list[tuple[float, float]]:
    points = (cos_sin(90 + 360 * n / corners) for n in range(corners))
    return [(x * reach, y * reach) for (x, y), reach in zip(points, cycle(reaches))]


_SHAPES = EMBLEMS | {
    "pentagon": _polygon(5, 0.52),
    "hexagon": _polygon(6, 0.52),
    "six-pointed star": _polygon(12, 0.55, 0.27),
    "four-pointed star": _polygon(8, 0.56, 0.22),
}


def token(rng: Random, shape: str) -> Mesh:
    """A flat shape that stands on a peg. It is centred on the origin."""
    outline = [(x * _SIZE, y * _SIZE) for x, y in _SHAPES[shape]]
    return extrude(outline, 0.003, Paint("tint", gloss=0.5, glow=0.15))


def peg(rng: Random) -> Mesh:
    return join(cylinder(0.0016, 0.024, BRASS, 6), cylinder(0.007, 0.003, BRASS, 8)).at(z=-0.0017)


def rack(rng: Random, views: int) -> Mesh:
    """Steps of dark felt. A brass knob marks each stretch that two views share."""
    width, felt = STRIDE * views + 0.01, Paint("#22303a", WEAVE, gloss=0)
    top = _RISE * _ROWS + 0.012
    steps = [(0.012 + _RISE * row, 0.06 - _TREAD * row) for row in range(_ROWS)]
    side = extrude(
        [(-0.075, 0), (0.07, 0), (0.07, 0.02), (-0.055, top + 0.008), (-0.075, top + 0.008)],
        0.008,
        DARK_WOOD,
    )
    return join(
        [box(width, height, _TREAD, felt).at(z=z - _TREAD / 2) for height, z in steps],
        box(width, top, 0.012, felt).at(z=-0.066),
        box(width, 0.01, 0.02, DARK_WOOD, 0.003).at(0, top, -0.065),
        [side.turned(-90).at(x) for x in (-width / 2, width / 2 + 0.008)],
        [
            ball(0.011, BRASS).at(x + STRIDE / 2, top + 0.019, -0.065)
            for x in view_centres(views)[:-1]
        ],
    )


def answers(hard: Difficulty) -> Answers:
    return Answers("12345678" if hard.clues >= 8 else "12345", hard.length, repeats=True)


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    centres = view_centres(long_views(hard))
    pool, length = list(_SHAPES if hard.fineness >= 2 else EMBLEMS), len(answer)
    shapes = rng.sample(pool, min(length + 1 + hard.lookalikes // 3, len(pool)))
    columns = round(STRIDE * len(centres) / _PITCH)
    spots = [
        (round((column - (columns - 1) / 2) * _PITCH + rng.uniform(-0.004, 0.004), 4), row)
        for column in range(columns)
        for row in range(_ROWS)
    ]
    rng.shuffle(spots)
    tints = {spot: rng.choice(_TINTS) for spot in spots}
    spare = len(spots) - length * int(answers(hard).symbols[-1])
    others = rng.choices(shapes[length:], k=min(4 + 2 * hard.lookalikes, spare))
    shapes = shapes[:length]
    # First two in the middle of each view, which no other sees, then one where views overlap.
    anchors = [*centres, *centres, *(x + STRIDE / 2 for x in centres[:-1])]
    first = [
        spots.pop(next(n for n, (x, _) in enumerate(spots) if abs(x - at) < 0.03)) for at in anchors
    ]
    wanted = [shape for shape, digit in zip(shapes, answer, strict=True) for _ in range(int(digit))]
    dealt = others + wanted
    rng.shuffle(dealt)
    placed = dict(zip(first + spots, dealt, strict=False))

    things = [Thing(rack, (len(centres),))]
    for (x, row), shape in placed.items():
        y, z = 0.012 + _RISE * row, 0.045 - _TREAD * row
        piece = Thing(token, (shape,), tint=tints[x, row], detail=_SIZE, needed=True)
        things += [Thing(peg).at(x, y, z), piece.at(x, y + 0.024, z)]
    sights = [
        _sight([s for (x, _), s in placed.items() if abs(x - at) < STRIDE / 2], shapes)
        for at in centres
    ]
    seen = [Counter(s for (x, _), s in placed.items() if abs(x - at) < FIELD / 2) for at in centres]
    lazy = [*seen, sum(seen, Counter[str]())]
    return Design(
        [Prop(things, sights)],
        _lock(shapes),
        "Each digit counts the rack's tokens of the shape over that dial of the door's lock.",
        f"Counting each token once, {because(shapes, answer)}.",
        [
            Shortcut(kind="one_source", answer="".join(str(min(9, each[s])) for s in shapes))
            for each in lazy
        ],
    )


def _sight(mine: Sequence[str], shapes: Sequence[str]) -> Sight:
    counts = [(shape, str(mine.count(shape))) for shape in shapes]
    text = listed(f"{shape} {count}" for shape, count in counts)
    return Sight(
        f"its stretch of the rack, with tokens: {text}", [(s, "count", n) for s, n in counts]
    )


def _lock(shapes: Sequence[str]) -> Prop:
    things = []
    for x, shape in zip(dial_places(len(shapes)), shapes, strict=True):
        sample = Thing(token, (shape,), tint="#d9c9a0", detail=_SIZE, needed=True)
        things += [sample.at(x, 0.025), Thing(character, ("#", 0.016)).at(x, -0.02, 0.0003)]
    text = f"a lock that asks for the number of each of {listed(shapes)}"
    return Prop(things, [Sight(text, [("shapes", "order", listed(shapes))])])


def solve(things: Sequence[Thing]) -> Iterable[str]:
    tokens, door = of_kind(things, token), of_kind(things, character)[0].piece
    asked = [thing.params for thing in tokens if thing.piece == door]
    counts = Counter(thing.params for thing in tokens if thing.piece != door)
    # A token that cannot be made out might be of any shape.
    return codes([str(counts[shape]) if shape and not counts[()] else None for shape in asked])


MECHANISM = Mechanism("token_count", design, solve, "tokens on the rack", answers, views=long_views)
