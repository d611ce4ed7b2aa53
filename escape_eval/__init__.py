"""Runs, logs, statistics, reports and the `escape` command."""

from typing import TYPE_CHECKING

from levels.lazy import on_first_use

__all__ = ["Episode", "Step", "play_episode"]

if TYPE_CHECKING:
    from escape_eval._public import *
else:
    __getattr__ = on_first_use(__name__, __all__)
