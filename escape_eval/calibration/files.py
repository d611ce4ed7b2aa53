"""Reading and writing calibration files."""

import os
from pathlib import Path

from escape_eval.calibration.schema import Calibration, Combination
from escape_eval.store.files import Stored, as_path, parse, replace_file
from levels.errors import UserError
from levels.files.text import read_text

CALIBRATION_FILE = "calibration.json"
MAX_BYTES = 2**29


def _read(kind: type[Stored], path: Path) -> Stored:
    return parse(kind, read_text(path, MAX_BYTES).encode(), str(path))


def load_calibration(path: str | os.PathLike[str]) -> Calibration:
    """From the file, or from the folder that `escape calibrate` wrote it to."""
    file = as_path(path)
    if file.is_dir():
        if not (file / CALIBRATION_FILE).exists():
            # A run that calibrated itself keeps the recording in a folder of its own.
            if inner := next(file.glob(f"*/{CALIBRATION_FILE}"), None):
                raise UserError(f"{file} is no recording, but holds one: name {inner.parent}")
            raise UserError(
                f"{file} has no {CALIBRATION_FILE}; `escape calibrate` writes it once all its "
                "rooms are recorded"
            )
        file /= CALIBRATION_FILE
    return _read(Calibration, file)


def load_combination(path: str | os.PathLike[str]) -> Combination:
    return _read(Combination, as_path(path))


def save_calibration(calibration: Calibration, path: Path) -> None:
    replace_file(path, [calibration.model_dump_json().encode(), b"\n"])
