"""The report's plots, each as an SVG image with a caption."""

import base64
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from conformal import Estimate
from escape_env.scoring import score_reply
from escape_eval.calibration import (
    AuditReport,
    audit_recording,
    load_calibration,
    plot_cost,
    plot_errors,
    plot_tradeoff,
)
from escape_eval.calibration.table import audit_caption
from escape_eval.compare.behaviour import has_stop_rule
from escape_eval.compare.plots import (
    draw_estimates,
    figure_bytes,
    percent_axes,
    plot_looks,
    run_style,
    with_legend,
)
from escape_eval.compare.ratings import plot_ratings
from escape_eval.compare.sheets import RunSheet, estimate
from escape_eval.compare.table import Table
from escape_eval.intervals import mean_interval
from escape_eval.log import Episode
from escape_eval.rating import Rating
from escape_eval.report.calls import confidence_of
from escape_eval.runs import Run
from escape_eval.store.files import CALIBRATION_FOLDER
from levels.errors import UserError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

logger = logging.getLogger("escape_eval")

_BINS, _RESPLITS = 5, 200


@dataclass(frozen=True)
class Graphic:
    title: str
    caption: str
    svg: str
    """In base 64."""
    wide: bool = False


def _chart(title: str, caption: str, figure: "Figure", wide: bool = False) -> Graphic:
    return Graphic(title, caption, base64.b64encode(figure_bytes(figure, ".svg")).decode(), wide)


@dataclass
class Reliability:
    """Each candidate answer of a run: its room, its confidence, and whether it was right."""

    points: list[tuple[str, float, int]] = field(default_factory=list)

    def add(self, episode: Episode) -> None:
        locks = {lock.name: lock for lock in episode.locks}
        for found in (each for step in episode.steps for each in step.trace.assessments):
            lock = locks.get(found.lock) if found.candidate is not None else None
            if lock and lock.question and lock.solution and confidence_of(found)[0]:
                right = score_reply(found.reply, lock.question, lock.solution).strict
                self.points.append((episode.family, confidence_of(found)[1], right))

    def bins(self) -> Iterator[tuple[float, Estimate]]:
        for number in range(_BINS):
            held = [p for p in self.points if min(int(p[1] * _BINS), _BINS - 1) == number]
            if share := mean_interval([p[2] for p in held], [p[0] for p in held]):
                yield sum(p[1] for p in held) / len(held), share


def rating_charts(ratings: Sequence[tuple[str, Rating]]) -> list[Graphic]:
    caption = "The rating is where the fitted curve passes a half."
    return [_chart("Success against rung", caption, plot_ratings(ratings))] if ratings else []


def looks_charts(scores: Table) -> list[Graphic]:
    """Score against looks, and against cost: in money if every model has a price."""
    caption, charts = "Up and to the left is better. Bars are 95% intervals over rooms.", []
    for levels in dict.fromkeys(str(row["levels"]) for row in scores.rows if row["looks"]):
        plot = partial(plot_looks, scores, levels=levels)
        charts.append(_chart(f"Score against looks: {levels}", caption, plot()))
        if spent := [row for row in scores.rows if row["levels"] == levels and row["tokens"]]:
            unit = "cost" if all(row["cost"] for row in spent) else "tokens"
            note = f"{caption} An episode's share of calibration is left out."
            charts.append(_chart(f"Score against {unit}: {levels}", note, plot(against=unit)))
    return charts


def calibration_charts(sheets: Sequence[RunSheet], seen: Sequence[Reliability]) -> list[Graphic]:
    return [*_bound_chart(sheets), *_reliability_chart(sheets, seen)]


def _label(sheet: RunSheet, sheets: Sequence[RunSheet]) -> str:
    return sheet.title if len({s.names.levels for s in sheets}) > 1 else sheet.names.run


def _style(sheet: RunSheet, sheets: Sequence[RunSheet]) -> dict[str, object]:
    return run_style([each.title for each in sheets].index(sheet.title))


