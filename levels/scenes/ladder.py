"""The ladder: how hard a room is in seven ways, each of which a rung raises by a rule."""

from typing import NamedTuple, Self

MIN_PLACES, MAX_PLACES = 4, 40
# Each trap takes a place of its own, so the largest room bounds them, and they bound the rung.
MAX_TRAPS, MAX_RUNG = 12, 60
MAX_CLUTTER, MAX_UNSAID = 10, 2
# From this fineness on, corrections are known by their seals, and twins multiply.
SEALED = 7
# The height of lettering that takes a zoom even from a close-up.
SMALL_PRINT = 0.0018


class Difficulty(NamedTuple):
    places: int
    """Close-ups, the lock's included."""
    clutter: int
    """How densely surfaces are filled with things that mean nothing: 0 to `MAX_CLUTTER`."""
    lookalikes: int
    """How many props resemble a clue, and are not needed."""
    fineness: int
    """From 1 on, lettering is small print, and look-alikes come ever nearer to the real thing."""
    clues: int
    """The size of the puzzle: how much there is to combine."""
    traps: int
    """Corrections to the answer, which the lock announces and notes in the room give."""
    unsaid: int
    """At 0 the question gives the rule, at 1 it names the things, at 2 only the lock speaks."""

    @classmethod
    def at(cls, rung: int) -> Self:
        return cls(
            places=min(3 + 2 * rung, MAX_PLACES),
            clutter=min(6 + rung // 4, MAX_CLUTTER),
            lookalikes=rung + 1,
            fineness=(rung - 1) // 3,
            clues=rung,
            traps=(rung - 1) // 5,
            unsaid=min((rung - 1) // 2, MAX_UNSAID),
        )

    @property
    def length(self) -> int:
        """Of an answer: 4 to 6 symbols."""
        return min(4 + (self.clues - 1) // 6, 6)

    @property
    def more_twins(self) -> int:
        """On each display that is not needed."""
        return max(0, self.fineness - SEALED + 1)

    def lettering(self, usual: float) -> float:
        return SMALL_PRINT if self.fineness else usual
