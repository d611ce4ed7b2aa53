"""Read a grid from a TOML file.

- `agents`: names, or tables with `name`, `options` and `label`. A `preset` goes before them.
- `options`: for each agent that has an option of that name, unless its own entry sets it.
- `models`, `captioners`: names, or tables with the fields of a `ModelSpec`.
- `suites` and `split`, or `levels` and `columns`.
- `episodes`, `seed`, `image_size`, `max_steps`, `look_cost`, `hints`, `zoom`, `coordinates`.
- `calibration`: a table with `file`, `rooms`, `alpha`, `rule`, `score`, `delta`, `give_up` and
  `allow_shift`.

Paths are relative to the file, but an `hf:` folder is relative to the working directory. An agent
has no cells along an axis that it does not use, so `random` runs once however many models there
are.
"""

import difflib
import os
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from escape_eval.runs.grid import Grid
from escape_eval.store.files import as_path
from levels.errors import UserError, explain
from levels.files.text import read_toml

MAX_BYTES = 2**20


def read_grid(path: str | os.PathLike[str]) -> Grid:
    """Paths in the file are relative to its folder."""
    file = as_path(path)
    fields = read_toml(file, MAX_BYTES)
    for name in fields:
        if name not in Grid.model_fields:
            close = difflib.get_close_matches(name.casefold(), Grid.model_fields, 1)
            hint = f"did you mean {close[0]}?" if close else f"use {', '.join(Grid.model_fields)}"
            raise UserError(f"{file}: unknown setting {name!r}; {hint}")
    try:
        return _anchored(Grid.model_validate(fields), file.parent.absolute())
    except ValidationError as error:
        raise UserError(f"{file}: {explain(error)}") from None


def _anchored(grid: Grid, folder: Path) -> Grid:
    def place(path: str | Path) -> str:
        return str(folder / Path(path).expanduser())

    def moved(fields: Any, *names: str) -> dict[str, Any]:
        return {
            name: place(value) if name in names and isinstance(value, str | Path) else value
            for name, value in dict(fields).items()
        }

    return Grid.model_validate(
        dict(grid)
        | {
            "levels": [place(path) for path in grid.levels],
            "options": moved(grid.options, "prompts"),
            "agents": [dict(a) | {"options": moved(a.options, "prompts")} for a in grid.agents],
            "models": [moved(spec, "adapter", "cache") for spec in grid.models],
            "captioners": [moved(spec, "adapter", "cache") for spec in grid.captioners],
            "calibration": grid.calibration and moved(grid.calibration, "file"),
        }
    )
