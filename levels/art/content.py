"""What a room shows, apart from the furniture that shows it."""

from abc import abstractmethod
from typing import Literal, Self

from PIL import Image
from pydantic import SerializeAsAny, model_validator

from levels.frozen import Frozen
from levels.picture import DEFAULT_SIZE
from levels.question import Fact

# The colour behind every content, on every piece of furniture.
SURFACE = "#f8f5ec"
# Left, top, width and height of the clue area, as fractions of any close-up.
CLUE_AREA = (0.125, 0.1875, 0.75, 0.5625)

Mount = Literal["face", "stand", "container", "door"]
Fastener = Literal["keypad", "keyhole"]


def clue_size(size: int = DEFAULT_SIZE) -> tuple[int, int]:
    """The pixels that a content gets in a close-up of `size`. Nothing covers or clips them."""
    return round(CLUE_AREA[2] * size), round(CLUE_AREA[3] * size)


def blank(width: int, height: int) -> Image.Image:
    """A clear canvas on which soft edges blend into the surface, with no dark fringe."""
    return Image.new("RGBA", (width, height), SURFACE + "00")


class Content(Frozen):
    """Something that sits on a piece of furniture."""

    @abstractmethod
    def paint(self, width: int, height: int) -> Image.Image:
        """An RGBA image of exactly this size, to go over `SURFACE`. It is never changed.

        On a support or in a container, the bottom edge is the shelf that things stand on.
        """


class Later(Frozen):
    """What an exhibit shows once some events have happened, such as an item being taken."""

    after: tuple[str, ...]
    content: SerializeAsAny[Content] | None = None
    facts: tuple[Fact, ...] = ()


class Exhibit(Frozen):
    """One close-up to be staged."""

    content: SerializeAsAny[Content] | None = None
    facts: tuple[Fact, ...] = ()
    mount: Mount = "face"
    """On a flat face, standing on a support, inside a locked container, or the exit door."""
    opens: str | None = None
    """The event that opens a container or the door. Content and facts show only after it."""
    fastener: Fastener = "keypad"
    furniture: str | None = None
    """The label of the piece to use, if it must not be left to chance."""
    later: tuple[Later, ...] = ()

    @model_validator(mode="after")
    def _fits_its_mount(self) -> Self:
        if self.opens and self.mount not in ("container", "door"):
            raise ValueError("only a container or the door can open")
        if self.mount == "door" and (self.content or self.later):
            raise ValueError("the door shows no content")
        return self
