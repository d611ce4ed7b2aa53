"""The gymnasium environment. Importing this package registers `EscapeRoom-v0`."""

from typing import TYPE_CHECKING

import gymnasium

from levels.lazy import on_first_use

__all__ = [
    "Attempt",
    "DeadEnd",
    "DiscreteActions",
    "EscapeRoomEnv",
    "Mark",
    "Plan",
    "Reading",
    "diagnose",
    "lock_question",
    "overall_score",
    "plan",
    "read_answer",
    "score_reply",
]

if TYPE_CHECKING:
    from escape_env._public import *
else:
    __getattr__, __dir__ = on_first_use(__name__, __all__)

gymnasium.register("EscapeRoom-v0", entry_point="escape_env.env:EscapeRoomEnv")
