"""How far a run has got: a live line in a terminal, and an occasional line in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import timedelta

from escape_eval.log import Episode
from escape_eval.store.summary import Tally

logger = logging.getLogger("escape_eval")

_LOG_SECONDS = 15.0
_ERRORS_SHOWN = 3
_BAR_WIDTH = 20


def status_line(tally: Tally, planned: int, played: int, seconds: float) -> str:
    """`played` counts only this launch's episodes: earlier ones say nothing about the rate."""
    figures = tally.figures()
    done = figures.episodes + figures.errors
    parts = [f"{done}/{planned} episodes"]
    if figures.score is not None:
        parts.append(f"score {figures.score:.3f}")
    if figures.errors:
        parts.append(f"{figures.errors} failed")
    if played and seconds > 0:
        rate = played / seconds
        parts.append(f"{rate:.1f}/s" if rate >= 1 else f"{1 / rate:.1f} s each")
        if done < planned:
            parts.append(f"{timedelta(seconds=round((planned - done) / rate))} left")
    return ", ".join(parts)


@contextmanager
def progress_shown(tally: Tally, planned: int, shown: bool) -> Iterator[Callable[[Episode], None]]:
    """Give a function to call with each episode. `tally` holds the episodes played before."""
    started = logged = time.monotonic()
    before, played, errors = tally.figures().episodes, 0, 0
    live = shown and sys.stderr.isatty()

    def line() -> str:
        return status_line(tally, planned, played, time.monotonic() - started)

    # Drawing happens in another thread, so it gets a copy and never reads the tally.
    current = before, line()

    def advance(episode: Episode) -> None:
        nonlocal played, errors, logged, current
        tally.add(episode)
        played += 1
        if episode.error is not None and (errors := errors + 1) <= _ERRORS_SHOWN:
            logger.warning("%s failed: %s", episode.level, episode.error)
        if live:
            current = before + played, line()
        elif shown and before + played < planned and time.monotonic() - logged >= _LOG_SECONDS:
            logged = time.monotonic()
            logger.info("%s", line())

    with _bar(planned, lambda: current) if live else nullcontext():
        yield advance
    if shown:
        logger.info("%s", line())


def _bar(planned: int, state: Callable[[], tuple[int, str]]) -> AbstractContextManager[object]:
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.spinner import Spinner
    from rich.table import Table

    spinner = Spinner("line")

    def draw() -> Table:
        done, text = state()
        row = Table.grid(padding=(0, 1))
        row.add_row(spinner, ProgressBar(planned, done, width=_BAR_WIDTH), text)
        return row

    return Live(
        console=Console(stderr=True),
        get_renderable=draw,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
