"""Pictures: specs that know how to become pixels."""

from abc import abstractmethod

from PIL import Image

from levels.frozen import Frozen

DEFAULT_SIZE = 512
LETTERBOX_COLOUR = (24, 24, 28)


class Picture(Frozen):
    """A hashable description of an image. Pixels are a pure function of its fields."""

    @abstractmethod
    def draw(self, size: int) -> Image.Image:
        """Return a new RGB image.

        Generated art makes its longer side `size`. A stored image ignores `size` and comes at
        its own resolution.
        """

    def identity(self) -> str:
        """Text that changes whenever the pixels do. Stored images override it with a hash."""
        return f"{type(self).__name__}{self.model_dump_json(serialize_as_any=True)}"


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


def render(picture: Picture, size: int = DEFAULT_SIZE) -> Image.Image:
    """Draw a picture as the player sees it: a square of `size` pixels."""
    return letterbox(picture.draw(size), size)
