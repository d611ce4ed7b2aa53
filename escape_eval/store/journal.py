"""`episodes.jsonl`: appended to as episodes end, and read without holding it in memory."""

import codecs
import io
import json
import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Literal, TextIO

from pydantic import BaseModel

from escape_eval.log import Episode
from escape_eval.store.files import naming, parse, replace_file
from levels.errors import UserError

logger = logging.getLogger("escape_eval")

_SYNC_SECONDS = 1.0
# The number of a line, where in the file it starts, and its length.
_Place = tuple[int, int, int]


class _Head(BaseModel, defer_build=True):
    """The little of an episode that says which lines count."""

    version: Literal[1]
    index: int
    error: str | None = None


def read_episodes(path: Path) -> Iterator[Episode]:
    """One episode for each level, by index. The log may be in the middle of being written."""
    for number, line in _lines(path):
        yield parse(Episode, line, f"line {number} of {path}")


def encode(episode: Episode) -> bytes:
    return episode.model_dump_json().encode() + b"\n"


def tidy(path: Path, *, keep_errors: bool = True) -> None:
    """Leave exactly one line for each level, in order. A tidy log is not written again."""
    if not path.exists():
        return
    with path.open("rb") as file:
        # Comparing first means that a full disk cannot fail a run which has nothing to tidy.
        same = all(line == file.readline() for _, line in _lines(path, keep_errors))
        if same and not file.read(1):
            return
    replace_file(path, (line for _, line in _lines(path, keep_errors)))


@contextmanager
def appending(path: Path) -> Iterator[Callable[[Episode], None]]:
    """Give a function that puts an episode on disk. The log must be tidy."""
    synced = time.monotonic()

    def append(episode: Episode) -> None:
        nonlocal synced
        rest, end = memoryview(encode(episode)), file.seek(0, os.SEEK_END)
        with naming(path):
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                with suppress(OSError):
                    file.truncate(end)
                raise
            # Unbuffered writes outlive the process; this is for a loss of power.
            if time.monotonic() - synced > _SYNC_SECONDS:
                os.fsync(file.fileno())
                synced = time.monotonic()

    with path.open("ab", buffering=0) as file:
        yield append
        with naming(path):
            os.fsync(file.fileno())


def _lines(path: Path, keep_errors: bool = True) -> Iterator[tuple[int, bytes]]:
    if not path.exists():
        return
    # Text mode knows every kind of line end, and in Latin-1 a character is a byte.
    with path.open("rb") as file, io.TextIOWrapper(file, "latin-1", newline="") as text:
        finished, failed = _scan(text, path)
        places = failed | finished if keep_errors else finished
        for number, start, size in (places[index] for index in sorted(places)):
            file.seek(start)
            yield number, _bare(file.read(size)) + b"\n"


def _scan(file: TextIO, path: Path) -> tuple[dict[int, _Place], dict[int, _Place]]:
    """The last finished line of each level, and the last failed one."""
    finished: dict[int, _Place] = {}
    failed: dict[int, _Place] = {}
    end, torn = 0, None
    for number, raw in enumerate((text.encode("latin-1") for text in file), 1):
        start, end, line = end, end + len(raw), _bare(raw)
        if number == 1 and raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise UserError(f"{path} was saved as UTF-16; save it as UTF-8")
        if not line:
            continue
        if torn:
            raise UserError(
                f"line {torn} of {path} is damaged; delete it, and a resumed run plays it again"
            )
        try:
            head = parse(_Head, line, f"line {number} of {path}")
        except UserError:
            if _is_json(line):
                raise
            torn = number
            if not raw.endswith((b"\n", b"\r")):
                # Its writer may be alive, and the rest must not be taken for another line.
                break
        else:
            (finished if head.error is None else failed)[head.index] = number, start, len(raw)
    if torn:
        _warn_of_last_line(path, torn, os.fstat(file.fileno()).st_mtime_ns)
    return finished, failed


# One command reads a log several times.
@lru_cache(maxsize=64)
def _warn_of_last_line(path: Path, number: int, _written: int) -> None:
    message = "line %d of %s is cut short or damaged, and left out; a resumed run plays it again"
    logger.warning(message, number, path)


def _bare(line: bytes) -> bytes:
    return line.removeprefix(codecs.BOM_UTF8).strip()


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
