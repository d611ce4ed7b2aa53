"""What the checks of a suite find."""

from collections.abc import Sequence
from typing import Self

from levels.frozen import Frozen


class Finding(Frozen):
    """One check of one mechanism or task."""

    group: str
    check: str
    tested: int
    failures: int
    """Levels that failed. For a check of the whole sample, the blind guesses that beat chance."""
    detail: str = ""
    """The first failure."""

    @classmethod
    def of(cls, group: str, check: str, tested: int, failed: Sequence[str]) -> Self:
        detail = failed[0] if failed else ""
        return cls(group=group, check=check, tested=tested, failures=len(failed), detail=detail)

    @property
    def passed(self) -> bool:
        return self.failures == 0


class Report(Frozen):
    suite: str
    findings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)
