"""Text and JSON as editors and spreadsheets really save them."""

import codecs
import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from levels.errors import LevelError

MAX_RECORD_BYTES = 2**20

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Strings come first, so that nothing inside one is taken for a slip.
_JSON_SLIP = re.compile(
    r'"(?:[^"\\\n]|\\.)*+"?|(?P<zeros>(?<![\w.+-])0\d++)|(?P<spare>//[^\n]*+|,(?=\s*+[\]}]))'
)


class Number(str):
    """A value saved as a bare number, which may have lost its leading zeros."""


def natural(name: str) -> list[tuple[int, str]]:
    """A sort key that puts "room10" after "room9"."""
    parts = re.findall(r"[0-9]+|[^0-9]+", name.casefold())
    return [(int(part), "") if "0" <= part[0] <= "9" else (-1, part) for part in parts]


def composed(text: str) -> str:
    """One spelling for text that looks the same: accents composed, and ordinary spaces."""
    return unicodedata.normalize("NFC", re.sub("[\xa0\u202f]", " ", text))


def field_name(name: str) -> str:
    """One spelling for "Other answers", "other-answers" and "otherAnswers"."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", composed(name)).casefold()
    return "_".join(re.findall(r"[^\W_]+", words))


def check_size(path: Path, limit: int) -> None:
    if not path.is_file():
        raise LevelError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}")
    if (size := path.stat().st_size) > limit:
        raise LevelError(f"{path}: {size:,} bytes is over the limit of {limit / 2**20:g} MiB")


def encoding_of(path: Path) -> str:
    """UTF-8 unless the file shows otherwise. Old Windows programs write code page 1252."""
    with path.open("rb") as file:
        head = file.read(4)
        for mark, encoding in _BYTE_ORDER_MARKS:
            if head.startswith(mark):
                return encoding
        if head.count(0) == 2:
            return "utf-16-le" if head[0] else "utf-16-be"
        file.seek(0)
        decoder = codecs.getincrementaldecoder("utf-8")()
        try:
            while chunk := file.read(2**16):
                decoder.decode(chunk)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            return "cp1252"
    return "utf-8-sig"


def read_text(path: Path, max_bytes: int) -> str:
    """A small text file in any usual encoding, with plain line ends."""
    check_size(path, max_bytes)
    try:
        return path.read_text(encoding=encoding_of(path))
    except UnicodeError as error:
        raise LevelError(f"{path}: not readable as text; save it as UTF-8") from error


def parse_json(text: str) -> Any:
    """Parse JSON, forgiving comments and trailing commas. Numbers keep their spelling."""
    mended = _JSON_SLIP.sub(_mend, text.lstrip("\ufeff").rstrip("\x1a"))
    try:
        return json.loads(
            mended,
            parse_int=Number,
            parse_float=Number,
            # pandas writes NaN for an empty cell.
            parse_constant=lambda word: None if word == "NaN" else word,
            object_pairs_hook=_without_repeats,
        )
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.strip() else ""
        raise ValueError(f"not valid JSON at {line}column {error.colno}: {error.msg}") from error
    except RecursionError as error:
        raise ValueError("the JSON is nested too deeply") from error


def _mend(found: re.Match[str]) -> str:
    if found["zeros"]:
        return f'"{found[0]}"'
    return " " * len(found[0]) if found["spare"] else found[0]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) != value:
            raise ValueError(f"{name}: given twice, with different values")
    return fields
