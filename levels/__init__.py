"""What a level is: the schema, generators, art, suites and loaders."""

from typing import TYPE_CHECKING

from levels.lazy import on_first_use

__all__ = [
    "Change",
    "Draw",
    "Fact",
    "Frozen",
    "Item",
    "KeyStep",
    "Level",
    "LevelError",
    "Lock",
    "Picture",
    "Question",
    "Shortcut",
    "Sighting",
    "Solution",
    "Source",
    "Suite",
    "UserError",
    "View",
    "load_levels",
    "load_suite",
    "register_suite",
    "render",
    "suite_names",
]

if TYPE_CHECKING:
    from levels._public import *
else:
    __getattr__, __dir__ = on_first_use(__name__, __all__)
