"""Files that a comparison or a report goes to."""

from collections.abc import Collection
from os import PathLike
from pathlib import Path

from escape_eval.store.files import (
    GRID_FILE,
    LOG_FILE,
    RUN_FILE,
    SUMMARY_FILE,
    as_path,
    replace_file,
)
from levels.errors import UserError


def output_path(path: str | PathLike[str], suffixes: Collection[str] = ()) -> Path:
    """Refuse a place that cannot be right, before any work is done for it."""
    file = as_path(path)
    if file.is_dir():
        raise UserError(f"{file} is a folder; name a file")
    if suffixes and file.suffix.lower() not in suffixes:
        raise UserError(f"{file} must end in {' or '.join(suffixes)}")
    if file.name in (RUN_FILE, LOG_FILE, SUMMARY_FILE, GRID_FILE, "calibration.json"):
        raise UserError(f"{file.name} is the name of a run's own file; choose another")
    if blocked := next((above for above in file.parents if above.is_file()), None):
        raise UserError(f"{blocked} is a file, so it cannot hold {file.name}")
    return file


def write_output(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.exists() and not file.is_file():
        # A pipe or a device, such as /dev/stdout, must not be replaced.
        file.write_bytes(content)
    else:
        replace_file(file.resolve(), [content])
