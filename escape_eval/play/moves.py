"""What the page may ask for, and how that is said in the environment's action language."""

from typing import Literal

from pydantic import Field

from escape_env.actions import Action, spell
from levels.frozen import Frozen

MAX_TEXT = 10_000


class Move(Frozen):
    verb: Literal[
        "inspect",
        "zoom",
        "click",
        "answer",
        "enter",
        "take",
        "press",
        "use",
        "combine",
        "hint",
        "abstain",
    ]
    thing: str = Field(default="", max_length=MAX_TEXT)
    target: str = Field(default="", max_length=MAX_TEXT)
    """For a click, the place, item or button that the page had lit up."""

    def spell(self) -> str:
        """The words that an agent would send."""
        return spell(Action(self.verb, self.thing, self.target))
