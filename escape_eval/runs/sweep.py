"""Play the cells of a grid, each into a folder of its own."""

import hashlib
import logging
import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from escape_eval.runs.config import RunConfig
from escape_eval.runs.launch import execute, rehearse
from escape_eval.runs.plan import check_options, has_episodes
from escape_eval.runs.reader import GridRecord
from escape_eval.runs.resources import Resources
from escape_eval.runs.storage import GRID_FILE, RUN_FILE, check_writable, load, locked, save
from escape_eval.runs.summary import Summary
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
    folder = Path(folder).expanduser()
    named = _name_cells(cells)
    check_writable(folder)
    # Rehearsing the first cell can mean a download, which a typo in the last should not cost.
    for cell in cells:
        check_options(cell)
    for cell in {cell.source.model_dump_json(): cell for cell in cells}.values():
        cell.open_levels()
    with ExitStack() as stack:
        resources = resources or stack.enter_context(Resources())
        _check_folder(folder, list(named))
        for name, cell in named.items():
            rehearse(cell, folder / name, resources)
        for cell in cells:
            resources.check(cell)
        stack.enter_context(locked(folder))
        _check_folder(folder, list(named))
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


def _check_folder(folder: Path, names: list[str]) -> None:
    if (folder / RUN_FILE).exists():
        raise UserError(f"{folder} holds a single run; choose another folder for a grid")
    if (folder / GRID_FILE).exists():
        for name in load(GridRecord, folder / GRID_FILE).cells:
            if name not in names and has_episodes(folder / name):
                raise UserError(
                    f"{folder} holds a different grid (it has {name}); "
                    "keep that cell, or choose another folder"
                )
