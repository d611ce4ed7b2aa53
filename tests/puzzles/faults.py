"""Mechanisms with one planted fault each. Suites load them as `tests.puzzles.faults:NAME`."""

from dataclasses import replace

from levels.puzzles import Clue, Design, Mechanism, get_mechanism
from levels.puzzles.marks import CENTRE, PALE, shape, text

PLAIN, COLOURED = get_mechanism("plain_code"), get_mechanism("colour_order")


def _drawn(marks_of, copies=1):
    def design(answer, clues, rng):
        return Design([Clue(tuple(marks_of(answer)), "a number", [])] * copies)

    return replace(PLAIN, design=design, clues=(copies,))


def _code(answer, x=CENTRE, size=80, **colour):
    return text(answer, x, 160, size, **colour)


def _without_the_strip(answer, clues, rng):
    return Design(COLOURED.design(answer, 2, rng).clues[:1])


class _FondOfSeven(Mechanism):
    def draw_answer(self, rng, *avoid):
        first, second = super().draw_answer(rng), super().draw_answer(rng)
        return second if second[0] == "7" else first


MISDRAWN = _drawn(lambda answer: [_code(answer[::-1])])
AMBIGUOUS = replace(COLOURED, design=_without_the_strip, clues=(1,))
REDUNDANT = _drawn(lambda answer: [_code(answer)], copies=2)
CLIPPED = _drawn(lambda answer: [_code(answer, x=40)])
COVERED = _drawn(lambda answer: [_code(answer), shape("star", CENTRE, 160, 70)])
TINY = _drawn(lambda answer: [_code(answer, size=9)])
FAINT = _drawn(lambda answer: [_code(answer, colour=PALE)])
BIASED = _FondOfSeven(**vars(PLAIN))
