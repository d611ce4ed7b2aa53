"""Text, JSON and TOML as editors, spreadsheets and chat windows really save them."""

import json
import logging
import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from levels.errors import LevelError

logger = logging.getLogger("levels")

MAX_RECORD_BYTES = 2**20
MAX_DEPTH = 200

_FENCED = re.compile(r"(\s*+)```[^\n`]*+(\n.*\n)[ \t]*```\s*+", re.S)
# Strings and comments come first, so that nothing inside one is taken for a slip.
_SHARED = r"(?P<space>[^\S \t\r\n]|[\u200b\ufeff\x1a])|(?P<open>[\[{])|(?P<close>[\]}])"
_JSON_TOKEN = re.compile(
    r'"(?:[^"\\\n]|\\.)*+"?|(?P<zeros>(?<![\w.+-])0\d++)|(?P<spare>//[^\n]*+|,(?=\s*+[\]}]))|'
    + _SHARED
)
_TOML_TOKEN = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?|#[^\n\x1a]*+|'
    r"'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|(?P<dot>\.)|(?P<end>[,\n])|" + _SHARED,
    re.S,
)


class Cell(str):
    """A table's cell that was not marked as text, which a spreadsheet may have reformatted."""


class Number(str):
    """A value saved as a bare number, which may have lost its leading zeros."""


def natural(name: str) -> list[tuple[int, str]]:
    """A sort key that puts "room10" after "room9"."""
    parts = re.findall(r"[0-9]+|[^0-9]+", name.casefold())
    return [(int(part), "") if "0" <= part[0] <= "9" else (-1, part) for part in parts]


def composed(text: str) -> str:
    """One spelling for text that looks the same: accents composed, and ordinary spaces."""
    # Sorting a run of accents takes quadratic time, so a long run is taken in parts.
    parts = re.split(r"([^\w\0-\x7f]{32})", re.sub("[\xa0\u202f]", " ", text))
    return "".join(unicodedata.normalize("NFC", part) for part in parts)


def field_name(name: str) -> str:
    """One spelling for "Other answers", "other-answers" and "otherAnswers"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", composed(name)).casefold()
    return "_".join(re.findall(r"[^\W_]+", words))


def check_size(path: Path, limit: int) -> None:
    if not path.is_file():
        raise LevelError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}")
    if (size := path.stat().st_size) > limit:
        raise LevelError(f"{path}: {size:,} bytes is over the limit of {limit / 2**20:g} MiB")


def decode(data: bytes, path: Path, remedy: str = "save it as UTF-8") -> tuple[str, str]:
    """The text, and its encoding: Unicode, or else what old Windows programs write.

    The candidates are tried in order. A statistical guess misreads small tables.
    """
    from bs4 import UnicodeDammit

    # It would complain of an empty file.
    found = UnicodeDammit(data or b"\n", user_encodings=[json.detect_encoding(data), "cp1252"])
    text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    if text and (found.contains_replacement_characters or not re.match("utf|cp1252", encoding)):
        raise LevelError(f"{path}: not readable as UTF-8, UTF-16 or Windows-1252; {remedy}")
    if encoding == "cp1252" and (sign := re.search(r"[^\0-\x7f].{0,20}", text)):
        _warn_once(
            f"{path} is not Unicode, so it was read as Windows-1252 (cp1252), which gives "
            f"{sign[0]!r}; if that is wrong, {remedy}"
        )
    return text, encoding


@cache
def _warn_once(message: str) -> None:
    logger.warning("%s", message)


def read_text(path: Path, max_bytes: int) -> str:
    """A small text file in any usual encoding, with plain line ends."""
    check_size(path, max_bytes)
    return decode(path.read_bytes(), path)[0].replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path, max_bytes: int) -> dict[str, Any]:
    text = read_text(path, max_bytes)
    try:
        return tomllib.loads(_mended(text, _TOML_TOKEN))
    except ValueError as error:
        raise LevelError(f"{path} is not valid TOML: {error}{hidden_cause(text)}") from error


def mended_json(text: str) -> str:
    """Strict JSON, from JSON with comments, trailing commas, odd spaces or a Markdown fence."""
    return _mended(text, _JSON_TOKEN)


def parse_json(text: str) -> Any:
    """Parse JSON leniently. Numbers keep their spelling."""
    try:
        return json.loads(
            mended_json(text),
            parse_int=Number,
            parse_float=Number,
            # pandas writes NaN for an empty cell.
            parse_constant=lambda word: None if word == "NaN" else word,
            object_pairs_hook=_without_repeats,
        )
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.strip() else ""
        cause = error.msg + hidden_cause(text)
        raise ValueError(f"not valid JSON at {line}column {error.colno}: {cause}") from error


def _mended(text: str, tokens: re.Pattern[str]) -> str:
    """Lines keep their numbers. Depth is refused here, because parsers crawl or crash on it."""
    depth = dots = 0

    def mend(token: re.Match[str]) -> str:
        nonlocal depth, dots
        kind = token.lastgroup
        depth += (kind == "open") - (kind == "close")
        # Each dot in a TOML key opens a table.
        dots = 0 if kind == "end" else dots + (kind == "dot")
        if depth + dots > MAX_DEPTH:
            raise ValueError(f"nested too deeply; the limit is {MAX_DEPTH} levels")
        if kind in ("space", "spare"):
            return " " * len(token[0])
        return f'"{token[0]}"' if kind == "zeros" else token[0]

    fenced = _FENCED.fullmatch(text.rstrip("\x1a"))
    return tokens.sub(mend, fenced[1] + fenced[2] if fenced else text)


def hidden_cause(text: str) -> str:
    """What a parser's own message would not give away."""
    if re.search(r"(?m)^[ \t]*+```", text) and not _FENCED.fullmatch(text):
        return "; it has a Markdown fence (```), so keep only what stands inside that"
    if re.search(r"[=:\[{,]\s?[“”„‘]", text):
        return "; if it has curly quotation marks around a value, make them straight"
    return ""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) != value:
            raise ValueError(f"{name}: given twice, with different values")
    return fields
