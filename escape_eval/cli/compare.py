"""`escape compare`."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from escape_eval.cli.terminal import complain, note, say
from escape_eval.compare import render
from escape_eval.compare.comparison import TABLES, check_tables, worth_reading
from escape_eval.compare.data import rows_csv
from escape_eval.compare.flags import CompareFlags
from escape_eval.compare.formats import FORMATS, check_format
from escape_eval.compare.output import output_path, write_output
from escape_eval.compare.plots import FIGURE_SUFFIXES, figure_bytes, plot_dial, plot_looks
from escape_eval.compare.ratings import plot_ratings
from escape_eval.compare.rows import tidy_rows
from escape_eval.flags.declare import flag, with_flags
from levels.errors import UserError


@with_flags
def command(
    folders: Annotated[list[Path], typer.Argument(help="Runs or grids.", metavar="DIR...")],
    *,
    form: Annotated[
        str | None, flag(f"{', '.join(FORMATS)}. [default: by --out]", "NAME", "--format")
    ] = None,
    out: Annotated[Path | None, flag("Write the tables here.", "FILE")] = None,
    table: Annotated[
        list[str] | None, flag(f"Only this one; repeatable: {', '.join(TABLES)}.", "NAME")
    ] = None,
    what: CompareFlags,
    no_intervals: Annotated[bool, flag("Leave intervals out.", None, "--no-intervals")] = False,
    figure: Annotated[
        Path | None, flag("Plot ratings, --against, or else looks: pdf, svg, png.", "FILE")
    ] = None,
    rows: Annotated[
        str | None, flag("In place of the tables, a CSV with a row an episode or run.", "UNIT")
    ] = None,
) -> None:
    """Scores with intervals, paired tests and diagnoses, from the logs of runs."""
    out = out and output_path(out)
    figure = figure and output_path(figure, FIGURE_SUFFIXES)
    if rows and (table or form not in (None, "csv")):
        raise UserError("--rows writes one CSV, so it takes no --table and no other --format")
    form = "csv" if rows else form or _format_of(out)
    check_format(form)
    check_tables(table or ())
    runs, comparison = what.compare(folders)
    for warning in comparison.warnings:
        complain("warning", warning)
    if absent := [name for name in table or () if name not in comparison.tables]:
        raise UserError(
            f"these runs give no {absent[0]} table; they give {', '.join(comparison.tables)}"
        )
    names = table or (None if form in ("csv", "json") else worth_reading(comparison))
    width = shutil.get_terminal_size().columns if out is None and sys.stdout.isatty() else None
    if rows:
        text = rows_csv(tidy_rows(runs, rows))
    else:
        text = render(comparison, form, names, intervals=not no_intervals, width=width)
    if out:
        write_output(out, f"{text}\n".encode())
        note(f"Wrote {out}.")
    else:
        say(text)
    if figure:
        against, metric = what.against, what.metric
        draw, name = (plot_dial, "dial") if against else (plot_looks, "scores")
        if name not in comparison.tables:
            raise UserError(f"no finished episode has the dial {against}, so there is no figure")
        rated = () if against else comparison.ratings
        plot = plot_ratings(rated) if rated else draw(comparison.tables[name], metric)
        write_output(figure, figure_bytes(plot, figure.suffix.lower()))
        note(f"Wrote {figure}.")


def _format_of(out: Path | None) -> str:
    if out is None:
        return "terminal"
    forms = {suffix: form for form, suffix in FORMATS.items()}
    if out.suffix.lower() not in forms:
        raise UserError(f"give --format, or end {out} in one of {', '.join(forms)}")
    return forms[out.suffix.lower()]
