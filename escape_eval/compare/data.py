"""Tables for programs: JSON and CSV, unrounded.

Shares run from 0 to 1. JSON is `{"version": 1, "warnings": [...], "tables": {NAME: [row, ...]}}`,
and a figure with an interval is `{"value", "low", "high"}`. In CSV the ends are NAME_low and
NAME_high, the column `table` tells the tables apart, and a ' goes before what a spreadsheet would
run.
"""

import csv
import io
import json
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict

from conformal import Estimate
from escape_eval.compare.table import Row, Table
from escape_eval.text import one_line

VERSION = 1


def to_json(tables: Sequence[Table], warnings: Sequence[str]) -> str:
    listed = {
        table.name: [{c.key: row.get(c.key) for c in table.columns} for row in table.rows]
        for table in tables
    }
    content = {"version": VERSION, "warnings": list(warnings), "tables": listed}
    # ASCII only, so that no control character reaches a terminal.
    return json.dumps(content, indent=2, default=asdict, allow_nan=False)


def to_csv(tables: Sequence[Table]) -> str:
    """One header for all tables. The first column says which a row belongs to."""
    return rows_csv([_flat(table, row) for table in tables for row in table.rows])


def rows_csv(rows: Sequence[Row]) -> str:
    keys = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, keys))
    for cells in ([row.get(key) for key in keys] for row in rows):
        writer.writerow([_inert(cell) if isinstance(cell, str) else cell for cell in cells])
    return text.getvalue().removesuffix("\n")


def _flat(table: Table, row: Row) -> Row:
    flat: Row = {"table": table.name}
    for key in (column.key for column in table.columns):
        if isinstance(value := row.get(key), Estimate):
            flat |= {key: value.value, f"{key}_low": value.low, f"{key}_high": value.high}
        else:
            flat[key] = value
    return flat


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula. Some start a cell at a semicolon."""

    def guarded(part: str) -> str:
        start = unicodedata.normalize("NFKC", part).lstrip(' "')[:1]
        return f"'{part}" if start in ("=", "+", "-", "@") else part

    return ";".join(map(guarded, one_line(text).split(";")))
