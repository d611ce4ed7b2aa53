"""Pictures of things to pick up, of what a lock wants, and of the pages of a booklet."""

from PIL import Image, ImageDraw
from pydantic import SerializeAsAny

from levels.art import Content, blank, draw_text
from levels.art.content import SURFACE
from levels.art.sprites import sprite
from levels.art.text import INK
from levels.picture import Picture
from levels.props.catalogue import thing
from levels.puzzles.paint import Card

KEY_COLOURS = {
    "red": "#d93a32",
    "blue": "#2f6fd6",
    "green": "#2f9e4f",
    "yellow": "#f2cb2c",
    "purple": "#8d49c4",
    "orange": "#f08422",
    "pink": "#f78fc1",
    "black": "#3a3a42",
}
BOOKLET = "booklet"
_COVER = "#8a6a4a"
_HEADER = 0.07


def drawing(name: str, side: int) -> Image.Image:
    """An item or a target by its name: "red key", "red key head", "booklet", "piggy bank"."""
    colour, _, rest = name.partition(" ")
    if colour in KEY_COLOURS:
        symbol, tint = rest.replace(" ", "-"), KEY_COLOURS[colour]
    elif name == BOOKLET:
        symbol, tint = name, _COVER
    else:
        return sprite(thing(name).sprite, side, side)
    return sprite(f"../rooms/items.svg#{symbol}", side, side, (("tint", tint),))


class Tray(Content):
    """Items side by side on a shelf. One that was taken leaves a gap."""

    names: tuple[str | None, ...]

    def paint(self, width: int, height: int) -> Image.Image:
        image, share = blank(width, height), width // len(self.names)
        side = max(1, int(min(share * 0.96, height * 0.8)))
        for place, name in enumerate(self.names):
            if name:
                corner = place * share + (share - side) // 2, height - side
                image.alpha_composite(drawing(name, side), corner)
        return image


class Latch(Content):
    """The thing that holds a container shut, on a plate beside its keyhole."""

    target: str

    def paint(self, width: int, height: int) -> Image.Image:
        image, side = blank(width, height), int(width * 0.54)
        left, top, rim = width // 50, (height - side) // 2, max(1, side // 14)
        ImageDraw.Draw(image).rounded_rectangle(
            (left, top, left + side, top + side), rim, SURFACE, INK, max(1, rim // 4)
        )
        image.alpha_composite(drawing(self.target, side - 2 * rim), (left + rim, top + rim))
        return image


class ItemIcon(Picture):
    """An item as the inventory shows it."""

    name: str

    def draw(self, size: int) -> Image.Image:
        image, shown = Image.new("RGB", (size, size), SURFACE), drawing(self.name, size)
        image.paste(shown, mask=shown)
        return image


class Badged(Content):
    """Any content, marked as a puzzle's cards are with the name of its lock."""

    content: SerializeAsAny[Content]
    badge: str

    def paint(self, width: int, height: int) -> Image.Image:
        badge = Card(marks=(), badge=self.badge).paint(width, height)
        return Image.alpha_composite(self.content.paint(width, height), badge)


class Page(Picture):
    """A heading over a square picture that is too dense to hang on furniture."""

    heading: str
    picture: SerializeAsAny[Picture]

    def draw(self, size: int) -> Image.Image:
        image, header = Image.new("RGB", (size, size), INK), round(size * _HEADER)
        draw_text(image, (size / 2, header / 2), self.heading, header * 0.62, SURFACE)
        image.paste(self.picture.draw(size - header), (header // 2, header))
        return image

    def identity(self) -> str:
        return f"Page {self.heading}: {self.picture.identity()}"
