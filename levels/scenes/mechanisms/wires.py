"""Wires that cross on a long board, from lettered terminals in one view to digits in another."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from random import Random

from levels.puzzles.layout import because, listed, spares
from levels.question import DIGITS, Shortcut
from levels.scenes.art.lettering import character, character_clue
from levels.scenes.art.paints import BRASS
from levels.scenes.board import LETTERS, MIDDLE, lettered, long_board, long_views
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import (
    Answers,
    Design,
    Mechanism,
    Prop,
    Sight,
    codes,
    of_kind,
    reading_order,
)
from levels.scenes.mesh import Mesh, Paint, Point, join
from levels.scenes.solids import ball, tube
from levels.scenes.spec import Thing
from levels.scenes.stages import STRIDE, view_centres

_LANE, _TERMINAL, _HEIGHT = 0.034, 0.035, 0.017
# What must be made out is the gap between two wires.
_DETAIL = 0.015
_WIRE = Paint("#e8892b", gloss=0.5, glow=0.1)

# For each step along the board, the lane of each wire, from the top.
Lanes = tuple[tuple[int, ...], ...]


def wires(rng: Random, lanes: Lanes, left: float, right: float) -> Mesh:
    """Only neighbours cross, steeply, and one passes well above the other."""
    count, step, rods = len(lanes[0]), (right - left) / (len(lanes) - 1), []
    for wire in range(count):
        path: list[Point] = [(left, _height(lanes[0][wire], count), 0.003)]
        for number, (before, after) in enumerate(pairwise(lanes)):
            start, end = _height(before[wire], count), _height(after[wire], count)
            over = (end > start) == (number % 2 == 0) and start != end
            for part in (1.0,) if start == end else (0.12, 0.25, 0.38, 0.5, 0.62, 0.75, 0.88, 1.0):
                y = start + (end - start) * part * part * (3 - 2 * part)
                path.append(
                    (left + (number + part) * step, y, 0.003 + 0.026 * over * part * (1 - part))
                )
        rods.append(tube(path, 0.0026, _WIRE))
    return join(rods)


def terminals(rng: Random, views: int, count: int) -> Mesh:
    end, knob = STRIDE * views / 2 - _TERMINAL + 0.003, ball(0.0048, BRASS, 10)
    return join(knob.at(x, _height(n, count), 0.002) for n in range(count) for x in (-end, end))


def _height(lane: int, count: int) -> float:
    return round(((count - 1) / 2 - lane) * min(_LANE, 0.205 / count), 4)


def _weave(rng: Random, count: int, steps: int) -> Lanes:
    lanes = [tuple(range(count))]
    for step in range(steps):
        swaps = [top for top in range(step % 2, count - 1, 2) if rng.random() < 0.65]
        moved = {top: top + 1 for top in swaps} | {top + 1: top for top in swaps}
        lanes.append(tuple(moved.get(lane, lane) for lane in lanes[-1]))
    return tuple(lanes)


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    centres, count = (
        view_centres(long_views(hard)),
        min(len(LETTERS), len(answer) + hard.lookalikes // 3),
    )
    letters, asked = rng.sample(LETTERS, count), rng.sample(range(count), len(answer))
    things = [
        Thing(long_board, (len(centres),)),
        Thing(terminals, (len(centres), count)).at(y=MIDDLE),
    ]
    sights, lanes = [], list(range(count))
    for at in centres:
        weave = _weave(rng, count, min(10, 2 + hard.clues))
        left = _TERMINAL * (at == centres[0]) - STRIDE / 2
        right = STRIDE / 2 - _TERMINAL * (at == centres[-1])
        things.append(
            Thing(wires, (weave, left, right), detail=_DETAIL, needed=True).at(at, MIDDLE)
        )
        lanes = [weave[-1][lane] for lane in lanes]
        moves = [(f"wire {top}", "leaves as", str(end + 1)) for top, end in enumerate(weave[-1], 1)]
        ends = listed(end for _, _, end in moves)
        sights.append(
            Sight(f"wires that, counted from the top, leave its stretch in rows {ends}", moves)
        )
    at_end = {lanes[start]: digit for start, digit in zip(asked, answer, strict=True)}
    rest = iter(spares(rng, DIGITS, answer, count))
    digits = [at_end[lane] if lane in at_end else next(rest) for lane in range(count)]
    edge, height = (
        STRIDE * len(centres) / 2 - 0.012,
        hard.lettering(min(_HEIGHT, round(0.135 / count, 4))),
    )
    for lane in range(count):
        y = MIDDLE + _height(lane, count)
        things.append(character_clue(letters[lane], height, lane in asked).at(-edge, y))
        things.append(character_clue(digits[lane], height, lane in at_end).at(edge, y))
    for side, name, signs in ((0, "letters", letters), (-1, "digits", digits)):
        text, facts = sights[side]
        sights[side] = Sight(
            f"the {name} {listed(signs)} from the top, and {text}",
            [(name, "order", listed(signs)), *facts],
        )
    wanted = [letters[start] for start in asked]
    return Design(
        [Prop([thing.at(z=0.01) for thing in things], sights)],
        lettered(wanted),
        "For each letter on the door's lock, follow its wire across the board to a digit.",
        f"Along the wires, {because(wanted, answer)}.",
        [Shortcut(kind="one_source", answer="".join(digits[start] for start in asked))],
    )


def solve(things: Sequence[Thing]) -> Iterable[str]:
    stretches, signs = of_kind(things, wires), of_kind(things, character)
    asked = [sign.params[:1] for sign in signs if sign.piece != stretches[0].piece]
    on_board = sorted((s for s in signs if s.piece == stretches[0].piece), key=reading_order)
    starts, ends = on_board[: len(on_board) // 2], on_board[len(on_board) // 2 :]
    if not all(stretch.params for stretch in stretches):
        return codes([None] * len(asked))
    found = {}
    for lane, start in enumerate(starts):
        for stretch in stretches:
            lane = stretch.params[0][-1][lane]
        if start.params and ends[lane].params:
            found[start.params[:1]] = ends[lane].params[0]
    return codes([found.get(letter) for letter in asked])


MECHANISM = Mechanism(
    "wires", design, solve, "wires", lambda hard: Answers(length=hard.length), views=long_views
)
