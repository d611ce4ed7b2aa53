"""A rule to be induced: solved plaques show beads over a digit, and the lock shows beads alone.

A digit counts the beads of some colour, of some shape, or of both.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from random import Random

from levels.puzzles.layout import listed
from levels.question import Shortcut
from levels.scenes.art.lettering import EMBLEMS, character, character_clue
from levels.scenes.art.locks import dial_places
from levels.scenes.art.paints import BRASS, DARK_WOOD
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Answers, Design, Mechanism, Prop, Sight, codes, nearest, of_kind
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, extrude, sheet
from levels.scenes.spec import Thing

Bead = tuple[str, str]
Beads = tuple[Bead, ...]
# The beads that count.
Rule = frozenset[Bead]

_COLOURS = {"red": "#f0483e", "yellow": "#ffdf1f", "blue": "#5aa6ff"}
_SHAPES = ("circle", "square", "triangle")
_ALL = tuple(product(_COLOURS, _SHAPES))
_SIZE, _PITCH, _PLAQUES = 0.013, 0.016, 4


def _rules() -> dict[str, Rule]:
    """Simplest first. All are ruled out but one, though only the first few are ever asked."""
    single = {w: frozenset(bead for bead in _ALL if w in bead) for w in (*_COLOURS, *_SHAPES)}
    both = {" ".join(bead): frozenset([bead]) for bead in _ALL}
    either = {f"{a} or {b}": single[a] | single[b] for a, b in combinations(single, 2)}
    others = {f"not {name}": frozenset(_ALL) - rule for name, rule in (both | either).items()}
    named: dict[Rule, str] = {}
    for name, rule in (single | both | either | others | {"any": frozenset(_ALL)}).items():
        named.setdefault(rule, name)
    return {name: rule for rule, name in named.items()}


_RULES = _rules()


def beads(rng: Random, row: Beads) -> Mesh:
    """Three across and four down at most, on a dark tile."""
    parts = [sheet(0.052, 0.07, Paint("#11171b", gloss=0)).at(z=0.0003)]
    for number, (colour, shape) in enumerate(row):
        outline = [(x * _SIZE, y * _SIZE) for x, y in EMBLEMS[shape]]
        bead = extrude(outline, 0.002, Paint(_COLOURS[colour], gloss=0.4, glow=0.3))
        parts.append(bead.at((number % 3 - 1) * _PITCH, (1.5 - number // 3) * _PITCH, 0.0003))
    return join(parts)


def plaques(rng: Random) -> Mesh:
    """Like the lock, with an arrow from each tile down to its digit."""
    arrow = extrude([(0, 0), (0.008, 0.01), (-0.008, 0.01)], 0.002, BRASS)
    return join(
        box(0.37, 0.18, 0.014, BRASS, 0.005).at(0, 0.008, -0.009),
        box(0.35, 0.16, 0.002, Paint("#263238", gloss=0.25)).at(0, 0.018, -0.001),
        box(0.26, 0.014, 0.08, DARK_WOOD, 0.004).at(z=-0.015),
        [arrow.at(x, 0.072) for x in dial_places(_PLAQUES)],
    )


def _count(rule: Rule, row: Beads) -> int:
    return sum(bead in rule for bead in row)


def _row(rng: Random, rule: Rule, digit: int, most: int) -> Beads:
    inside, outside = ([bead for bead in _ALL if (bead in rule) == side] for side in (True, False))
    row = rng.choices(inside, k=digit) + rng.choices(outside, k=rng.randint(1, most - digit))
    return tuple(rng.sample(row, len(row)))


def _fitting(solved: Sequence[tuple[Beads, int]]) -> list[Rule]:
    return [r for r in _RULES.values() if all(_count(r, row) == digit for row, digit in solved)]


def _boards(rng: Random, rule: Rule, count: int, most: int) -> tuple[list[list[Beads]], list[Rule]]:
    """Boards that together leave only `rule`, and for each the rival that only it rules out."""
    near = sorted(_RULES.values(), key=lambda other: len(other ^ rule))[1:9]
    while True:
        rivals, boards = rng.sample(near, count), []
        for own in rivals:
            rows = (_row(rng, rule, rng.randint(1, 4), most) for _ in range(400))
            spared = [rival for rival in rivals if rival != own]
            fit = (row for row in rows if all(_count(r, row) == _count(rule, row) for r in spared))
            boards.append([row for row, _ in zip(fit, range(_PLAQUES), strict=False)])
        solved = [(row, _count(rule, row)) for board in boards for row in board]
        if len(solved) == count * _PLAQUES and _fitting(solved) == [rule]:
            return boards, rivals


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    name = rng.choice(list(_RULES)[: 6 if hard.clues <= 4 else 15 if hard.clues <= 12 else 30])
    rule, most = _RULES[name], min(7 + hard.lookalikes // 3, 12)
    boards, rivals = _boards(rng, rule, min(1 + hard.clues // 5, 3), most)
    asked: list[Beads] = []
    # The lock must tell each rival apart, or its board would not be needed.
    while any(all(_count(r, row) == _count(rule, row) for row in asked) for r in rivals):
        asked = [_row(rng, rule, int(digit), most) for digit in answer]
    props = []
    for board in boards:
        things = [Thing(plaques)]
        for x, row in zip(dial_places(_PLAQUES), board, strict=True):
            digit = character_clue(str(_count(rule, row)), hard.lettering(0.018), True)
            things += [_tile(row).at(x, 0.128), digit.at(x, 0.048, 0.0003)]
        facts = [(f"tile of {_told(row)}", "digit", str(_count(rule, row))) for row in board]
        props.append(
            Prop(things, [Sight("; ".join(f"a {s} over {d}" for s, _, d in facts), facts)])
        )
    tiles = [_tile(row).at(x, 0.01) for row, x in zip(asked, dial_places(len(answer)), strict=True)]
    facts = [(f"tile {number}", "beads", _told(row)) for number, row in enumerate(asked, 1)]
    lazy = ("".join(str(min(9, _count(rival, row))) for row in asked) for rival in rivals)
    return Design(
        props,
        Prop(tiles, [Sight("a lock with " + "; ".join(f"{s}: {b}" for s, _, b in facts), facts)]),
        "Work out from the solved plaques which beads a digit counts, and count those on the lock.",
        f"A digit counts the beads that are {name}.",
        [Shortcut(kind="one_source", answer=each) for each in lazy],
    )


def _tile(row: Beads) -> Thing:
    return Thing(beads, (row,), detail=_SIZE, needed=True)


def _told(row: Beads) -> str:
    return listed(map(" ".join, row))


def solve(things: Sequence[Thing]) -> Iterable[str]:
    tiles, digits = of_kind(things, beads), of_kind(things, character)
    over = {nearest(digit, tiles): digit for digit in digits}
    solved = [(t.params[0], int(d.params[0])) for t, d in over.items() if t.params and d.params]
    asked = [tile.params for tile in tiles if tile not in over]
    if not all(asked):
        return codes([None] * len(asked))
    found = ("".join(str(_count(r, row) % 10) for (row,) in asked) for r in _fitting(solved))
    return dict.fromkeys(found)


MECHANISM = Mechanism(
    "examples", design, solve, "solved plaques", lambda hard: Answers("012345", hard.length, True)
)
