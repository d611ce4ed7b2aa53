"""Differences between runs on the levels that both finished."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from escape_eval.compare.scores import METRICS, grouped
from escape_eval.compare.sheets import RUN_COLUMNS, RunSheet, ScoredEpisode
from escape_eval.compare.significance import (
    LEVEL,
    POWER,
    holm,
    permutation_p,
    room_variance,
    rooms_to_detect,
)
from escape_eval.compare.table import Column, Row, Table, point
from escape_eval.intervals import mean_interval

# With fewer rooms, their variance is too rough a guide to plan on.
_ROOMS_TO_PLAN = 10
_AIM = f"with {POWER:.0%} power in one test at the {LEVEL:.0%} level"


@dataclass(frozen=True)
class RunPair:
    run: RunSheet
    other: RunSheet


def find_pairs(sheets: Sequence[RunSheet], baselines: Sequence[RunSheet] = ()) -> list[RunPair]:
    """All pairs that share a level, or only those of a baseline and another run."""
    levels = [{result.fingerprint for result in sheet.finished} for sheet in sheets]
    is_base = [any(sheet is base for base in baselines) for sheet in sheets]
    pairs = []
    for first, second in combinations(range(len(sheets)), 2):
        if levels[first] & levels[second] and (not baselines or is_base[first] != is_base[second]):
            run, other = (second, first) if is_base[first] else (first, second)
            pairs.append(RunPair(sheets[run], sheets[other]))
    return pairs


def pairs_table(
    pairs: Sequence[RunPair], metric: str, detect: float, by: Sequence[str] = ()
) -> Table:
    """With `by`, each group is tested too. Holm's correction is over all rows."""
    rows = [row for pair in pairs for row in _rows(pair, metric, detect, by)]
    for row, adjusted in zip(rows, holm([point(row["p"]) or 0 for row in rows]), strict=True):
        lead = "better" if (point(row["difference"]) or 0) > 0 else "worse"
        row |= {"p_holm": adjusted, "verdict": lead if adjusted <= LEVEL else "unclear"}
    columns = [
        Column("run", "run"),
        Column("against", "against"),
        Column("levels", "levels"),
        Column("group", " / ".join(by) or "group"),
        Column("common", "common", "count"),
        Column("rooms", "rooms", "count"),
        Column("difference", "difference", "points"),
        Column("p", "p", "p"),
        Column("p_holm", "Holm p", "p"),
        Column("verdict", "verdict"),
        _needed_column(detect),
    ]
    note = (
        "Points gained by the run on the levels that both finished, with a 95% interval that is "
        f"not corrected. The permutation test swaps whole rooms; Holm p is over these {len(rows)} "
        "tests."
    )
    if any(row["rooms_needed"] is not None for row in rows):  # An empty column is not shown.
        note += f" The last column is the rooms needed to find that true difference {_AIM}."
    return Table("pairs", f"Paired differences in {METRICS[metric].lower()}", columns, rows, note)


def power_table(sheets: Sequence[RunSheet], metric: str, detect: float) -> Table:
    """For runs that have no partner yet."""
    rows = []
    for sheet in sheets:
        values, rooms = [getattr(r, metric) for r in sheet.finished], _rooms(sheet.finished)
        if len(set(rooms)) >= _ROOMS_TO_PLAN:
            needed = rooms_to_detect(detect, 2 * room_variance(values, rooms))
            rows.append({**sheet.row(), "rooms": len(set(rooms)), "rooms_needed": needed})
    columns = [*RUN_COLUMNS, Column("rooms", "rooms", "count"), _needed_column(detect)]
    note = f"To find that true difference {_AIM}, from a like agent with unrelated mistakes."
    return Table("power", "Rooms needed", columns, rows, note)


def _needed_column(detect: float) -> Column:
    return Column("rooms_needed", f"rooms for {100 * detect:g} points", "count")


def _rooms(results: Sequence[ScoredEpisode]) -> list[str]:
    return [result.family for result in results]


def _by_level(sheet: RunSheet, metric: str) -> dict[str, float]:
    """A level that a run holds twice counts once."""
    values = defaultdict(list)
    for result in sheet.finished:
        values[result.fingerprint].append(getattr(result, metric))
    return {level: fmean(found) for level, found in values.items()}


def _rows(pair: RunPair, metric: str, detect: float, by: Sequence[str]) -> Iterator[Row]:
    ours, theirs = _by_level(pair.run, metric), _by_level(pair.other, metric)
    common = list({r.fingerprint: r for r in pair.run.finished if r.fingerprint in theirs}.values())
    groups = grouped(common, by) if by else {}
    parts = [("all" if by else None, common), *(groups.items() if len(groups) > 1 else ())]
    for name, results in parts:
        gains, rooms = (
            [ours[r.fingerprint] - theirs[r.fingerprint] for r in results],
            _rooms(results),
        )
        count = len(set(rooms))
        plannable = count >= _ROOMS_TO_PLAN
        yield {
            "run": pair.run.names.run,
            "against": pair.other.names.run,
            "levels": " = ".join(dict.fromkeys([pair.run.names.levels, pair.other.names.levels])),
            "group": name,
            "common": len(results),
            "rooms": count,
            "difference": mean_interval(gains, rooms, (-1, 1)),
            "p": permutation_p(gains, rooms),
            "rooms_needed": rooms_to_detect(detect, room_variance(gains, rooms))
            if plannable
            else None,
        }
