"""Opening users' own levels, in whichever form they come."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from levels.errors import LevelError
from levels.files.folders import LEVEL_FILE, FolderLevels
from levels.files.tables import CSV_SUFFIXES, JSON_LINES_SUFFIXES, TableLevels
from levels.nlvr import NlvrLevels, records_file
from levels.schema import Level


def load_levels(
    path: str | PathLike[str], columns: Mapping[str, str] | None = None
) -> Sequence[Level]:
    """Open a level folder, a folder of them, a CSV or JSON Lines table, or a split of NLVR.

    Each level is read when it is asked for, and a broken one raises `LevelError` then.
    `columns` maps a level's fields to a table's own names: `{"question": "prompt"}`.
    """
    where = Path(path).expanduser().absolute()
    if not where.exists():
        raise LevelError(f"{path}: no such file or folder")
    if not where.is_dir() and where.suffix.casefold() in CSV_SUFFIXES + JSON_LINES_SUFFIXES:
        return TableLevels(where, columns or {})
    corpus = records_file(where)
    if not corpus and not where.is_dir() and where.name.casefold() != LEVEL_FILE:
        raise LevelError(f"{path}: expected a folder, a .csv table or a .jsonl table")
    if columns:
        raise LevelError(f"{path}: a column mapping applies to a table, not to folders")
    return NlvrLevels(corpus) if corpus else FolderLevels(where if where.is_dir() else where.parent)
