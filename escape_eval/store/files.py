"""Files that survive a crash: whole-file writes, versioned reads, and the folder's lock."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from levels.errors import UserError, explain
from levels.files.text import hidden_cause, mended_json

Stored = TypeVar("Stored", bound=BaseModel)

CALIBRATION_FOLDER = "calibration"
RUN_FILE, LOG_FILE, SUMMARY_FILE, GRID_FILE = (
    "run.json",
    "episodes.jsonl",
    "summary.json",
    "grid.json",
)
# The room that a person is in the middle of.
PLAYING_FILE = "playing.json"


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise UserError(f"a path must be text or a Path, not {type(path).__name__}")
    return Path(path).expanduser()


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A failed write, as on a full disk, does not say which file it was."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or str(path)
        raise


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """Write all of the new content, or leave the old."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with naming(path), draft.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, record: BaseModel) -> None:
    replace_file(path, [record.model_dump_json(indent=2).encode(), b"\n"])


def parse(kind: type[Stored], data: bytes, where: str) -> Stored:
    try:
        return kind.model_validate_json(data)
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            # It may have been pasted through an editor or a chat window.
            text = data.decode(errors="replace")
            try:
                mended = mended_json(text)
            except ValueError as cause:
                raise UserError(f"{where} is damaged: {cause}") from error
            if mended != text and mended_json(mended) == mended:
                return parse(kind, mended.encode(), where)
            raise UserError(f"{where} is damaged: {explain(error)}{hidden_cause(text)}") from error
        for problem in error.errors():
            if problem["loc"] == ("version",) and problem["type"] == "literal_error":
                raise UserError(
                    f"{where} has format version {problem['input']!r}, which this release "
                    "cannot read; upgrade escape-room-sim"
                ) from error
        raise UserError(f"{where} is damaged: {explain(error)}") from error


def load(kind: type[Stored], path: Path) -> Stored:
    data = path.read_bytes()
    # An editor may have added a byte order mark, or saved the file as UTF-16.
    return parse(kind, data.decode(json.detect_encoding(data), "replace").encode(), str(path))


def check_writable(folder: Path) -> None:
    """Nothing is created, so a mistake that is found later leaves no folder behind."""
    nearest = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
    if not nearest.is_dir():
        raise UserError(f"{nearest} is not a folder, and a run needs one")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise UserError(f"{nearest} cannot be written to; choose another folder")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system releases the lock when its process dies, so none is ever stale."""
    check_writable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"another process is writing to {folder}; wait, or stop it") from None
    try:
        yield
    finally:
        lock.release()
