"""`escape score`."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from agents.backends import Budget, load_backend
from agents.reader import Reader
from escape_eval.cli.terminal import complain, say
from escape_eval.compare.ratings import plot_into_folder
from escape_eval.flags.declare import flag, with_flags
from escape_eval.flags.models import BackendFlags
from escape_eval.log import Episode
from escape_eval.rating.result import write_rating
from escape_eval.report.scenes import LevelFinder
from escape_eval.runs import Run, read_runs
from escape_eval.store.rescore import rescore
from escape_eval.summaries import number, summary_text
from escape_eval.text import one_line
from levels.errors import LevelError
from levels.question import KEYED_TASKS

NO_READER = "none"


@with_flags
def command(
    folders: Annotated[list[Path], typer.Argument(help="Runs or grids.", metavar="DIR...")],
    backends: BackendFlags,
    dry_run: Annotated[
        bool, flag("Show the scores, and change no file.", None, "--dry-run")
    ] = False,
    reader: Annotated[
        str | None,
        flag("A model that reads the replies which the rules cannot; none undoes that.", "MODEL"),
    ] = None,
    max_calls: Annotated[int | None, flag("Stop at this many calls of the reader.", "N")] = None,
    max_tokens: Annotated[int | None, flag("Stop once the reader has used N tokens.", "N")] = None,
) -> None:
    """Read and score the logged replies again, and update the logs and summaries.

    No model runs, unless --reader names one. It never sees the pictures or the right answer.
    """
    runs = read_runs(*folders)
    spec = None if reader is None or reader == NO_READER else backends.spec(reader)
    backends.refuse_unused([spec] if spec else [])
    with ExitStack() as stack:
        chosen = None
        if spec is not None:
            model = load_backend(spec, budget=Budget(max_calls, max_tokens))
            stack.callback(model.close)
            chosen = Reader(model, spec.concurrency if model.info.server else 1)
        for run in runs:
            _score(run, not dry_run, chosen, reader == NO_READER)


def _score(run: Run, write: bool, reader: Reader | None, forget_reader: bool) -> None:
    finder, lost = cache(lambda: LevelFinder(run)), set()

    def labels(episode: Episode) -> dict[str, str]:
        if episode.error is not None or episode.task not in KEYED_TASKS:
            return {}
        try:
            return finder().find(episode).labels()
        except LevelError:
            lost.add(episode.index)
            return {}

    before, after, changed, stale = rescore(
        run, write=write, reader=reader, forget_reader=forget_reader, labels=labels
    )
    change = f"{changed} episodes differ, score {number(before.score)} -> {number(after.score)}"
    say(f"{one_line(run.folder)}: {change if changed else 'no episode differs'}")
    say(summary_text(after))
    if write and run.config.rated and (rating := write_rating(run.folder)):
        plot_into_folder(run.folder, run.config.agent_label, rating)
        say(str(rating))
    if warning := after.fallback_warning():
        complain("warning", warning)
    if lost:
        complain(
            "warning",
            f"the levels of {len(lost)} episodes cannot be found, and their log has no labels, "
            "so a scene that is named only by its label earns nothing there",
        )
    if stale:
        complain(
            "warning",
            f"{stale} episodes keep their logged scores: a lock would now open or stay shut "
            "where it did not, so they need to be played again",
        )
