"""`escape levels check --suite scenes`: the suite's own checks, and a plan for each whole room."""

from escape_env.room_checks import planning_problems
from levels.findings import Report
from levels.suite import SuiteLevels
from levels.suites.scenes import check


def check_scenes(levels: SuiteLevels, drawn: int) -> Report:
    findings = check(levels, drawn, planning=lambda level: list(planning_problems(level)))
    return Report(suite="scenes", findings=tuple(findings))
