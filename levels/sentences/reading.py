"""A second opinion from a puzzle's words and pixels alone. It shares no logic with the grammar."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from levels.errors import LevelError
from levels.picture import Picture
from levels.sentences.scenes import BOX_COLOUR, COLOURS

_WIDTH, _BOX, _PITCH, _MARGIN = 512, 128, 192, 16
_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_KIND = re.compile(
    r"(?:(small|large) )?(?:(yellow|blue|black) )?(block|item|square|circle|triangle)s?"
    r"(?: (.+?))?(?: of a tower)?"
)


class Blob(NamedTuple):
    words: set[str]
    """All that can truly be said of it."""
    colour: str


def read_truth(text: str, picture: Picture) -> bool:
    """Decide a generated statement on a generated picture, as drawn at 512 pixels."""
    pixels = np.asarray(picture.draw(_WIDTH), dtype=np.int32)[_MARGIN:-_MARGIN]
    boxes = [_blobs(pixels[:, at * _PITCH :][:, :_BOX]) for at in range(3)]
    text = text.removesuffix(".")
    if text.startswith("In all, "):
        everything = [blob for box in boxes for blob in box]
        parts = re.findall(r"there (?:is|are) (.+?)(?=, or| and |$)", text)
        return (any if ", or" in text else all)(_has(everything, part) for part in parts)
    if found := re.fullmatch(r"(At least|No) two \w+ have the same number of (.+)", text):
        return (len({_count(box, found[2]) for box in boxes}) < 3) == (found[1] != "No")
    if not (found := re.fullmatch(r"(.+) (?:box|tower)\w* ha(?:s|ve) (?:both )?(.+)", text)):
        raise LevelError(f"cannot read the statement {text!r}")
    fitting = sum(all(_has(box, part) for part in found[2].split(" and ")) for box in boxes)
    quantity = {"Every": "exactly three"}.get(found[1], found[1].lower())
    return _is(fitting, quantity)


def _is(count: int, quantity: str) -> bool:
    if quantity in ("no", "a"):
        return (count > 0) == (quantity == "a")
    word, _, number = quantity.rpartition(" ")
    gap = count - _WORDS[number]
    return {"exactly": gap == 0, "at least": gap >= 0, "at most": gap <= 0}[word]


def _has(blobs: list[Blob], words: str) -> bool:
    if found := re.fullmatch(r"more (.+) than (.+)", words):
        return _count(blobs, found[1]) > _count(blobs, found[2])
    if found := re.fullmatch(r"\w+ of (.+) colours?", words):
        return _is(len({blob.colour for blob in blobs}), found[1])
    if not (found := re.fullmatch(r"((?:exactly|at least|at most) \w+|no|a) (.+)", words)):
        raise LevelError(f"cannot read the phrase {words!r}")
    return _is(_count(blobs, found[2]), found[1])


def _count(blobs: list[Blob], kind: str) -> int:
    if not (found := _KIND.fullmatch(kind)):
        raise LevelError(f"cannot read the phrase {kind!r}")
    return sum(blob.words.issuperset(filter(None, found.groups())) for blob in blobs)


def _blobs(pixels: np.ndarray) -> list[Blob]:
    from scipy import ndimage

    palette = np.array(list(COLOURS.values()))
    # A pixel is ink if it is well away from the box's grey.
    marks, _ = ndimage.label(np.abs(pixels - BOX_COLOUR).max(axis=2) > 60, np.ones((3, 3)))
    blobs = []
    for rows, columns in sorted(ndimage.find_objects(marks), key=lambda area: -area[0].stop):
        ink = marks[rows, columns] > 0
        typical = np.median(pixels[rows, columns][ink], axis=0)
        colour = list(COLOURS)[np.abs(palette - typical).sum(axis=1).argmin()]
        shape = "triangle" if ink.mean() < 0.66 else "circle" if ink.mean() < 0.89 else "square"
        gaps = (_BOX - rows.stop, rows.start, columns.start, _BOX - columns.stop)
        words = {"item", "block", colour, shape, "small" if len(ink) < _BOX / 5 else "large"}
        words.add("touching a wall" if min(gaps) <= 1 else "not touching a wall")
        if gaps[0] <= 1:
            words |= {"touching the bottom wall", "at the base"}
        blobs.append(Blob(words, colour))
    for lower, upper in pairwise(blobs):
        lower.words.add(f"directly below a {upper.colour} block")
        upper.words.add(f"directly above a {lower.colour} block")
    blobs[-1].words.add("at the top")
    return blobs
