"""Believable things to look at that have nothing to do with the puzzle."""

import random
from collections.abc import Callable
from typing import Literal

from PIL import Image, ImageDraw

from levels.art.cache import cached
from levels.art.content import Content, Exhibit, blank
from levels.art.plates import outlined, paints
from levels.art.sprites import rasterise, recolour, source, sprite
from levels.art.text import draw_text
from levels.errors import LevelError
from levels.question import Fact

MAX_DISTRACTORS = 16

_COLOURS = ("#2f5d8c", "#a8402f", "#2f7a5a", "#6d4a8c")
_NOTICES = (
    ("WELCOME", "Please wipe your feet", "and mind the step"),
    ("QUIET PLEASE", "People are working", "in the next room"),
    ("REMINDER", "Turn off the lights", "when you leave"),
    ("LOST AND FOUND", "A woolly scarf was", "handed in today"),
    ("WET PAINT", "Do not lean", "on the railings"),
    ("THANK YOU", "for keeping", "this room tidy"),
    ("CHOIR PRACTICE", "New voices are", "always welcome"),
    ("BAKE SALE", "Cakes, buns and pies", "in the main hall"),
)
# "#" stands for a number of one or two digits.
_NUMBERED_NOTICES = (
    ("MEETING", "has moved to", "room #"),
    ("FIRE DRILL", "Gather outside", "at gate #"),
    ("BOOK CLUB", "This week we read", "chapter #"),
    ("DAY TRIP", "The bus leaves", "from stop #"),
)
_TIMETABLES = ("OPENING HOURS", "GUIDED TOURS", "CLEANING ROTA")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
_CHARTS = ("Rainfall", "Visitors", "Sunshine", "Tea sales")
_PAINTINGS = ("mountains", "sailing-boat", "orchard", "desert", "night")
_ORNAMENTS = ("vase", "book-row", "cairn", "bowl")


class Notice(Content):
    """A heading over a few lines of text."""

    heading: str
    lines: tuple[str, ...]
    colour: str

    def paint(self, width: int, height: int) -> Image.Image:
        image = _headed(width, height, self.heading, self.colour)
        for number, line in enumerate(self.lines):
            y = height * (0.62 + 0.18 * (number - (len(self.lines) - 1) / 2))
            draw_text(
                image, (width / 2, y), line, height * 0.11, face="regular", max_width=width * 0.88
            )
        return image


class Chart(Content):
    """Bars with no scale."""

    heading: str
    bars: tuple[int, ...]
    """Heights from 1 to 10."""
    colour: str

    def paint(self, width: int, height: int) -> Image.Image:
        image = _headed(width, height, self.heading, self.colour)
        pen = ImageDraw.Draw(image)
        step, base = 0.8 * width / len(self.bars), 0.9 * height
        for number, bar in enumerate(self.bars):
            left = 0.1 * width + step * (number + 0.15)
            pen.rectangle((left, base - bar * 0.056 * height, left + 0.7 * step, base), self.colour)
        pen.rectangle((0.08 * width, base, 0.92 * width, base + height / 120), "#555b6b")
        return image


class Painting(Content):
    subject: str

    def paint(self, width: int, height: int) -> Image.Image:
        return sprite(f"svg/paintings.svg#{self.subject}", width, height)


class Ornament(Content):
    subject: str
    colour: str

    def paint(self, width: int, height: int) -> Image.Image:
        return _ornament(self.subject, self.colour, width, height)


@cached
def _ornament(subject: str, colour: str, width: int, height: int) -> Image.Image:
    (_, _, wide, tall), markup = source(f"svg/decor.svg#{subject}")
    palette = tuple((role, colour) for role in ("wood", "metal", "accent", "cloth", "surface"))
    view = (wide / 2 - 60, tall - 90, 120, 90)
    return rasterise(recolour(paints() + outlined(markup), palette), view, width, height)


def _headed(width: int, height: int, heading: str, colour: str) -> Image.Image:
    image = blank(width, height)
    draw_text(
        image, (width / 2, height * 0.15), heading, height * 0.13, colour, max_width=width * 0.88
    )
    ImageDraw.Draw(image).rectangle(
        (width * 0.08, height * 0.27, width * 0.92, height * 0.28), colour
    )
    return image


def _face(content: Content, subject: str, attribute: str, value: str) -> Exhibit:
    return Exhibit(
        content=content, facts=(Fact(subject=subject, attribute=attribute, value=value),)
    )


def _notice(rng: random.Random, text: tuple[str, ...]) -> Exhibit:
    heading, *lines = (line.replace("#", str(rng.randint(2, 49))) for line in text)
    content = Notice(heading=heading, lines=tuple(lines), colour=rng.choice(_COLOURS))
    return _face(content, "notice", "text", f"{heading}: {' '.join(lines)}")


def _timetable(rng: random.Random, heading: str) -> Exhibit:
    days = [_DAYS[day] for day in sorted(rng.sample(range(len(_DAYS)), 3))]
    return _notice(rng, (heading, *(f"{day} {rng.randint(7, 11)} am" for day in days)))


def _chart(rng: random.Random, heading: str) -> Exhibit:
    bars = tuple(rng.randint(2, 10) for _ in range(rng.randint(9, 12)))
    content = Chart(heading=heading, bars=bars, colour=rng.choice(_COLOURS))
    return _face(content, "chart", "title", heading)


def _painting(_: random.Random, subject: str) -> Exhibit:
    return _face(Painting(subject=subject), "picture", "subject", subject.replace("-", " "))


def distractors(
    rng: random.Random, count: int, mount: Literal["face", "stand"] = "face", numbers: bool = True
) -> list[Exhibit]:
    """Exhibits that all differ. No number on them has more than two digits."""
    if not 0 <= count <= MAX_DISTRACTORS:
        raise LevelError(f"a room takes 0 to {MAX_DISTRACTORS} distractors, not {count}")
    if mount == "stand":
        kinds = [(subject, colour) for subject in _ORNAMENTS for colour in _COLOURS]
        return [
            Exhibit(
                content=Ornament(subject=subject, colour=colour),
                facts=(
                    Fact(subject="ornament", attribute="kind", value=subject.replace("-", " ")),
                ),
                mount="stand",
            )
            for subject, colour in rng.sample(kinds, count)
        ]
    pool: list[tuple[Callable[..., Exhibit], object]] = [
        *((_notice, text) for text in _NOTICES + (_NUMBERED_NOTICES if numbers else ())),
        *((_timetable, heading) for heading in _TIMETABLES if numbers),
        *((_chart, heading) for heading in _CHARTS),
        *((_painting, subject) for subject in _PAINTINGS),
    ]
    return [make(rng, subject) for make, subject in rng.sample(pool, count)]
