"""Play the cells of a grid, each into a folder of its own."""

import hashlib
import logging
import os
import re
from collections.abc import Container, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from escape_eval.batch.plan import check_options
from escape_eval.batch.resources import Resources, borrowed
from escape_eval.runs.launch import check_config, execute, rehearse
from escape_eval.store.config import RunConfig
from escape_eval.store.files import GRID_FILE, RUN_FILE, as_path, check_writable, load, locked, save
from escape_eval.store.folder import has_episodes
from escape_eval.store.reader import GridRecord, read_run
from escape_eval.store.summary import Summary
from levels.errors import UserError

logger = logging.getLogger("escape_eval")

_LONGEST_PART = 48


def execute_grid(
    cells: Sequence[RunConfig],
    folder: str | os.PathLike[str],
    resources: Resources | None = None,
    *,
    progress: bool = False,
) -> dict[str, Summary]:
    """Check every cell, then play or resume each. The result maps folder names to summaries."""
    folder = as_path(folder)
    named = _name_cells(cells)
    check_writable(folder)
    # Rehearsing the first cell can mean a download, which a typo in the last should not cost.
    for cell in cells:
        check_options(cell)
    for cell in {cell.source.model_dump_json(): cell for cell in cells}.values():
        cell.open_levels()
    with ExitStack() as stack:
        resources = stack.enter_context(borrowed(resources))
        strays, placed = _strays(folder, named), {}
        for name, cell in named.items():
            name = _earlier_name(cell, name, folder, strays, resources) or name
            rehearse(cell, folder / name, resources)
            placed[name] = cell
        named = placed
        _check_folder(folder, named)
        for cell in cells:
            resources.check(cell)
        stack.enter_context(locked(folder))
        _check_folder(folder, named)
        save(folder / GRID_FILE, GridRecord(version=1, cells=tuple(named)))
        # Cells that share a model go together, so that only one is in memory at a time.
        order = sorted(named, key=lambda name: [spec.name for spec in named[name].specs])
        summaries = {}
        for place, name in enumerate(order):
            if progress:
                logger.info("run %d of %d: %s", place + 1, len(order), name)
            resources.keep_only(spec for later in order[place:] for spec in named[later].specs)
            summaries[name] = execute(named[name], folder / name, resources, progress=progress)
    return {name: summaries[name] for name in named}


def _name_cells(cells: Sequence[RunConfig]) -> dict[str, RunConfig]:
    """A name depends on its cell alone, so a grid can be reordered or grown."""
    named: dict[str, RunConfig] = {}
    taken: set[str] = set()
    for cell in cells:
        check_config(cell)
        parts = [cell.agent_label]
        for spec in cell.specs:
            # One model can appear twice, as with and without an adapter.
            settings = sorted(spec.identity().items())
            parts.append(spec.name + (f"-{_digest(repr(settings))}" if len(settings) > 1 else ""))
        parts.append(cell.source.suite or Path(cell.source.path or "").resolve().name)
        name = "__".join(map(slug, parts))
        if name.casefold() in taken:
            raise UserError(
                f"two cells would share the folder {name}; give their agents different labels, "
                "or their levels different names"
            )
        taken.add(name.casefold())
        named[name] = cell
    return named


def slug(text: str) -> str:
    safe = re.sub(r"[^\w.=+-]+", "-", text, flags=re.ASCII).strip(".=+-")
    if safe and len(safe) <= _LONGEST_PART and text.isascii():
        return safe
    return f"{safe[:_LONGEST_PART]}-{_digest(text)}".lstrip("-")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]


def _strays(folder: Path, names: Container[str]) -> list[str]:
    """The cells that were played in the folder and are not among `names`."""
    if (folder / RUN_FILE).exists():
        raise UserError(f"{folder} holds a single run; choose another folder for a grid")
    stored = load(GridRecord, folder / GRID_FILE).cells if (folder / GRID_FILE).exists() else ()
    return [name for name in stored if name not in names and has_episodes(folder / name)]


def _earlier_name(
    cell: RunConfig, name: str, folder: Path, strays: list[str], resources: Resources
) -> str | None:
    """Take from `strays` the cell that is this very run, named when its files lay elsewhere."""
    if not strays or has_episodes(folder / name):
        return None
    for stray in strays:
        with suppress(UserError):
            same_levels = stray.rpartition("__")[2] == name.rpartition("__")[2]
            earlier = read_run(folder / stray).config
            if same_levels and (earlier.agent, earlier.label) == (cell.agent, cell.label):
                rehearse(cell, folder / stray, resources)
                strays.remove(stray)
                return stray
    return None


def _check_folder(folder: Path, names: Container[str]) -> None:
    if strays := _strays(folder, names):
        raise UserError(
            f"{folder} holds a different grid (it has {strays[0]}); "
            "keep that cell, or choose another folder"
        )
