"""Terminal output in which text from users and models stays text."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from escape_eval.text import one_line, plain

_PACKAGES = ("levels", "escape_env", "conformal", "agents", "escape_eval")
_LONGEST_COMPLAINT = 1500


def say(text: object = "") -> None:
    """Print a result."""
    _write(plain(text), sys.stdout)


def note(text: object) -> None:
    """Print a line about the work, apart from the results."""
    _write(one_line(text), sys.stderr)


def describe(error: BaseException, text: str | None = None) -> str:
    """An error's message, and the notes added to it on its way up. The last is the outermost."""
    notes = getattr(error, "__notes__", [])[-1:]
    return "; ".join([(text or str(error)).rstrip("."), *notes])


def complain(kind: str, text: str) -> None:
    if len(text) > _LONGEST_COMPLAINT:
        # The cause tends to come first, and the fix last.
        keep = _LONGEST_COMPLAINT // 2
        text = f"{text[:keep]} ... {text[-keep:]}"
    note(f"{kind}: {text}")


def _write(text: str, stream: TextIO) -> None:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


class _LineHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno < logging.WARNING:
            note(record.getMessage())
        else:
            complain("warning", record.getMessage())


@contextmanager
def warnings_shown() -> Iterator[None]:
    """Show what our packages log, from INFO up, and Python's warnings, as one line each."""
    handler = _LineHandler()
    levels = {logger: logger.level for logger in map(logging.getLogger, _PACKAGES)}
    for logger in levels:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain("warning", str(message))
            yield
    finally:
        for logger, level in levels.items():
            logger.removeHandler(handler)
            logger.setLevel(level)
