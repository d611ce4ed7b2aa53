"""Levels as the rows of a CSV or JSON Lines table, indexed once and read one at a time."""

import csv
import itertools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO

from levels.files.build import FileLevels, blame, build_level
from levels.files.columns import Columns
from levels.files.images import refuse_embedded
from levels.files.text import (
    MAX_RECORD_BYTES,
    Cell,
    Number,
    check_size,
    decode,
    field_name,
    parse_json,
)
from levels.schema import Level

MAX_TABLE_BYTES = 2**30
CSV_SUFFIXES = (".csv", ".tsv", ".txt")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_TITLE_LINES = 30
_BLOCK, _SAMPLE_BYTES = 2**14, 2**22
_STATE_ENCODING = "save it as UTF-8, or state its encoding, as in --columns encoding=gbk"


class TableLevels(FileLevels):
    """Picture paths are relative to the table's folder, and stay inside it."""

    def __init__(self, path: Path, columns: Mapping[str, str]) -> None:
        stated = columns.get("encoding")
        self._path = path
        self._columns = Columns({key: name for key, name in columns.items() if key != "encoding"})
        self._header: list[str] = []
        self._used: list[int] = []
        self._delimiter = ""
        self._starts: list[int] = []
        self._line_numbers: list[int] = []
        with blame(path):
            check_size(path, MAX_TABLE_BYTES)
            self._stamp = self._current_stamp()
            self._encoding = stated or decode(_sample(path), path, _STATE_ENCODING)[1]
            with self._open() as file:
                lines = _Lines(file)
                if path.suffix.casefold() in CSV_SUFFIXES:
                    self._find_header(lines)
                self._index(lines)
            if not self._starts:
                raise ValueError("the table has no rows")

    def __len__(self) -> int:
        return len(self._starts)

    def _open(self) -> TextIO:
        try:
            return self._path.open(encoding=self._encoding, newline="")
        except LookupError:
            raise ValueError(
                f"unknown encoding {self._encoding!r}; write one such as gbk, cp1251 or shift_jis"
            ) from None

    def _current_stamp(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns

    def _find_header(self, lines: "_Lines") -> None:
        """The header is the first line that names the question's column, under any delimiter."""
        for line in itertools.islice(lines, _TITLE_LINES):
            for delimiter in ",;\t|":
                header = next(
                    csv.reader([line.replace("\0", "")[: 2**16]], delimiter=delimiter), []
                )
                if len(header) > 1 and self._columns.is_header(header):
                    self._header, self._delimiter = [name.strip() for name in header], delimiter
                    used = self._columns.check(self._header, complete=True)
                    self._used = [n for n, name in enumerate(header) if field_name(name) in used]
                    return
        raise ValueError(
            f"no header row with a column {self._columns.question!r} and one for the answer or the "
            "pictures; if they have other names, map them, as in question=prompt"
        )

    def _index(self, lines: "_Lines") -> None:
        while True:
            start, number = lines.file.tell(), lines.count + 1
            with blame(f"line {number}"):
                record = self._next_record(lines)
            if record is None:
                return
            cells = [cell.strip(" \t\r\n\x1a\xa0\ufeff") for cell in record]
            note = sum(map(bool, cells)) == 1 and cells[0].startswith(("#", "//", "```"))
            if not (self._delimiter or self._starts) and cells[0][:1] == "[":
                raise ValueError("this is one JSON list; write one object a line, with no brackets")
            if any(cells) and not note and cells != self._header:
                self._starts.append(start)
                self._line_numbers.append(number)

    def _next_record(self, lines: "_Lines") -> list[str] | None:
        if not self._delimiter:
            return [line] if (line := next(lines, "")) else None
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        try:
            return next(reader, None)
        except csv.Error as error:
            refuse_embedded(lines.last)
            cause = str(error)
            if "field limit" in cause:
                cause = f"a cell is over the limit of {csv.field_size_limit():,} characters"
            raise ValueError(f"{cause}; check the row's quotation marks") from error

    def _read(self, place: int) -> Level:
        with blame(f"{self._path}, line {self._line_numbers[place]}"):
            if self._current_stamp() != self._stamp:
                raise ValueError("the table has changed since it was opened; open it again")
            with self._open() as file:
                file.seek(self._starts[place])
                record = self._next_record(_Lines(file)) or [""]
            row = self._row(record) if self._delimiter else parse_json(record[0])
            if not isinstance(row, dict):
                raise ValueError('expected one object a line, such as {"question": ...}')
            fields, scenes = self._columns.read(row)
            return build_level(fields, self._path.parent, scenes, f"{self._path.stem}/{place + 1}")

    def _row(self, cells: list[str]) -> dict[str, Any]:
        if any(cell.strip() for cell in cells[len(self._header) :]):
            raise ValueError(
                f"{len(cells)} cells under {len(self._header)} columns; "
                f"put quotation marks around text that holds {self._delimiter!r}"
            )
        return {self._header[n]: _cell(cells[n]) if n < len(cells) else "" for n in self._used}


class _Lines(Iterator[str]):
    """Counts lines, and refuses a huge one without reading it all."""

    def __init__(self, file: TextIO) -> None:
        self.file, self.count, self.last = file, 0, ""

    def __next__(self) -> str:
        try:
            line = self.last = self.file.readline(MAX_RECORD_BYTES + 1)
        except UnicodeError as error:
            cause = f"not all of the table is {self.file.encoding}"
            raise ValueError(f"{cause}; {_STATE_ENCODING}") from error
        if not line:
            raise StopIteration
        if len(line) > MAX_RECORD_BYTES:
            refuse_embedded(line)
            raise ValueError(f"a line is over the limit of {MAX_RECORD_BYTES // 2**20} MiB")
        self.count += 1
        return line.removeprefix("\ufeff")


def _sample(path: Path) -> bytes:
    """A table may be too large to hold. Its start, and its blocks that are not plain ASCII."""
    with path.open("rb") as file:
        sample = bytearray(file.read(_BLOCK))
        # The sample must not end inside a character.
        while len(sample) < _SAMPLE_BYTES or not sample[-2:].isascii():
            if not (block := file.read(_BLOCK)):
                break
            if not block.isascii():
                sample += block
    return bytes(sample)


def _cell(written: str) -> str:
    """Spreadsheets keep leading zeros by writing ="0420" or '0420."""
    cell = written.strip()
    if guarded := re.fullmatch(r"""="(.*)"|'(\d+)""", cell):
        return guarded[2] or guarded[1]
    if re.fullmatch(r"\d+(?:[.,]0{1,2})?|\d(?:[.,]\d+)?[eE]\+\d+", cell):
        return Number(cell.replace(",", "."))
    return Cell(cell)
