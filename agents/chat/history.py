"""A conversation that grows at its end, and is shortened from its start by a stated policy.

Past the limit of pictures, the oldest are removed until half the limit is left, so that between
cuts earlier turns do not change and prefix caches hit. If the context is full, that limit falls. At
one picture the older half of the exchanges is left out, and the goal stays.
"""

from collections.abc import Sequence
from dataclasses import replace

from agents.backends.base import ImagePart, Turn

REMOVED = "[picture removed]"
# The system turn, and the one that gives the goal.
_OPENING = 2


def logged(turns: Sequence[Turn]) -> tuple[str, ...]:
    """Each turn's parts, after its "<role>"."""
    return tuple(
        part if isinstance(part, str) else f"<image {part.name}>"
        for turn in turns
        for part in (f"<{turn.role}>", *turn.parts)
    )


class History:
    """Old turns change seldom and in large steps, so that prefix caches hit in between."""

    def __init__(self, most_images: int) -> None:
        self.turns: list[Turn] = []
        self._most_images = most_images
        self._unlogged: list[Turn] = []

    @property
    def images(self) -> int:
        return sum(len(turn.images) for turn in self.turns)

    def add(self, turn: Turn) -> None:
        self.turns.append(turn)
        if turn.role != "assistant":
            self._unlogged.append(turn)

    def take_news(self) -> tuple[str, ...]:
        """For the log: the turns since the model's last reply."""
        news, self._unlogged = self._unlogged, []
        return logged(news)

    def limit_images(self) -> str | None:
        """Past the limit, remove the oldest until half of it is left. Gives a note if it did."""
        if self.images <= self._most_images:
            return None
        unseen = sum(len(turn.images) for turn in self._unlogged)
        kept = max((self._most_images + 1) // 2, min(unseen, self._most_images))
        removed: list[str] = []
        surplus = self.images - kept
        for place, turn in enumerate(self.turns):
            parts = list(turn.parts)
            for at, part in enumerate(parts):
                if isinstance(part, ImagePart) and len(removed) < surplus:
                    removed.append(part.name)
                    parts[at] = REMOVED
            self.turns[place] = replace(turn, parts=tuple(parts))
        return f"pictures removed from the context: {', '.join(removed)}"

    def shorten(self) -> str | None:
        """After an overflow: lower the limit for images, or else leave out the older exchanges.

        Gives a note, or None if nothing is left to take.
        """
        if self.images > 1:
            self._most_images = self.images - 1
            return f"context full: {self.limit_images()}"
        # A cut before a reply leaves no tool turn without its call.
        replies = [at for at, turn in enumerate(self.turns) if turn.role == "assistant"]
        if len(replies) < 2:
            return None
        count = len(replies) // 2
        del self.turns[_OPENING : replies[count]]
        return f"context full: the {count} oldest replies and their results are left out"
