"""The pictures of a room. Each frame is a copy of a cached plate and a few small pastes."""

from typing import NamedTuple

from PIL import Image
from pydantic import SerializeAsAny

from levels.art.content import CLUE_AREA, Content, clue_size
from levels.art.furniture import Furniture
from levels.art.plates import MARGIN, SCENE, State, backdrop, miniature, plate
from levels.art.sprites import source
from levels.art.themes import THEMES
from levels.errors import LevelError
from levels.picture import Picture
from levels.schema import Box


class Row(NamedTuple):
    """Places side by side in the main scene, which is SCENE units wide."""

    centres: tuple[int, ...]
    base: int
    width: int
    height: int


_COLUMNS = (94, 202, 310, 418)
ROWS = {
    "wall": Row(_COLUMNS, 176, 100, 104),
    "door": Row(_COLUMNS, 320, 102, 200),
    "back": Row(_COLUMNS, 340, 100, 136),
    "front": Row((70, 194, 318, 442), 500, 118, 154),
}


class Placement(NamedTuple):
    label: str
    row: str
    column: int
    state: State = "open"


def footprint(piece: Furniture, place: Placement) -> tuple[Box, float]:
    """Where a piece is, as fractions of the scene, and the fraction that one of its units takes."""
    row = ROWS[place.row]
    _, _, width, height = source(piece.drawing)[0]
    scale = min(row.width / width, row.height / height) / SCENE
    centre, bottom = row.centres[place.column] / SCENE, row.base / SCENE
    if piece.hangs:
        bottom -= (row.height / SCENE - height * scale) / 2
    half = width * scale / 2
    return (centre - half, bottom - height * scale, centre + half, bottom), scale


class MainScene(Picture):
    """The furnished room. It holds no content, so it cannot give a clue away."""

    theme: str
    placements: tuple[Placement, ...]
    """From back to front."""

    def draw(self, size: int) -> Image.Image:
        theme = THEMES.get(self.theme)
        image = backdrop(theme, size).copy()
        for place in self.placements:
            piece = theme.catalogue[place.label]
            box, scale = footprint(piece, place)
            small = miniature(theme, piece, place.state, scale * size)
            left, top = (round((edge - MARGIN * scale) * size) for edge in box[:2])
            image.paste(small, (left, top), small)
        return image


class CloseUp(Picture):
    """One piece of furniture and what it carries."""

    theme: str
    label: str
    state: State = "open"
    content: SerializeAsAny[Content] | None = None

    def draw(self, size: int) -> Image.Image:
        theme = THEMES.get(self.theme)
        image = plate(theme, theme.catalogue[self.label], self.state, size).copy()
        if self.content is not None:
            area = clue_size(size)
            painted = self.content.paint(*area)
            if (painted.mode, painted.size) != ("RGBA", area):
                raise LevelError(f"{type(self.content).__name__} must paint RGBA of size {area}")
            image.paste(painted, (round(CLUE_AREA[0] * size), round(CLUE_AREA[1] * size)), painted)
        return image

    def identity(self) -> str:
        # Two kinds of content may have the same fields.
        return super().identity() + type(self.content).__name__
