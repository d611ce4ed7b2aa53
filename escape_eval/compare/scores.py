"""The tables of scores: overall, by group, and as a grid."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import get_args

from escape_eval.compare.sheets import RUN_COLUMNS, RunSheet, ScoredEpisode, estimate, mean
from escape_eval.compare.table import Column, Rank, Row, Table, rank_cells
from levels.question import Task

UNTAGGED = "(none)"
INTERVALS = "Brackets are 95% intervals, clustered by room."
METRICS = {"score": "Score", "strict": "Strict score"}

_SYSTEM = [Column("agent", "agent"), Column("model", "model"), Column("captioner", "captioner")]
_FIGURES = [
    Column("score", "score %", "percent"),
    Column("strict", "strict %", "percent"),
    Column("chance", "chance %", "percent"),
    Column("episodes", "episodes", "count"),
    Column("rooms", "rooms", "count"),
    Column("errors", "errors", "count"),
    Column("looks", "looks", "number"),
    Column("tokens", "tokens", "count", optional=True),
    Column("unparsed", "unparsed %", "percent"),
]


def grouped(played: Sequence[ScoredEpisode], by: Sequence[str]) -> dict[str, list[ScoredEpisode]]:
    """Tasks come in the paper's order, and other groups as a person would sort them."""
    groups = defaultdict(list)
    for result in played:
        name = " / ".join(result.tags.get(tag) or UNTAGGED for tag in by)
        # Tables keep this name for all groups together.
        groups["'all'" if name == "all" else name].append(result)
    return {name: groups[name] for name in sorted(groups, key=_group_order)}


def scores_table(sheets: Sequence[RunSheet]) -> Table:
    rows = [
        {
            **sheet.row(),
            **_system(sheet),
            **_figures(sheet.played),
            "folder": str(sheet.run.folder),
            "images": sheet.summary.mean_images,
            "requests": sheet.summary.mean_requests,
            "images_sent": sheet.summary.mean_images_sent,
            "cost": sheet.summary.mean_cost,
            "planned": sheet.summary.planned,
            "note": _marks(sheet),
        }
        for sheet in sheets
    ]
    ranks: dict[tuple[int, str], Rank] = {}
    for _, same in groupby(range(len(rows)), lambda place: rows[place]["levels"]):
        places = list(same)
        ranks |= rank_cells(rows, places, "score") | rank_cells(rows, places, "strict")
    columns = [
        Column("run", ""),
        Column("folder", ""),
        *_SYSTEM,
        Column("levels", "levels"),
        *_FIGURES[:-2],
        Column("images", "", "number"),
        Column("requests", "requests", "number", optional=True),
        Column("images_sent", "images sent", "number", optional=True),
        Column("cost", "cost", "money"),
        *_FIGURES[-2:],
        Column("planned", "", "count"),
        Column("note", "note"),
    ]
    note = (
        f"{INTERVALS} From looks to tokens, figures are per episode, without calibration. "
        "Errors are in no mean."
    )
    return Table("scores", "Scores", columns, rows, note, ranks)


def groups_table(sheets: Sequence[RunSheet], by: Sequence[str]) -> Table:
    rows = [
        {**sheet.row(), "group": name, **_figures(played)}
        for sheet in sheets
        for name, played in grouped(sheet.played, by).items()
    ]
    tags = " / ".join(by)
    columns = [*RUN_COLUMNS, Column("group", tags), *_FIGURES]
    return Table("groups", f"Scores by {tags}", columns, rows, INTERVALS)


def grid_table(sheets: Sequence[RunSheet], by: Sequence[str], metric: str) -> Table:
    """The paper's layout: a row for each agent and model, and each suite by task."""
    columns, rows = list(_SYSTEM), {sheet.names.run: _system(sheet) for sheet in sheets}
    chance: Row = {}
    for levels, same in groupby(sheets, lambda sheet: sheet.names.levels):
        members = list(same)
        pooled = [result for sheet in members for result in sheet.finished]
        groups = grouped(pooled, by)
        # With one group, its column would only repeat "all".
        groups = groups if len(groups) > 1 else {}
        columns.append(Column(f"{levels}: all", "all", "percent", levels))
        columns += [Column(f"{levels}: {name}", name, "percent", levels) for name in groups]
        chance[f"{levels}: all"] = _chance(pooled)
        chance |= {f"{levels}: {name}": _chance(results) for name, results in groups.items()}
        for sheet in members:
            row = rows[sheet.names.run]
            row[f"{levels}: all"] = estimate(sheet.finished, metric)
            for name, results in grouped(sheet.finished, by).items() if groups else ():
                row[f"{levels}: {name}"] = estimate(results, metric)
    listed = list(rows.values())
    ranks: dict[tuple[int, str], Rank] = {}
    for column in columns[len(_SYSTEM) :]:
        ranks |= rank_cells(listed, list(range(len(listed))), column.key)
    if any(chance.values()):
        listed.append({"agent": "chance", **chance})
    title = f"{METRICS[metric]} (%) by {' / '.join(by)}"
    return Table("grid", title, columns, listed, INTERVALS, ranks, stacked=True)


def _system(sheet: RunSheet) -> Row:
    return {column.key: getattr(sheet.names, column.key) or None for column in _SYSTEM}


def _figures(played: Sequence[ScoredEpisode]) -> Row:
    finished = [result for result in played if not result.failed]
    return {
        "score": estimate(finished, "score"),
        "strict": estimate(finished, "strict"),
        "chance": _chance(finished),
        "episodes": len(finished),
        "rooms": len({result.family for result in finished}),
        "errors": len(played) - len(finished),
        **{name: mean(getattr(r, name) for r in finished) for name in ("looks", "tokens")},
        "unparsed": mean(result.unparsed for result in finished),
    }


def _chance(results: Sequence[ScoredEpisode]) -> float | None:
    chances = [result.chance for result in results if result.chance is not None]
    return mean(chances) if len(chances) == len(results) else None


def _marks(sheet: RunSheet) -> str | None:
    promise = sheet.summary.guarantee
    marks = {
        "unfinished": not sheet.summary.complete,
        "not guaranteed": promise is not None and not promise.holds,
        "trained on these levels": sheet.run.record.trained_levels > 0,
    }
    return ", ".join(mark for mark, applies in marks.items() if applies) or None


def _group_order(name: str) -> tuple[int, list[str]]:
    tasks = get_args(Task)
    natural = [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
    return tasks.index(name) if name in tasks else len(tasks) + (name == UNTAGGED), natural
