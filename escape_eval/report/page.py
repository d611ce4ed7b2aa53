"""Put the report together."""

import base64
import hashlib
import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2

from agents.backends import ModelSpec
from escape_eval.calibration import AuditReport
from escape_eval.compare.behaviour import has_stop_rule, promise_of
from escape_eval.compare.comparison import compare_sheets, known_tags
from escape_eval.compare.output import output_path, write_output
from escape_eval.compare.scores import grid_table, groups_table
from escape_eval.compare.sheets import RunSheet, read_sheets
from escape_eval.compare.table import Table, point
from escape_eval.report import charts
from escape_eval.report.episodes import PER_CHUNK, pack, pack_episodes
from escape_eval.report.exports import exports
from escape_eval.report.words import DIAGNOSES
from escape_eval.runs import RunRecord
from escape_eval.store.reader import Runs, as_runs
from escape_eval.text import one_line, plain
from levels.errors import UserError

logger = logging.getLogger("escape_eval")

TITLE = "Escape room report"
PICTURES_MB = 40
_SCRIPTS = ("dom.js", "tables.js", "floor.js", "evidence.js", "replay.js", "browser.js")
_MOST_GROUPS, _MOST_GRID_COLUMNS = 60, 15
_WORTH_A_NOTE = 300


def write_report(
    runs: Runs,
    path: str | PathLike[str],
    *,
    title: str = TITLE,
    audits: Sequence[AuditReport] = (),
    levels: Sequence[str | PathLike[str]] = (),
    baseline: str | None = None,
    pictures_mb: float = PICTURES_MB,
) -> Path:
    """Write one HTML file that needs nothing else.

    With no `audits`, each run's own calibration is audited. `levels` are further places to look
    for level files that have moved.
    """
    file = output_path(path, (".html", ".htm"))
    if not (math.isfinite(pictures_mb) and pictures_mb >= 0):
        raise UserError(f"the limit for pictures must be 0 MB or more, not {pictures_mb}")
    runs = as_runs(runs)
    sheets = read_sheets(runs)
    comparison = compare_sheets(sheets, baseline=baseline)
    if (episodes := sum(len(sheet.played) for sheet in sheets)) > _WORTH_A_NOTE:
        logger.info("drawing the views of %d episodes; --pictures-mb 0 skips them", episodes)
    packed = pack_episodes(sheets, [Path(place) for place in levels], pictures_mb)
    warnings = [*comparison.warnings, *packed.warnings]
    for warning in warnings:
        logger.warning("%s", warning)
    script = "\n".join(_asset(name) for name in _SCRIPTS)
    index = {
        "runs": [_about(sheet) for sheet in sheets],
        "episodes": packed.listings,
        "perChunk": PER_CHUNK,
        "diagnoses": DIAGNOSES,
    }
    page = _templates().get_template("page.html.j2")
    text = page.render(
        title=title,
        sheets=sheets,
        warnings=warnings,
        tables=comparison.tables,
        leaderboard=_leaderboard(comparison.tables["scores"]),
        breakdowns=_breakdowns(sheets),
        ratings=charts.rating_charts(comparison.ratings),
        looks=charts.looks_charts(comparison.tables["scores"]),
        calibration=charts.calibration_charts(sheets, packed.reliability),
        audits=list(charts.audit_charts(audits or charts.own_audits(runs))),
        places={(s.names.run, s.names.levels): number for number, s in enumerate(sheets)},
        diagnoses=DIAGNOSES,
        index=pack(index),
        packed=packed,
        style=_asset("page.css") + _asset("replay.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write_output(file, text.encode(errors="replace"))
    return file


def _asset(name: str) -> str:
    return (resources.files("escape_eval.report") / "assets" / name).read_text(encoding="utf-8")


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"line": one_line, "point": point, "exports": exports, "setup": _setup}
    return templates


def _setup(record: RunRecord) -> str:
    """A report is for sharing, so it leaves out how the model was reached."""
    private = {*ModelSpec.TRANSPORT, "base_url", "options"}
    hidden: dict[str, Any] = {"config": {"model": private, "captioner": private, "indices": True}}
    hidden |= {role: {"server"} for role in ("model", "captioner")}
    return plain(record.model_dump_json(indent=2, exclude_none=True, exclude=hidden))


def _about(sheet: RunSheet) -> dict[str, str]:
    summary, promise = sheet.summary, ""
    if has_stop_rule(sheet):
        # A whole room has several answers, and counts once however many of them were wrong.
        unit = "rooms with " if summary.rooms else ""
        promise = (
            f"This run: {promise_of(sheet)}. Wrong: {summary.wrong_commits} of {summary.commits} "
            f"{unit}commits, and {summary.forced_errors} of {summary.forced} {unit}forced answers."
        )
    return {"name": sheet.names.run, "levels": sheet.names.levels, "promise": promise}


def _leaderboard(scores: Table) -> Table:
    """The best first, within each set of levels."""
    sets = list(dict.fromkeys(row["levels"] for row in scores.rows))

    def standing(place: int) -> tuple[int, float]:
        score = point(scores.rows[place]["score"])
        return sets.index(scores.rows[place]["levels"]), math.inf if score is None else -score

    order = sorted(range(len(scores.rows)), key=standing)
    ranks = {(order.index(place), key): rank for (place, key), rank in scores.ranks.items()}
    return replace(scores, title="Leaderboard", rows=[scores.rows[at] for at in order], ranks=ranks)


def _breakdowns(sheets: Sequence[RunSheet]) -> dict[str, Table]:
    """A table for each tag that splits some run into a readable number of groups."""
    tables = {}
    for tag, values in known_tags(sheets).items():
        having = [sheet for sheet in sheets if len(known_tags([sheet]).get(tag, ())) > 1]
        if having and len(values) <= _MOST_GROUPS and tag != "group_size":
            grid = grid_table(having, [tag], "score")
            fits = len(having) > 1 and len(grid.columns) <= _MOST_GRID_COLUMNS
            tables[tag] = grid if fits else groups_table(having, [tag])
    return tables
