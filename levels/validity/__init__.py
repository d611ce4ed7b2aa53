"""Evidence that generated levels are solvable, need every clue, are legible and unguessable."""

from levels.errors import LevelError
from levels.findings import Finding, Report
from levels.suite import load_suite

__all__ = ["Finding", "Report", "check_suite"]


def check_suite(
    name: str = "cpvqa", *, seeds: int = 1000, drawn: int = 20, split: str = "train"
) -> Report:
    """Check the first `seeds` levels of each mechanism and prop task, and render the first `drawn`.

    Dials may follow the name. No level is skipped or drawn again.
    """
    if drawn < 0:
        raise LevelError(f"cannot draw {drawn} levels")
    levels = load_suite(name, split, seeds)
    if levels.suite.checks is None:
        raise LevelError(f"there are no checks for the suite {levels.suite.name}")
    return Report(suite=name, findings=tuple(levels.suite.checks(levels, drawn)))
