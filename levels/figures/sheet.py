"""All that a puzzle displays: what it asks, its panels and its options."""

from typing import Literal

from levels.figures.marks import Panel
from levels.frozen import Frozen
from levels.question import LETTERS

Ask = Literal[
    "sequence", "matrix", "set", "cube", "piece", "net", "views", "section", "composition"
]

# The wording depends on the kind of question alone, so it names no hidden rule.
INSTRUCTIONS: dict[Ask, str] = {
    "sequence": "Panels 1 to 5 follow a rule. Which option comes next?",
    "matrix": "The panels form a 3 by 3 grid that follows a rule. Which option fills the last "
    "place?",
    "set": "Panels 1 to 6 have one or more things in common. Which option has all of them?",
    "cube": "The net is folded into a cube, with its symbols outside. Which option can be that "
    "cube?",
    "piece": "The block is a solid 3 by 3 by 3 cube with one piece taken out. Which option, "
    "turned as needed, is that piece?",
    "net": "The net is folded into a solid. Which option is that solid?",
    "views": "A solid stack of cubes is shown from the front, from the top and from the right. "
    "Which option is that stack?",
    "section": "The dots lie on corners or midpoints of the cube's edges. One flat cut goes "
    "through all three dots and the whole cube. Which option has the shape of the cut face?",
    "composition": "The three pieces slide together without turning, flipping or overlapping. "
    "Which option can they form?",
}

_NAMES: dict[Ask, tuple[str, ...]] = {
    "matrix": tuple(f"row {n // 3 + 1}, column {n % 3 + 1}" for n in range(8)),
    "cube": ("net",),
    "piece": ("block",),
    "net": ("net",),
    "views": ("front view", "top view", "right view"),
    "section": ("cube",),
    "composition": ("piece 1", "piece 2", "piece 3"),
}


class Sheet(Frozen):
    ask: Ask
    panels: tuple[Panel, ...]
    options: tuple[Panel, ...]

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(LETTERS[: len(self.options)])

    @property
    def panel_names(self) -> tuple[str, ...]:
        return _NAMES.get(self.ask) or tuple(f"panel {n + 1}" for n in range(len(self.panels)))

    @property
    def option_names(self) -> tuple[str, ...]:
        return tuple(f"option {letter}" for letter in self.letters)
