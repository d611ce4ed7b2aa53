"""Pictures: specs that know how to become pixels."""

from abc import abstractmethod
from collections.abc import Mapping

from PIL import Image
from pydantic import SerializeAsAny

from levels.boxes import WHOLE, Box, centred, longer_side, overlap, relative_to, smallest_at
from levels.frozen import Frozen
from levels.question import Sighting

DEFAULT_SIZE = 512
LETTERBOX_COLOUR = (24, 24, 28)
# The default zoom draws a whole picture and cuts from it, which past this size takes seconds.
MAX_REDRAW = 2048

# On a room's plan: metres east and south of its middle.
Spot = tuple[float, float]
Outline = tuple[Spot, ...]


class Picture(Frozen):
    """A hashable description of an image. Pixels are a pure function of its fields."""

    @abstractmethod
    def draw(self, size: int) -> Image.Image:
        """Return a new RGB image.

        Generated art makes its longer side `size`. A stored image ignores `size` and comes at
        its own resolution.
        """

    def draw_part(self, box: Box, size: int) -> Image.Image:
        """Draw a part again at full resolution, not stretched, with its longer side `size`.

        Here and below, coordinates are fractions of the square that `render` gives.
        """
        span, whole = longer_side(box), size
        while whole * span < size and whole < MAX_REDRAW:
            # Few different sizes, so that cached art serves many zooms.
            whole = min(2 * whole, MAX_REDRAW)
        image = self.draw(whole)
        width, height = (max(1, round((box[n + 2] - box[n]) / span * size)) for n in (0, 1))
        part = Image.new("RGB", (width, height), LETTERBOX_COLOUR)
        filled = filled_by(image)
        if shown := overlap(box, filled):
            left, top, right, bottom = map(round, _in_pixels(relative_to(box, shown), part))
            if left < right and top < bottom:
                source = _in_pixels(relative_to(filled, shown), image)
                cut = image.resize((right - left, bottom - top), Image.Resampling.LANCZOS, source)
                part.paste(cut, (left, top))
        return part

    def places(self) -> Mapping[str, Box]:
        """The names of the views whose places this picture shows, with a box around each."""
        return {}

    def place_at(self, x: float, y: float) -> str | None:
        """The name of the view that a click at this point leads to."""
        return smallest_at(self.places(), x, y)

    def targets(self) -> Mapping[str, Box]:
        """The names of the items, buttons and locks that it shows, with a box around each."""
        return {}

    def floor_plan(self) -> tuple[Outline, ...]:
        """For a view of a modelled room: its walls from above, and then its furniture."""
        return ()

    def standpoint(self) -> tuple[Spot, Spot] | None:
        """Where on that plan the viewer is, and what it faces."""
        return None

    def leads(self) -> tuple[str, ...]:
        """The places at which this picture shows a clue or a look-alike, legible or not."""
        return ()

    def details(self, view: str) -> tuple[Sighting, ...]:
        """How to read each clue and look-alike that it shows as `view`, if it knows of them."""
        return ()

    def identity(self) -> str:
        """Text that changes whenever the pixels do. Stored images override it with a hash."""
        return f"{type(self).__name__}{self.model_dump_json(serialize_as_any=True)}"


class Zoomed(Picture):
    """A part of another picture."""

    whole: SerializeAsAny[Picture]
    box: Box

    def draw(self, size: int) -> Image.Image:
        return self.whole.draw_part(self.box, size)

    def identity(self) -> str:
        return f"{self.whole.identity()} at {self.box}"


def zoomed(picture: Picture, window: Box) -> Picture:
    return picture if window == WHOLE else Zoomed(whole=picture, box=window)


def letterbox(image: Image.Image, size: int) -> Image.Image:
    """Fit an image into a square, keeping its aspect ratio."""
    if image.size == (size, size):
        return image
    scale = size / max(image.size)
    width, height = (max(1, round(side * scale)) for side in image.size)
    square = Image.new("RGB", (size, size), LETTERBOX_COLOUR)
    fitted = image.resize((width, height), Image.Resampling.LANCZOS)
    square.paste(fitted, ((size - width) // 2, (size - height) // 2))
    return square


def filled_by(image: Image.Image) -> Box:
    """The part of the square that an image takes once it is letterboxed."""
    return centred(WHOLE, image.width / max(image.size), image.height / max(image.size))


def _in_pixels(box: Box, image: Image.Image) -> Box:
    left, top, right, bottom = (min(max(edge, 0.0), 1.0) for edge in box)
    return left * image.width, top * image.height, right * image.width, bottom * image.height


def render(picture: Picture, size: int = DEFAULT_SIZE) -> Image.Image:
    """Draw a picture as the player sees it: a square of `size` pixels."""
    return letterbox(picture.draw(size), size)
