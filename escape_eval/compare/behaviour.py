"""The tables of how runs went: looks, stop rules, outcomes, diagnoses and variants."""

from collections.abc import Sequence
from typing import get_args

from escape_env.diagnosis import Diagnosis
from escape_env.engine import Outcome
from escape_eval.compare.scores import INTERVALS
from escape_eval.compare.sheets import RUN_COLUMNS, RunSheet, estimate, mean
from escape_eval.compare.table import Column, Row, Table
from escape_eval.intervals import mean_interval


def looks_table(sheets: Sequence[RunSheet]) -> Table:
    rows: list[Row] = []
    for sheet in sheets:
        solved = [
            (r.looks, r.fewest_looks, r.family)
            for r in sheet.finished
            if r.strict and r.fewest_looks
        ]
        if solved:
            looks, fewest, rooms = zip(*solved, strict=True)
            needed = [least / max(taken, least) for taken, least, _ in solved]
            row: Row = {"solved": len(solved), "looks": mean(looks), "fewest": mean(fewest)}
            row |= {"look_ratio": sheet.summary.look_ratio, "needed": mean_interval(needed, rooms)}
            rows.append(sheet.row() | row)
    columns = [
        *RUN_COLUMNS,
        Column("solved", "solved", "count"),
        Column("looks", "looks", "number"),
        Column("fewest", "fewest", "number"),
        Column("look_ratio", "looks / fewest", "number"),
        Column("needed", "needed %", "percent"),
    ]
    note = (
        f"{INTERVALS} Means over solved episodes. The fewest are the oracle's, zooms included, "
        "and needed is the fewest as a share of an episode's looks."
    )
    return Table("looks", "Looks against the fewest", columns, rows, note)


def has_stop_rule(sheet: RunSheet) -> bool:
    return sheet.summary.guarantee is not None or sheet.summary.wrong_commit_rate is not None


def promise_of(sheet: RunSheet) -> str:
    """In full, or why there is none."""
    promise = sheet.summary.guarantee
    if promise and promise.holds:
        return promise.claim
    return f"not guaranteed: {'; '.join(promise.caveats) if promise else 'it has no calibration'}"


def stop_table(sheets: Sequence[RunSheet]) -> Table:
    """The bound never appears without the errors that it does not cover."""
    rows: list[Row] = []
    for sheet in filter(has_stop_rule, sheets):
        summary, promise = sheet.summary, sheet.summary.guarantee
        holds = promise is not None and promise.holds
        commits = [result for result in sheet.finished if result.committed]
        row: Row = {
            "bound": promise_of(sheet).partition(",")[0] if holds else "not guaranteed",
            "promise": promise_of(sheet),
            "alpha": promise.alpha if promise else None,
            "calibration_rooms": promise.rooms if promise else None,
            "wrong_commits": estimate(sheet.finished, "wrong_commit"),
            "wrong_given_commit": estimate(commits, "wrong_commit"),
            **summary.model_dump(include={"commits", "forced", "forced_errors"}),
            "gave_up": summary.gave_up,
        }
        rows.append(sheet.row() | row)
    # A whole room has several answers, and counts once however many of them were wrong.
    unit = "rooms with " if any(s.summary.rooms for s in filter(has_stop_rule, sheets)) else ""
    columns = [
        *RUN_COLUMNS,
        Column("bound", "bound"),
        Column("promise", ""),
        Column("alpha", "", "number"),
        Column("calibration_rooms", "", "count"),
        Column("wrong_commits", f"{unit}wrong commits %", "percent"),
        Column("wrong_given_commit", "P(wrong | commit) %", "percent"),
        Column("commits", f"{unit}commits", "count"),
        Column("forced", f"{unit}forced answers" if unit else "forced", "count"),
        Column("forced_errors", f"{unit}forced errors", "count"),
        Column("gave_up", "gave up", "count", optional=True),
    ]
    note = (
        f"{INTERVALS} Wrong commits are a share of all episodes. A bound is over calibration sets "
        "too, so one run can lie above it. No bound covers an answer forced by the last view."
    )
    return Table("stop", "Stop rules", columns, rows, note)


def outcomes_table(sheets: Sequence[RunSheet]) -> Table:
    names = get_args(Outcome)
    rows = [
        sheet.row()
        | {name: sheet.summary.outcomes.get(name, 0) for name in names}
        | {"errors": sheet.summary.errors}
        for sheet in sheets
    ]
    columns = [*RUN_COLUMNS, *(Column(name, name, "count") for name in (*names, "errors"))]
    note = "Episodes. An error is a failure of the set-up, such as an outage, and no wrong answer."
    return Table("outcomes", "Outcomes", columns, rows, note)


def diagnoses_table(sheets: Sequence[RunSheet]) -> Table:
    names = get_args(Diagnosis)
    rows = [
        sheet.row()
        | {name: sheet.summary.diagnoses.get(name, 0) / sheet.summary.episodes for name in names}
        for sheet in sheets
        if sheet.summary.episodes
    ]
    columns = [Column(name, name.replace("_", " "), "percent", optional=True) for name in names]
    note = "Shares of finished episodes. Several can apply at once; any not listed never did."
    rows = rows if any(sheet.summary.diagnoses for sheet in sheets) else []
    return Table("diagnoses", "Diagnoses (%)", [*RUN_COLUMNS, *columns], rows, note)


def variants_table(sheets: Sequence[RunSheet]) -> Table:
    rows = []
    for sheet in sheets:
        if (found := sheet.summary.consistency) is None:
            continue
        right = round(found.all_correct * found.families)
        share = mean_interval([1] * right + [0] * (found.families - right))
        row = sheet.row() | {"rooms": found.families, "all_correct": share}
        for kind, count in found.pairs.items():
            row |= {f"{kind}_pairs": count, f"{kind}_differing": found.differing.get(kind, 0)}
        rows.append(row)
    columns = [
        *RUN_COLUMNS,
        Column("rooms", "rooms", "count"),
        Column("all_correct", "all right %", "percent"),
    ]
    kinds = (k for s in sheets if s.summary.consistency for k in s.summary.consistency.pairs)
    for kind in dict.fromkeys(kinds):
        columns += [Column(f"{kind}_{n}", n, "count", kind) for n in ("pairs", "differing")]
    note = (
        "Rooms played in several variants, which keep or change the answer. Differing counts the "
        "variants that scored other than their original."
    )
    return Table("variants", "Consistency across variants", columns, rows, note)
