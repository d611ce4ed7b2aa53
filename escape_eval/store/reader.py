"""Read the folder of a run or of a grid, finished or not."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from escape_eval.log import Episode
from escape_eval.store.config import RunConfig
from escape_eval.store.files import GRID_FILE, LOG_FILE, RUN_FILE, SUMMARY_FILE, as_path, load
from escape_eval.store.journal import read_episodes
from escape_eval.store.record import RunRecord
from escape_eval.store.summary import Summary, summarise
from levels.errors import UserError
from levels.frozen import Frozen


class GridRecord(Frozen):
    """`grid.json`."""

    version: Literal[1]
    cells: tuple[Annotated[str, Field(pattern=r"^\w[\w.=+-]*$")], ...]
    """The cells' folders, in the order that tables show them."""


@dataclass(frozen=True)
class Run:
    folder: Path
    record: RunRecord

    @property
    def config(self) -> RunConfig:
        return self.record.config.as_stored(self.record.levels)

    def episodes(self) -> Iterator[Episode]:
        """One for each level played, by index. Those that failed have `error` set."""
        return read_episodes(self.folder / LOG_FILE)

    def summary(self) -> Summary:
        """Computed from the log, so it is right for an unfinished run too."""
        return summarise(self.record, self.episodes(), self.folder)


@dataclass(frozen=True)
class SomeRuns:
    runs: list[Run]


Runs: TypeAlias = "Run | SomeRuns | str | os.PathLike[str] | Iterable[Runs]"


def as_runs(given: Runs) -> list[Run]:
    """One or several runs, each read already or given by its path."""
    if isinstance(given, Run | SomeRuns):
        return [given] if isinstance(given, Run) else given.runs
    if isinstance(given, str) or not isinstance(given, Iterable):
        return read_runs(given)
    return list({run.folder.resolve(): run for one in given for run in as_runs(one)}.values())


def read_run(path: str | os.PathLike[str]) -> Run:
    folder = _folder(path)
    if (folder / GRID_FILE).is_file():
        raise UserError(f"{folder} holds a grid; name one of the folders in it")
    if not (folder / RUN_FILE).is_file():
        raise UserError(f"{folder} is not a run: it has no {RUN_FILE}")
    return Run(folder, load(RunRecord, folder / RUN_FILE))


def read_runs(*paths: str | os.PathLike[str]) -> list[Run]:
    """Each path is a run, a grid, or a folder of those. A run that is named twice comes once."""
    runs: dict[Path, Run] = {}
    for folder in map(_folder, paths):
        found = _runs_in(folder) or [
            run for child in sorted(folder.iterdir()) for run in _runs_in(child)
        ]
        if not found:
            raise UserError(f"{folder} holds no run: there is no {RUN_FILE} in it")
        for run in found:
            runs.setdefault(run.folder.resolve(), run)
    return list(runs.values())


def _runs_in(folder: Path) -> list[Run]:
    cells = [folder]
    if (folder / GRID_FILE).is_file():
        cells = [folder / name for name in load(GridRecord, folder / GRID_FILE).cells]
    return [read_run(cell) for cell in cells if (cell / RUN_FILE).is_file()]


def _folder(path: str | os.PathLike[str]) -> Path:
    folder = as_path(path)
    if folder.name in (RUN_FILE, LOG_FILE, SUMMARY_FILE, GRID_FILE) and folder.is_file():
        return folder.parent
    if not folder.is_dir():
        raise UserError(f"there is no folder {folder}")
    return folder
