"""What each rung asks of a player."""

from typing import NamedTuple

TOP_RUNG = 5
MIN_PLACES, MAX_PLACES = 4, 40
# The height of lettering that takes a zoom even from a close-up.
SMALL_PRINT = 0.0042


class Rung(NamedTuple):
    number: int

    @property
    def places(self) -> int:
        """Close-ups, the lock's included: 5, 7, 10, 14, 19."""
        return 4 + self.number * (self.number + 1) // 2

    @property
    def spelled_out(self) -> bool:
        """Whether the question gives the rule, which the lock's face otherwise implies."""
        return self.number <= 2

    @property
    def needs_zoom(self) -> bool:
        return self.number >= 4

    def lettering(self, usual: float) -> float:
        return SMALL_PRINT if self.needs_zoom else usual
