"""The audit's plots, as matplotlib figures that need no display."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from conformal import AuditRow, Estimate
from escape_eval.calibration.audits import PAPER_ROW, AuditReport
from levels.errors import UserError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RULE_MARKERS = "osD^v<>ph"
_BASELINE_MARKERS = "*PXd+x"


def _axes(x_label: str, y_label: str, title: str) -> tuple["Figure", Any]:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(8, 4.8), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.set_title(title, loc="left", fontsize=11)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    return figure, axes


def _rules(report: AuditReport) -> list[tuple[list[AuditRow], dict[str, Any]]]:
    """Each rule's rows by alpha, with the style that it has in every plot."""
    rows: dict[str, list[AuditRow]] = {}
    for row in report.rows:
        if row.alpha is not None:
            rows.setdefault(row.rule, []).append(row)
    return [
        (
            sorted(found, key=lambda row: row.alpha or 0),
            {"label": name, "color": f"C{at}", "marker": _RULE_MARKERS[at % 9], "markersize": 5},
        )
        for at, (name, found) in enumerate(rows.items())
    ]


def plot_errors(report: AuditReport) -> "Figure":
    """Observed against promised error. Each rule shows the error that it makes a promise about."""
    title = "Observed against promised error, with 95% intervals over rooms"
    figure, axes = _axes("promised error (alpha)", "wrong commits", title)
    rules = _rules(report)
    alphas = sorted({row.alpha or 0 for rows, _ in rules for row in rows})
    reach = 1.2 * alphas[-1]
    axes.plot([0, reach], [0, reach], "--", color="0.3", linewidth=1, label="the promise")
    for at, (rows, style) in enumerate(rules):
        # Side by side, or the rules that keep their promise would hide one another.
        shift = (at - (len(rules) - 1) / 2) * reach / 90
        selective = rows[0].promise == "selective"
        if selective:
            style["label"] += " (of its commits)"
        shares = [row.wrong_given_commit if selective else row.wrong_commits for row in rows]
        points = [(row.alpha or 0, share) for row, share in zip(rows, shares, strict=True) if share]
        if points:
            bars = [[s.value - s.low for _, s in points], [s.high - s.value for _, s in points]]
            xs, ys = [alpha + shift for alpha, _ in points], [s.value for _, s in points]
            axes.errorbar(xs, ys, bars, linestyle="none", elinewidth=1, clip_on=False, **style)
    for row in report.rows:
        if row.rule == PAPER_ROW:
            axes.axhline(row.wrong_commits.value, color="black", linestyle=":", label=row.rule)
    fixed = (row for row in report.rows if row.alpha is None and row.rule.startswith("confidence"))
    for row, dashes in zip(fixed, ("-", "-."), strict=False):
        style = {"color": "0.55", "linewidth": 1, "linestyle": dashes, "clip_on": False}
        axes.axhline(row.wrong_commits.value, label=f"fixed: {row.rule}", **style)
    axes.set_xticks(alphas, [f"{100 * alpha:g}%" for alpha in alphas])
    axes.set(xlim=(0, reach), ylim=(0, min(1.02, axes.get_ylim()[1])))
    figure.legend(loc="outside right center", frameon=False, fontsize=9)
    return figure


def plot_tradeoff(report: AuditReport) -> "Figure":
    """Accuracy against looks. A rule's line joins its alphas; baselines are black or grey."""
    title = "Accuracy against looks, a point for each alpha"
    return _accuracy_against(report, lambda row: row.looks, "mean looks", title)


def plot_cost(report: AuditReport) -> "Figure":
    """As `plot_tradeoff`, against what an episode costs without its calibration."""
    if not any(row.cost for row in report.rows):
        raise UserError("this recording has no counts of tokens, so there is no cost to plot")
    label = f"mean cost, at {report.price} a million tokens" if report.price else "mean tokens"
    title = (
        "Accuracy against cost, a point for each alpha\n"
        "All ask at every step; multi-image asks once, and may be cheaper"
    )
    return _accuracy_against(report, lambda row: row.cost, label, title)


def _accuracy_against(
    report: AuditReport, spent: Callable[[AuditRow], Estimate | None], label: str, title: str
) -> "Figure":
    figure, axes = _axes(label, "accuracy", title)
    xs = {id(row): amount.value for row in report.rows if (amount := spent(row))}

    def draw(rows: list[AuditRow], **style: Any) -> None:
        if rows := [row for row in rows if id(row) in xs]:
            axes.plot([xs[id(row)] for row in rows], [row.accuracy.value for row in rows], **style)

    for at, (rows, style) in enumerate(_rules(report)):
        draw(rows, linewidth=1 if at else 2.2, zorder=2 if at else 3, **style)
    baselines = [row for row in report.rows if row.alpha is None]
    if fixed := [row for row in baselines if row.rule[0].isdigit()]:
        draw(fixed, label="fixed number of looks", color="0.6", marker=".", linestyle=":")
    for row, marker in zip(
        (r for r in baselines if r not in fixed), _BASELINE_MARKERS, strict=False
    ):
        style = {"marker": marker, "markersize": 9, "markerfacecolor": "none", "linestyle": "none"}
        draw([row], label=row.rule, color="black", zorder=4, **style)
    # On axes fitted to the points, rules that all do the same would look far apart.
    most = max(xs.values()) or 1
    axes.set(xlim=(-0.04 * most, 1.06 * most), ylim=(-0.02, 1.03))
    figure.legend(loc="outside right center", frameon=False, fontsize=9)
    return figure
