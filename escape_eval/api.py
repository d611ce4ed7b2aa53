"""`escape run` and `escape compare` as functions."""

import html
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from escape_eval.compare.comparison import worth_reading
from escape_eval.compare.flags import CompareFlags
from escape_eval.compare.formats import render
from escape_eval.compare.rows import tidy_rows
from escape_eval.flags.declare import from_keywords
from escape_eval.flags.runs import RunFlags
from escape_eval.store.files import as_path
from escape_eval.store.reader import Runs, SomeRuns, as_runs
from escape_eval.summaries import played_text
from escape_eval.text import plain
from levels.errors import UserError, explain


@dataclass(frozen=True, repr=False)
class Results(SomeRuns):
    """Prints as the command does, and goes wherever runs or their folders do."""

    text: str

    def rows(self, per: str = "episode") -> list[dict[str, Any]]:
        """One for each "episode" or "run", as `pandas.DataFrame` takes them."""
        return tidy_rows(self.runs, per)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows())

    def __repr__(self) -> str:
        return plain(self.text)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def run(*, out: str | os.PathLike[str], **flags: Any) -> Results:
    """Play an agent on levels into `out`, or resume that.

    The keywords are the flags of `escape run`, with `_` for `-`. A list makes a grid, and `set`,
    `model_option`, `columns` and `price` take a dict. `config` is a TOML file.
    """
    folder = as_path(out)
    if flags.get("ray") in (True, False):
        flags["ray"] = "local" if flags["ray"] else None
    try:
        summaries = from_keywords(RunFlags, flags).play(folder)
    except ValidationError as error:
        raise UserError(explain(error)) from None
    return Results(as_runs(folder), played_text(summaries, folder))


def compare_runs(runs: Runs, **flags: Any) -> Results:
    """Scores with intervals and paired tests, for folders or results.

    The keywords are `by`, `against`, `metric`, `baseline`, `test_groups`, `detect` and `price`, as
    in `escape compare`.
    """
    found, made = from_keywords(CompareFlags, flags).compare(runs)
    warnings = [f"Warning: {warning}." for warning in made.warnings]
    return Results(found, "\n\n".join([*warnings, render(made, tables=worth_reading(made))]))
