"""A reply without its thinking and markup, and the way back to the original positions.

Every pattern in this package repeats a bounded number of times or cannot backtrack, so reading
takes time in proportion to the reply.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from escape_env.answers.thinking import divide

Span = tuple[int, int]

# Scripts that put no spaces between words, for use in a character class.
UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
# Korean has spaces, but glues its endings to a letter or a number.
GLUED = rf"{UNSPACED}\uac00-\ud7a3"

_GONE = "\0"
_LOOK_ALIKES = str.maketrans("‘’“”«»「」‐‑–—−、。\r\t", '\'\'""""""-----,.  ')
_MARKUP = re.compile(
    r"[*`$]|(?<![^\W_])_++|_++(?![^\W_])|^#++|\\[()\[\],;! ]|\\(?=\")"
    r"|\\(?:text|math)[a-z]{0,6}|</?(?:b|i|u|p|em|strong|code|br)>|<\|\w{1,20}\|>"
    r"|<end_of_\w{1,12}>|</s>",
    re.M,
)
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,80}~~")
# Each with the plain spelling, which is never the longer.
_RESPELT = (
    (re.compile(r"\\(?:to|[rR]ightarrow)\b"), ">"),
    (re.compile(r"(?<=\d)\{[,.]\}(?=\d)"), ","),
    (re.compile(r"<\|begin_of_box\|>"), "<ans>"),
    (re.compile(r"<\|end_of_box\|>"), "</ans>"),
)


@dataclass(frozen=True)
class Reading:
    """The answer that a reply gives."""

    value: str
    """Its canonical form, which reads as itself: "2536", "BCDA", "C", "true"."""
    spans: tuple[Span, ...]
    """Where it stands in the reply, as (start, end) character offsets."""


@dataclass(frozen=True)
class Plain:
    """Cleaned text, with the original offset of each character."""

    text: str
    offsets: Sequence[int]

    def original(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        return tuple((self.offsets[start], self.offsets[end - 1] + 1) for start, end in spans)


def plain(reply: str) -> Plain:
    text = reply
    if not text.isascii():
        text = text.translate({ord(char): _fold(char) for char in set(text)})
    text = _without_thoughts(text.translate(_LOOK_ALIKES))
    for pattern, spelling in (*_RESPELT, (_STRUCK_OUT, ""), (_MARKUP, "")):
        text = blank(text, pattern, spelling, _GONE)
    if _GONE not in text:
        return Plain(text, range(len(text)))
    offsets = [place for place, char in enumerate(text) if char != _GONE]
    return Plain(text.replace(_GONE, ""), offsets)


def blank(text: str, pattern: re.Pattern[str], mark: str = "\n", fill: str = " ") -> str:
    """Hide what a pattern matches, and keep every other character in its place."""
    return pattern.sub(lambda found: mark.ljust(len(found[0]), fill), text)


def _fold(char: str) -> str:
    """One plain character for one fancy one: full-width, circled, accented, other numerals."""
    if unicodedata.category(char) in ("Cf", "Mn", "Me", "Cs"):
        return _GONE
    if char.isdecimal():
        return str(unicodedata.decimal(char))
    parts = [c for c in unicodedata.normalize("NFKD", char) if not unicodedata.combining(c)]
    return parts[0] if len(parts) == 1 else char


def _without_thoughts(text: str) -> str:
    """Leave a line break for each stretch of thinking and its marks."""
    kept: list[str] = []
    done = 0
    for start, end in [*divide(text).said, (len(text), len(text))]:
        kept += ["\n".ljust(start - done, _GONE) if start > done else "", text[start:end]]
        done = end
    return "".join(kept)
