"""Why a player fails: what it gains when search, and then sight, is done for it.

The shares are over the rooms that all of one player's runs finished, add up to 100%, and have
paired intervals. Two runs give the shares that they can.
"""

from collections import defaultdict
from collections.abc import Sequence

from escape_eval.compare.names import levels_name
from escape_eval.compare.scores import INTERVALS, METRICS
from escape_eval.compare.sheets import RUN_COLUMNS, RunSheet, ScoredEpisode
from escape_eval.compare.table import Column, Row, Table
from escape_eval.intervals import mean_interval

ASSIST = "assist"
_PLAIN = "plain"
_GAINS = {"search": (_PLAIN, "where"), "sight": ("where", "facts")}

# An assist changes a level's fingerprint, so a room is known by its family and these tags.
_SAME = ("rung", "mechanism", "variant")
Room = tuple[str, tuple[str | None, ...]]
Scores = dict[Room, float]


def losses_table(sheets: Sequence[RunSheet], metric: str) -> Table:
    players: defaultdict[tuple[str, str], dict[str, Scores]] = defaultdict(dict)
    for sheet in sheets:
        assist = str(sheet.run.record.set_dials.get(ASSIST, _PLAIN))
        scores = {_room(result): getattr(result, metric) for result in sheet.finished}
        players[sheet.names.run, levels_name(sheet.run, ASSIST)][assist] = scores
    rows: list[Row] = [
        {"run": run, "levels": levels, **shares}
        for (run, levels), played in players.items()
        if len(played) > 1 and (shares := _shares(played))
    ]
    columns = [
        *RUN_COLUMNS,
        Column("episodes", "episodes", "count"),
        Column("solved", "solved", "percent"),
        *(Column(name, name, "percent", "lost to") for name in (*_GAINS, "reasoning")),
    ]
    note = (
        f"{INTERVALS} On the rooms common to a player's runs: search is the gain from "
        "assist=where, sight the further gain from assist=facts, and reasoning what is lost even "
        "then. A share is negative where the help did harm."
    )
    return Table("losses", f"Where the {METRICS[metric].lower()} is lost (%)", columns, rows, note)


def _room(result: ScoredEpisode) -> Room:
    return result.family, tuple(map(result.tags.get, _SAME))


def _shares(played: dict[str, Scores]) -> Row:
    """Those that the runs at hand can give."""
    first, *others = played.values()
    if not (common := [room for room in first if all(room in scores for scores in others)]):
        return {}
    families = [family for family, _ in common]
    row: Row = {"episodes": len(common)}
    if plain := played.get(_PLAIN):
        row["solved"] = mean_interval([plain[room] for room in common], families)
    for name, (without, helped) in _GAINS.items():
        if without in played and helped in played:
            gains = [played[helped][room] - played[without][room] for room in common]
            row[name] = mean_interval(gains, families, (-1, 1))
    if told := played.get("facts"):
        row["reasoning"] = mean_interval([1 - told[room] for room in common], families)
    return row
