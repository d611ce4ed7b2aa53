"""The frames of a GIF: a picture, and beside it all of its text."""

import logging
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from escape_eval.report.words import clipped
from escape_eval.text import one_line
from levels.art.text import draw_text, has_glyph, text_width

logger = logging.getLogger("escape_eval")

SIDE = 480
GROUND, INK, ACCENT = "#171a22", "#f1f3f7", "#7fb0ff"
_FAINT = "#98a1b3"
_PANELS, _MARGIN = (400, 560, 720), 24
_TEXT_SIZE, _LINE, _HEADING, _TOP = 16, 22, 32, 34
_LONGEST = 1500


class Block(NamedTuple):
    heading: str
    text: str
    colour: str = INK


class Frame(NamedTuple):
    view: Image.Image
    title: str
    blocks: Sequence[Block]


def draw_frames(frames: Sequence[Frame], caption: str) -> list[Image.Image]:
    """All of one size, which grows until the longest text fits. `caption` is under each."""
    texts = {caption, *(block.text for frame in frames for block in frame.blocks)}
    written = _written(texts)
    for panel in _PANELS:
        lines = {text: _wrapped(shown, panel - 2 * _MARGIN) for text, shown in written.items()}
        tallest = max(
            _TOP + _MARGIN + sum(_HEADING + _LINE * len(lines[one.text]) for one in frame.blocks)
            for frame in frames
        )
        if tallest <= SIDE:
            break
    foot, below = max(SIDE, tallest), _wrapped(written[caption], SIDE + panel - 2 * _MARGIN)
    blank = Image.new("RGB", (SIDE + panel, foot + _LINE * (len(below) + 1)), GROUND)
    _write(blank, _MARGIN, foot, below, _FAINT)
    drawn = []
    for number, (view, title, blocks) in enumerate(frames, 1):
        image, left, y = blank.copy(), SIDE + _MARGIN, _TOP
        image.paste(view)
        ImageDraw.Draw(image).rectangle((SIDE, 0, SIDE + panel * number / len(frames), 4), ACCENT)
        draw_text(image, (left, y), title, 20, INK, align="left")
        for heading, text, colour in blocks:
            draw_text(image, (left, y + _HEADING), heading.upper(), 11, _FAINT, align="left")
            y = _write(image, left, y + _HEADING, lines[text], colour)
        drawn.append(_paletted(image))
    return drawn


def _paletted(image: Image.Image) -> Image.Image:
    # Maximum coverage keeps small patches of colour, which are often the clue.
    few = image.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=0, dither=Image.Dither.NONE)
    # It shifts large ones, so the ground gets an entry of its own, or it would flicker.
    pixels = np.asarray(image)
    ground = pixels[-1, -1]
    few.putpalette([*((few.getpalette() or []) + [0] * 765)[:765], *ground.tolist()])
    few.paste(255, mask=Image.fromarray((pixels == ground).all(2)))
    return few


def _write(image: Image.Image, left: int, y: int, lines: Sequence[str], colour: str) -> int:
    for line in lines:
        y += _LINE
        draw_text(image, (left, y), line, _TEXT_SIZE, colour, face="regular", align="left")
    return y


def _written(texts: Iterable[str]) -> dict[str, str]:
    """Each text as one line, with code points for what cannot be drawn."""
    lines = {
        text: one_line(unicodedata.normalize("NFC", clipped(text, _LONGEST))) for text in texts
    }
    lacking = sorted(one for one in set("".join(lines.values())) if not _can_draw(one))
    if lacking:
        logger.warning(
            "the GIF cannot draw %d of its characters (%s), and shows their code points; "
            "the report's page shows them as they are",
            len(lacking),
            " ".join(lacking[:8]),
        )
    spelled = {ord(one): f"[U+{ord(one):04X}]" for one in lacking}
    return {text: line.translate(spelled) for text, line in lines.items()}


def _can_draw(character: str) -> bool:
    # The font has Arabic and Hebrew, but letters are set one by one from the left.
    backwards = unicodedata.bidirectional(character) in ("R", "AL")
    return not backwards and has_glyph(character, "regular")


def _wrapped(text: str, width: int) -> list[str]:
    """A word that is too long for a line is broken."""
    lines = [""]
    for character in text:
        line = lines[-1] + character
        if text_width(line, _TEXT_SIZE, "regular") <= width:
            lines[-1] = line
        else:
            kept, space, rest = line.rpartition(" ")
            lines[-1:] = [kept, rest] if space else [line[:-1], character]
    return lines
