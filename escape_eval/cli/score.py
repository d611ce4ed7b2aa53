"""`escape score`."""

from pathlib import Path
from typing import Annotated

import typer

from escape_eval.cli.flags import flag
from escape_eval.cli.summaries import number, show_summary
from escape_eval.cli.terminal import complain, one_line, say
from escape_eval.runs import read_runs
from escape_eval.runs.rescore import rescore


def command(
    folders: Annotated[list[Path], typer.Argument(help="Runs or grids.", metavar="DIR...")],
    dry_run: Annotated[
        bool, flag("Show the scores, and change no file.", None, "--dry-run")
    ] = False,
) -> None:
    """Read and score the logged replies again, and update the logs and summaries. No model runs."""
    for run in read_runs(*folders):
        before, after, changed, stale = rescore(run, write=not dry_run)
        change = f"{changed} episodes differ, score {number(before.score)} -> {number(after.score)}"
        say(f"{one_line(run.folder)}: {change if changed else 'no episode differs'}")
        show_summary(after)
        if stale:
            complain(
                "warning",
                f"{stale} episodes keep their logged scores: a lock would now open or stay shut "
                "where it did not, so they need to be played again",
            )
