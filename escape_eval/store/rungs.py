"""Every room of a suite at every rung, in one sequence, so that a rating is an ordinary run."""

from typing import Any

from levels.errors import LevelError
from levels.suite import SuiteLevels

_STRIDE = 1000


def index_of(room: int, rung: int) -> int:
    return _STRIDE * room + rung


def room_and_rung(index: int) -> tuple[int, int]:
    return divmod(index, _STRIDE)


class EveryRung(SuiteLevels):
    """Level 7,012 is room 7 at rung 12, just as the suite builds it with `rung=12`."""

    def __init__(self, levels: SuiteLevels) -> None:
        super().__init__(levels.suite, levels.split, len(levels), levels.dials)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return super().__getitem__(index)
        room, rung = room_and_rung(range(len(self))[index])
        if not rung:
            raise LevelError(f"a rating has no level {index}: there is no rung 0")
        return self.narrowed(rung=rung)[room]
