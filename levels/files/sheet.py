"""Contact sheets: many levels in one picture."""

import textwrap
from collections.abc import Sequence

from PIL import Image

from levels.art import draw_text
from levels.errors import LevelError
from levels.picture import DEFAULT_SIZE, LETTERBOX_COLOUR, Picture, letterbox
from levels.schema import Level

_MOST_COLUMNS = 8
_MOST_PIXELS = 50_000_000
_GAP, _LINE, _LETTER = 10, 22, 15
_BRIGHT, _DIM, _ANSWER = "#f2f2f5", "#a9adba", "#8fdcb0"


def contact_sheet(
    levels: Sequence[Level], size: int = 256, *, answers: bool = False
) -> Image.Image:
    """A band for each level: its question, then its views at `size` pixels, in every state."""
    if not levels:
        raise LevelError("a contact sheet needs at least one level")
    tiles = [_tiles(level) for level in levels]
    columns = min(_MOST_COLUMNS, max(2, *map(len, tiles)))
    width = columns * (size + _GAP) + _GAP
    texts = [_caption(level, width, answers) for level in levels]
    heights = [
        len(lines) * _LINE + -(-len(row) // columns) * (size + _LINE) + 2 * _GAP
        for lines, row in zip(texts, tiles, strict=True)
    ]
    if width * sum(heights) > _MOST_PIXELS:
        raise LevelError(
            f"the sheet would be over {_MOST_PIXELS:,} pixels; show fewer levels, or smaller"
        )
    sheet = Image.new("RGB", (width, sum(heights)), LETTERBOX_COLOUR)
    for band, (lines, row) in enumerate(zip(texts, tiles, strict=True)):
        top = sum(heights[:band]) + _GAP
        for text, colour in lines:
            _write(sheet, (_GAP, top), text, colour, width - 2 * _GAP)
            top += _LINE
        for place, (name, picture) in enumerate(row):
            x = _GAP + place % columns * (size + _GAP)
            y = top + _GAP // 2 + place // columns * (size + _LINE)
            # Drawn at the size that agents see, then shrunk.
            sheet.paste(letterbox(picture.draw(max(size, DEFAULT_SIZE)), size), (x, y))
            _write(sheet, (x, y + size), name, _DIM, size)
    return sheet


def _tiles(level: Level) -> list[tuple[str, Picture]]:
    tiles: list[tuple[str, Picture]] = []
    for view in level.views:
        tiles.append((f"{view.name}: {view.label}" if view.label else view.name, view.picture))
        tiles += [(f"{view.name} after {', '.join(c.after)}", c.picture) for c in view.changes]
    return tiles


def _caption(level: Level, width: int, answers: bool) -> list[tuple[str, str]]:
    texts = [(f"{level.id} ({level.task})", _DIM)]
    for lock in level.locks:
        name = "" if level.is_single_question else f"{lock.name}: "
        texts.append((name + (lock.question.text if lock.question else "takes an item"), _BRIGHT))
        if answers:
            answer = lock.solution.model_reply() if lock.solution else lock.item
            texts.append((f"Answer: {answer}", _ANSWER))
    letters = max(10, int(width / (0.56 * _LETTER)))
    return [
        (line, colour)
        for text, colour in texts
        for line in textwrap.wrap(text, letters, max_lines=4, placeholder=" ...")
    ]


def _write(sheet: Image.Image, at: tuple[int, int], text: str, colour: str, width: int) -> None:
    middle = (at[0], at[1] + _LINE / 2)
    draw_text(sheet, middle, text, _LETTER, colour, face="regular", align="left", max_width=width)
