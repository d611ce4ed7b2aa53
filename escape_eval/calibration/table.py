"""An audit in words and as a table."""

from agents.backends.price import money
from conformal import AuditRow, Estimate
from escape_eval.calibration.audits import AuditReport
from escape_eval.text import aligned

HEADINGS = (
    "rule",
    "alpha",
    "wrong commits %",
    "wrong|commit %",
    "accuracy %",
    "looks",
    "forced %",
    "forced wrong %",
    "abstain %",
    "promise",
)


def audit_caption(report: AuditReport) -> str:
    known, tested = report.calibration_rooms, report.test_rooms
    how = (
        f"one calibration of {known} rooms, on {tested} fresh rooms"
        if report.mode == "fresh"
        else f"{report.resplits:,} resplits of {known + tested} rooms, {known} to calibrate"
    )
    score = f"score {report.score}" if report.score else "the episode rule on each score"
    return f"{report.setup.model.name}, {report.setup.levels}: {how}; {score}"


def _percent(share: Estimate | None, interval: bool = True) -> str:
    if share is None:
        return "-"
    span = f" ({100 * share.low:.0f}-{100 * share.high:.0f})" if interval else ""
    return f"{100 * share.value:.1f}{span}"


def audit_cells(row: AuditRow) -> tuple[str, ...]:
    """One text for each of `HEADINGS`. Brackets hold 95% intervals over rooms."""
    return (
        row.rule,
        "-" if row.alpha is None else f"{row.alpha:g}",
        _percent(row.wrong_commits),
        _percent(row.wrong_given_commit, interval=row.promise == "selective"),
        _percent(row.accuracy),
        f"{row.looks.value:.2f}",
        *(f"{100 * share:.1f}" for share in (row.forced, row.forced_errors, row.abstained)),
        {"kept": "kept", "broken": "BROKEN", "no promise": "none"}[row.verdict],
    )


def audit_text(report: AuditReport) -> str:
    """Plain columns, with headings on two lines to keep the table narrow."""
    more: dict[str, list[str]] = {}
    if any(row.cost for row in report.rows):
        shown = money if report.price else "{:,.0f}".format
        costs = [shown(row.cost.value) if row.cost else "-" for row in report.rows]
        more["cost" if report.price else "tokens"] = costs
    if any(row.give_up for row in report.rows):
        more["solvable given up %"] = [_percent(row.given_up) for row in report.rows]
    tops, bottoms = zip(*map(_two_lines, (*HEADINGS, *more)), strict=True)
    rows = zip(map(audit_cells, report.rows), *more.values(), strict=True)
    return aligned([tops, bottoms, *((*cells, *rest) for cells, *rest in rows)])


def _two_lines(heading: str) -> tuple[str, str]:
    top, _, bottom = heading.replace("|", "| ").partition(" ")
    return (top, bottom) if bottom else ("", top)
