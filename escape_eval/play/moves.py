"""What the page may ask for, and how that is said in the environment's action language."""

from typing import Literal

from pydantic import Field

from escape_env.actions import USAGE, parse_action
from levels.frozen import Frozen

MAX_TEXT = 10_000


class Move(Frozen):
    verb: Literal["inspect", "zoom", "answer", "enter", "take", "use", "combine", "hint", "abstain"]
    thing: str = Field(default="", max_length=MAX_TEXT)
    target: str = Field(default="", max_length=MAX_TEXT)

    def spell(self) -> str:
        """The words that an agent would send."""
        usage = USAGE[self.verb].split()
        if len(usage) != 4 or not self.target.strip():
            return f"{self.verb} {self.thing}" if self.thing else self.verb
        start = f"{self.verb} {self.thing} {usage[2]}"
        if parse_action(f"{start} {self.target}").target == self.target.strip():
            return f"{start} {self.target}"
        # "salt and pepper" would be split at its "and". Names match whatever their punctuation.
        return f"{start} {'-'.join(self.target.split())}"
