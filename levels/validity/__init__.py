"""Evidence that generated levels are solvable, need every clue, are legible and unguessable."""

from levels.validity.report import Finding, Report, check_suite

__all__ = ["Finding", "Report", "check_suite"]
