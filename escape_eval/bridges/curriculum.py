"""A rung that rises with success."""

from collections import deque

from levels.errors import UserError
from levels.scenes.ladder import MAX_RUNG


class Curriculum:
    """Goes up a rung once `threshold` of the last `window` rollouts on this one have escaped."""

    def __init__(
        self, start: int = 1, top: int = MAX_RUNG, *, threshold: float = 0.7, window: int = 64
    ) -> None:
        if not 1 <= start <= top <= MAX_RUNG:
            raise UserError(f"a curriculum needs 1 <= start <= top <= {MAX_RUNG}")
        if not (0 < threshold <= 1 and window >= 1):
            raise UserError("a curriculum needs 0 < threshold <= 1, and a window of 1 or more")
        self.rung, self._top, self._threshold, self._window = start, top, threshold, window
        self._recent: deque[bool] = deque(maxlen=window)

    def note(self, rung: int, escaped: bool) -> None:
        # The rest of a batch may still be from the rung below.
        if rung != self.rung or rung == self._top:
            return
        self._recent.append(escaped)
        if (
            len(self._recent) == self._window
            and sum(self._recent) / self._window >= self._threshold
        ):
            self.rung += 1
            self._recent.clear()
