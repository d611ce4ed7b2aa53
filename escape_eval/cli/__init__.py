"""The `escape` command.

Each command is a module of this package, imported only when it is used. The module defines
either a function `command`, or a `typer.Typer` called `app` if it has subcommands.
"""

import sys
from collections.abc import Sequence

__all__ = ["main"]

# The command's name, its module in this package, and its line in `escape --help`.
COMMANDS: list[tuple[str, str, str]] = [
    ("demo", "demo", "Calibrate a small real model and play a few rooms."),
    ("run", "run", "Play agents on levels; stop and resume at will."),
    ("rate", "rate", "Find the rung at which an agent solves half the rooms."),
    ("score", "score", "Score the logged replies of runs again."),
    ("compare", "compare", "Tables of runs, with intervals and paired tests."),
    ("grade", "grade", "Grade the reasoning in a run's replies."),
    ("report", "report", "Write an HTML report with replays, or a GIF."),
    ("play", "play", "Play in a browser, for a human baseline."),
    ("mcp", "mcp", "Serve rooms as tools to any agent program."),
    ("levels", "levels", "Export, draw and check levels."),
    ("calibrate", "calibrate", "Record rooms for a stop rule."),
    ("audit", "audit", "Check stop rules on recorded rooms."),
    ("export", "export", "Write demonstrations or runs as data to train on."),
    ("tune", "tune", "Train a LoRA adapter on levels."),
    ("nlvr", "nlvr", "NLVR: figures, predictions, and choosing a prompt."),
]  # fmt: skip


def main(args: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    from escape_eval.cli.frame import dispatch

    return dispatch(COMMANDS, list(sys.argv[1:] if args is None else args))
