"""The tables that only some runs have: whole rooms, true-or-false sentences, and grades."""

from collections.abc import Sequence

from conformal import Estimate
from escape_eval.compare.scores import INTERVALS, grouped
from escape_eval.compare.sheets import RUN_COLUMNS, RunSheet
from escape_eval.compare.table import Column, Row, Table, Value
from escape_eval.intervals import mean_interval
from escape_eval.nlvr import sentence_figures
from escape_eval.room_metrics import room_figures

_COUNTS = ("tp", "fn", "fp", "tn")
_GRADES = {
    "quality": ("F1", "precision", "recall"),
    "efficiency": ("efficiency", "relevance", "reflection"),
    "robustness": ("robustness", "stability", "efficacy"),
}


def rooms_table(sheets: Sequence[RunSheet], by: Sequence[str]) -> Table:
    rows = []
    for sheet in sheets:
        played = [result for result in sheet.finished if result.room]
        groups = grouped(played, by)
        for name, results in (
            {"all": played} | groups if len(groups) > 1 else {"": played}
        ).items():
            rooms, families = [r.room for r in results if r.room], [r.family for r in results]
            if figures := room_figures(rooms):
                shares = {
                    "escape_rate": mean_interval([room.escaped for room in rooms], families),
                    "locks_opened": mean_interval([room.locks_opened for room in rooms], families),
                }
                rows.append(sheet.row() | {"group": name or None} | figures.model_dump() | shares)
    columns = [
        *RUN_COLUMNS,
        Column("group", " / ".join(by)),
        Column("episodes", "episodes", "count"),
        Column("escape_rate", "escaped %", "percent"),
        Column("locks_opened", "locks opened %", "percent"),
        Column("mean_steps", "steps", "number"),
        Column("step_ratio", "steps / shortest", "number"),
        Column("wrong_attempts", "wrong attempts", "number"),
        Column("repeated_actions", "repeated actions", "number"),
        Column("hints", "hints", "number"),
    ]
    note = f"{INTERVALS} Counts are per episode. Steps / shortest is over escapes only."
    return Table("rooms", "Whole rooms", columns, rows, note)


def sentences_table(sheets: Sequence[RunSheet]) -> Table:
    rows = []
    for sheet in sheets:
        # Only a run that may have these figures is read a second time.
        closed = any(result.tags["task"] == "true_false" for result in sheet.finished)
        figures = sentence_figures(sheet.run.episodes()) if closed else None
        for kind, counts in ({"all": figures.all} | figures.image_types).items() if figures else ():
            row: Row = {
                "image_type": kind,
                "images": counts.images,
                "accuracy": _with_interval(counts.accuracy, counts.accuracy_interval),
                "consistency": _with_interval(counts.consistency, counts.consistency_interval),
            }
            rows.append(sheet.row() | counts.model_dump() | row)
    columns = [
        *RUN_COLUMNS,
        Column("image_type", "image type"),
        Column("images", "images", "count"),
        Column("accuracy", "accuracy %", "percent"),
        Column("groups", "whole groups", "count"),
        Column("consistency", "consistency %", "percent"),
        *(Column(name, name.upper(), "count") for name in _COUNTS),
        Column("unanswered", "unanswered", "count"),
        Column("partial_groups", "partial groups", "count", optional=True),
    ]
    listed = [{column.key: row[column.key] for column in columns} for row in rows]
    note = (
        f"{INTERVALS} Here a room is a group: the images of one sentence. Consistency is the "
        "share of whole groups with every prediction right."
    )
    return Table("sentences", "True or false (the NLVR protocol)", columns, listed, note)


def grades_table(sheets: Sequence[RunSheet]) -> Table:
    rows = []
    for sheet in sheets:
        if (grades := sheet.grades) is None:
            continue
        row = sheet.row() | {"judge": grades.judge, "note": "stale" if grades.stale else None}
        row |= {"graded": grades.summary.graded, "failed": grades.summary.failed}
        intervals = dict(grades.intervals)
        for name in ("stability", "efficacy") if grades.robustness else ():
            gain = getattr(grades.robustness and grades.robustness.all, name)
            intervals |= {name: gain.interval} if gain and gain.interval else {}
        for name, percent in grades.columns().items():
            row[name.lower()] = _with_interval(percent, intervals.get(name.lower()), 100)
        rows.append(row)
    columns = [
        *RUN_COLUMNS,
        Column("judge", "judge"),
        Column("graded", "graded", "count"),
        Column("failed", "failed", "count"),
        *(Column(n.lower(), n, "percent", group) for group, own in _GRADES.items() for n in own),
        Column("note", "note"),
    ]
    note = f"{INTERVALS} A figure that is missing is not available from this judge or these runs."
    return Table("grades", "Reasoning grades (%)", columns, rows, note, stacked=True)


def _with_interval(value: float | None, ends: tuple[float, float] | None, scale: int = 1) -> Value:
    if value is None:
        return None
    return Estimate(value / scale, ends[0] / scale, ends[1] / scale) if ends else value / scale