def _bound_chart(sheets: Sequence[RunSheet]) -> Iterator[Graphic]:
    from matplotlib.ticker import PercentFormatter

    axes, entries, reach = percent_axes("promised error (alpha)", "wrong commits"), [], 0.0
    for sheet in filter(has_stop_rule, sheets):
        promise, wrong = sheet.summary.guarantee, estimate(sheet.finished, "wrong_commit")
        label = _label(sheet, sheets)
        kind = (sheet.run.record.rule or {}).get("kind")
        if kind == "learn-then-test" or (promise and "wrong | commit" in promise.claim):
            wrong = estimate([r for r in sheet.finished if r.committed], "wrong_commit")
            label += " (of its commits)"
        if promise and promise.alpha and wrong:
            style = _style(sheet, sheets) | ({} if promise.holds else {"markerfacecolor": "none"})
            drawn = draw_estimates(axes, [promise.alpha], [wrong], **style)
            entries.append((drawn, label + ("" if promise.holds else " (not guaranteed)")))
            reach = max(reach, min(1.0, 2 * promise.alpha))
    if entries:
        (line,) = axes.plot([0, reach], [0, reach], "--", color="0.4", linewidth=1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
        axes.set(xlim=(0, reach), ylim=(0, None))
        caption = "What each run did, with 95% intervals. Forced errors are in the table above."
        figure = with_legend(axes, [*entries, (line, "the promise")])
        yield _chart("Wrong commits against the bound", caption, figure)


def _reliability_chart(
    sheets: Sequence[RunSheet], seen: Sequence[Reliability]
) -> Iterator[Graphic]:
    axes, entries = percent_axes("confidence in the candidate", "candidates right"), []
    for sheet, found in zip(sheets, seen, strict=True):
        if bins := list(found.bins()):
            xs, ys = zip(*bins, strict=True)
            drawn = draw_estimates(axes, xs, ys, linestyle="-", **_style(sheet, sheets))
            entries.append((drawn, _label(sheet, sheets)))
    if entries:
        axes.plot([0, 1], [0, 1], "--", color="0.4", linewidth=1)
        axes.set(xlim=(0, 1), ylim=(0, 1))
        caption = (
            f"Every step's candidate, in {_BINS} bins. The bound needs no match with the diagonal, "
            "but a steeper curve lets the rule stop sooner."
        )
        yield _chart("Confidence against correctness", caption, with_legend(axes, entries))


def audit_charts(audits: Sequence[AuditReport]) -> Iterator[Graphic]:
    for audit in audits:
        about = f"{audit_caption(audit)}."
        notes = " ".join([about, *(f"Note: {note}." for note in audit.notes)])
        yield _chart("Audit: errors", notes, plot_errors(audit), wide=True)
        yield _chart("Audit: trade-off", about, plot_tradeoff(audit), wide=True)
        if any(row.cost for row in audit.rows):
            yield _chart("Audit: cost", about, plot_cost(audit), wide=True)


def own_audits(runs: Sequence[Run]) -> list[AuditReport]:
    """Resplits of each calibration that a run used, where its file is still the same."""
    audits: dict[object, AuditReport | None] = {}
    for run in runs:
        settings, rule = run.config.calibration, run.record.rule
        if settings is None or rule is None:
            continue
        try:
            recording = load_calibration(settings.file or run.folder / CALIBRATION_FOLDER)
            if recording.of_votes:
                continue
            digest = recording.digest()
            if rule.get("calibration", digest) != digest:
                raise UserError("its calibration file has changed since")
            price = run.config.model.price if run.config.model else None
            if (key := (digest, settings.score, settings.give_up, price)) not in audits:
                audits[key] = audit_recording(
                    recording,
                    rules=["episode"],
                    score=settings.score,
                    resplits=_RESPLITS,
                    give_up=settings.give_up,
                    price=price,
                )
        except (UserError, OSError) as error:
            logger.warning("no audit plots for %s: %s", run.folder, error)
    return [audit for audit in audits.values() if audit]
