"""Runs, logs, statistics, reports and the `escape` command."""

from typing import TYPE_CHECKING

from levels.lazy import on_first_use

__all__ = [
    "Episode",
    "RoomFigures",
    "RoomResult",
    "Step",
    "play_episode",
    "room_figures",
    "room_result",
]

if TYPE_CHECKING:
    from escape_eval._public import *
else:
    __getattr__, __dir__ = on_first_use(__name__, __all__)
