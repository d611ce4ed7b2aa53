"""How far a run has got: a live line in a terminal, and an occasional line in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from escape_eval.log import Episode
from escape_eval.runs.summary import Tally

logger = logging.getLogger("escape_eval")

_LOG_SECONDS = 15.0
_ERRORS_SHOWN = 3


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
    played = errors = 0
    live = shown and sys.stderr.isatty()

    def line() -> str:
        return status_line(tally, planned, played, time.monotonic() - started)

    def advance(episode: Episode) -> None:
        nonlocal played, errors, logged, current
        tally.add(episode)
        played += 1
        if episode.error is not None and (errors := errors + 1) <= _ERRORS_SHOWN:
            logger.warning("%s failed: %s", episode.level, episode.error)
        if live:
            current = line()
        elif shown and time.monotonic() - logged >= _LOG_SECONDS:
            logged = time.monotonic()
            logger.info("%s", line())

    current = line()
    with ExitStack() as stack:
        if live:
            from rich.console import Console
            from rich.live import Live
            from rich.spinner import Spinner

            spinner = Spinner("line")

            def draw() -> Spinner:
                spinner.update(text=current)
                return spinner

            stack.enter_context(
                Live(
                    console=Console(stderr=True),
                    get_renderable=draw,
                    transient=True,
                    redirect_stdout=sys.stdout.isatty(),
                )
            )
        yield advance
    if shown:
        logger.info("%s", line())
