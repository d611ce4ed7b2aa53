"""Whether clues are clipped, covered, too small or too faint: by geometry, and in pixels."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor

from levels.art import Content, clue_size
from levels.art.content import CLUE_AREA, SURFACE
from levels.picture import DEFAULT_SIZE, render
from levels.puzzles import Mark, Marks
from levels.puzzles.marks import COLOURS, HEIGHT, WIDTH
from levels.puzzles.paint import Card, place
from levels.schema import Level
from levels.validity.logic import contents

# In pixels of a 512 px view: the height of a capital, and the longer side of anything else.
LEAST_TEXT, LEAST_SHAPE = 10, 16
# Between a text and what lies behind it, in grey levels.
_LEAST_CONTRAST = 96
_COLOUR_TOLERANCE = 24
_CORNER = round(CLUE_AREA[0] * DEFAULT_SIZE), round(CLUE_AREA[1] * DEFAULT_SIZE)


def layout_problems(level: Level) -> list[str]:
    return [
        f"{view}: {fault}"
        for view, card in contents(level, Card).items()
        for fault in _layout_faults(card.all_marks())
    ]


@lru_cache(maxsize=512)
def _layout_faults(marks: Marks) -> list[str]:
    faults = []
    exposed: list[tuple[Mark, float, float, float, float]] = []
    for number, mark in enumerate(marks):
        left, top, right, bottom = mark.bounds()
        if left < 0 or top < 0 or right > WIDTH or bottom > HEIGHT:
            faults.append(f"{_named(mark)} is clipped")
        if _too_small(mark, mark.width, mark.height):
            faults.append(f"{_named(mark)} is too small")
        if mark.kind == "text" and _too_faint(mark, marks[:number]):
            faults.append(f"{_named(mark)} is too faint")
        faults += [
            f"{_named(under)} is covered by {_named(mark)}"
            for under, west, north, east, south in exposed
            if left < east and west < right and top < south and north < bottom
        ]
        if not mark.backing:
            exposed.append((mark, left, top, right, bottom))
    return faults


def _too_small(mark: Mark, width: float, height: float) -> bool:
    if mark.kind == "text":
        return height < LEAST_TEXT
    return mark.kind == "shape" and max(width, height) < LEAST_SHAPE


def _too_faint(words: Mark, beneath: Marks) -> bool:
    if words.colour in COLOURS:
        return False  # It has a dark outline.
    behind = SURFACE
    for mark in beneath:
        near = abs(mark.x - words.x) < mark.width / 2 and abs(mark.y - words.y) < mark.height / 2
        if near and mark.kind == "shape":
            behind = COLOURS.get(mark.colour, mark.colour)
    return abs(_grey(words.colour) - _grey(behind)) < _LEAST_CONTRAST


@lru_cache(maxsize=256)
def _grey(colour: str) -> float:
    red, green, blue = ImageColor.getrgb(colour)[:3]
    return 0.299 * red + 0.587 * green + 0.114 * blue


def _named(mark: Mark) -> str:
    return f"the {mark.kind} {mark.name!r}" if mark.name else f"a {mark.kind}"


def pixel_problems(kind: type[Content], level: Level) -> list[str]:
    """Render each view that shows this kind of content, and look for every part of it there."""
    problems = []
    for view, content in contents(level, kind).items():
        shown = np.asarray(render(level.view(view).picture))
        for mark, sprite, corner in _parts(content):
            if fault := _pixel_fault(shown, mark, sprite, corner):
                problems.append(f"{view}: {_named(mark)} is {fault}")
    return problems


def _parts(content: Content) -> Iterator[tuple[Mark, Image.Image, tuple[int, int]]]:
    if isinstance(content, Card):
        for mark in content.all_marks():
            if not mark.backing:
                yield mark, *place(mark, *clue_size())
    else:
        whole = Mark("text", 0, 0, 0, 0, type(content).__name__, "")
        yield whole, content.paint(*clue_size()), (0, 0)


def _pixel_fault(
    shown: np.ndarray, mark: Mark, sprite: Image.Image, corner: tuple[int, int]
) -> str | None:
    pixels = np.asarray(sprite)
    rows, columns = np.nonzero(pixels[..., 3] == 255)
    ink = sprite.getbbox()
    # A minus sign or an equals sign is flat at any size, so the font's size speaks for it.
    flat = mark.kind == "text" and not any(letter.isalnum() for letter in mark.name)
    if (
        not ink
        or not rows.size
        or (not flat and _too_small(mark, ink[2] - ink[0], ink[3] - ink[1]))
    ):
        return "too small"
    width, height = clue_size()
    down, across = rows + corner[1], columns + corner[0]
    if min(down.min(), across.min()) < 0 or down.max() >= height or across.max() >= width:
        return "clipped"
    difference = shown[down + _CORNER[1], across + _CORNER[0]] - pixels[rows, columns, :3].astype(
        int
    )
    return "covered" if np.abs(difference).max() > _COLOUR_TOLERANCE else None
