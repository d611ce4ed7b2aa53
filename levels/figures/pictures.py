"""The two formats: a whole sheet in one picture, or one panel in each."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image, ImageDraw

from levels.art import draw_text
from levels.figures.geometry import SIDE, Point
from levels.figures.marks import Panel, mark
from levels.figures.paint import paint
from levels.figures.sheet import Sheet
from levels.picture import Picture

_PAPER, _FRAME, _CAPTION, _LETTER = "#e9ecf2", "#8d95a6", "#434b5e", "#17469e"
_MISSING: Panel = (mark("text", [(500, 500)], size=560, text="?"),)


class Slot(NamedTuple):
    """Where a panel stands on a page that is 1,000 units square."""

    panel: Panel
    left: float
    top: float
    side: float
    caption: str = ""
    caption_at: Point = (0, 0)

    @property
    def is_option(self) -> bool:
        return self.caption.removeprefix("option ").isupper()

    def box(self, size: int) -> tuple[int, int, int]:
        """Left, top and side, in pixels."""
        scale = size / SIDE
        return round(self.left * scale), round(self.top * scale), max(1, round(self.side * scale))


class Page(Picture):
    """Framed panels with captions."""

    @abstractmethod
    def slots(self) -> list[Slot]: ...

    def draw(self, size: int) -> Image.Image:
        image = Image.new("RGB", (size, size), _PAPER)
        pen, scale = ImageDraw.Draw(image), size / SIDE
        for slot in self.slots():
            left, top, side = slot.box(size)
            frame = _LETTER if slot.is_option else _FRAME
            edge = max(1, round(size / 512))
            corners = (left - edge, top - edge, left + side + edge - 1, top + side + edge - 1)
            pen.rectangle(corners, frame)
            image.paste(paint(slot.panel, side), (left, top))
            at = (slot.caption_at[0] * scale, slot.caption_at[1] * scale)
            large = slot.is_option or slot.side > 800
            colour = _LETTER if slot.is_option else _CAPTION
            if slot.caption and at[0] < left:
                # A letter between two options sits on a tab, to show which one is its own.
                pen.rectangle(
                    (2 * at[0] - left, at[1] - 36 * scale, left, at[1] + 36 * scale), frame
                )
                colour = "#ffffff"
            draw_text(image, at, slot.caption, (52 if large else 42) * scale, colour)
        return image


class SheetPicture(Page):
    """The integrated format."""

    sheet: Sheet

    def slots(self) -> list[Slot]:
        return [*_question_slots(self.sheet), *_option_slots(self.sheet)]


class PanelPicture(Page):
    """One view of the separated format."""

    panel: Panel
    caption: str

    def slots(self) -> list[Slot]:
        return [Slot(self.panel, 65, 105, 870, self.caption, (500, 52))]


def _question_slots(sheet: Sheet) -> Iterator[Slot]:
    if sheet.ask == "matrix":
        side = 216 if len(sheet.options) == 4 else 182
        for place, panel in enumerate((*sheet.panels, _MISSING)):
            left = _spread(place % 3, 3, side + 10) - side / 2
            yield Slot(panel, left, 12 + place // 3 * (side + 10), side)
    elif sheet.ask in ("sequence", "set"):
        for place, panel in enumerate((*sheet.panels, _MISSING)[:6]):
            x, top = _spread(place % 3, 3, 300), 52 + place // 3 * 322
            yield Slot(panel, x - 133, top, 266, str(place + 1), (x, top - 26))
    else:
        count = len(sheet.panels)
        side = 570 if count == 1 else 306
        for place, (panel, name) in enumerate(zip(sheet.panels, sheet.panel_names, strict=True)):
            x, top = _spread(place, count, side + 20), 355 - side // 2
            yield Slot(panel, x - side / 2, top, side, name, (x, top - 32))


def _option_slots(sheet: Sheet) -> Iterator[Slot]:
    count = len(sheet.options)
    for place, (panel, letter) in enumerate(zip(sheet.options, sheet.letters, strict=True)):
        if count == 4:
            side, top = (216, 720) if sheet.ask == "matrix" else (232, 690)
            x = _spread(place, 4, 246)
            yield Slot(panel, x - side / 2, top, side, letter, (x, top + side + 34))
        else:
            row, column = divmod(place, count // 2)
            left, top = _spread(column, count // 2, 246) - 66, 612 + row * 194
            yield Slot(panel, left, top, 182, letter, (left - 26, top + 91))


def _spread(place: int, count: int, pitch: float) -> float:
    """The middle of one of `count` things centred on the page."""
    return 500 + (place - (count - 1) / 2) * pitch
