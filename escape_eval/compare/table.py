"""A table of typed cells, from which every output format is made."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from agents.backends.price import money
from conformal import Estimate

Value = str | int | float | Estimate | None
Row = dict[str, Value]
Kind = Literal["text", "count", "number", "percent", "points", "p", "money"]
Rank = Literal["best", "second"]

MISSING = "-"


@dataclass(frozen=True)
class Column:
    key: str
    """Its name in CSV and JSON, where shares are from 0 to 1."""
    heading: str
    """Empty for a column that only CSV and JSON have."""
    kind: Kind = "text"
    group: str = ""
    """A heading above this one, shared with its neighbours."""
    optional: bool = False
    """Not shown if every row has zero in it."""

    def text(self, value: Value) -> str:
        if isinstance(value, Estimate):
            value = value.value
        if value is None:
            return "" if self.kind == "text" else MISSING
        if isinstance(value, str):
            return value
        if self.kind == "money":
            return money(value)
        if self.kind == "p":
            return "<0.001" if value < 0.001 else f"{value:.3f}"
        if self.kind in ("count", "number"):
            return f"{value:,.0f}" if self.kind == "count" else f"{value:.2f}"
        # Adding zero turns -0.0 into 0.0.
        shown = round(100 * value, 1) + 0.0
        return f"{shown:+.1f}" if self.kind == "points" and shown else f"{shown:.1f}"

    def span(self, value: Value) -> str:
        """The interval, if the value has one."""
        if not isinstance(value, Estimate):
            return ""
        return f"[{self.text(value.low)}, {self.text(value.high)}]"


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: list[Column]
    rows: list[Row]
    note: str = ""
    ranks: dict[tuple[int, str], Rank] = field(default_factory=dict)
    """By row number and column key."""
    stacked: bool = False
    """Intervals go under their values, to keep a wide table narrow."""

    @cached_property
    def shown(self) -> list[Column]:
        """The columns that have something to tell a reader."""

        def tells(column: Column) -> bool:
            blank = (None, "", 0) if column.optional else (None, "")
            return any(row.get(column.key) not in blank for row in self.rows)

        return [column for column in self.columns if column.heading and tells(column)]


def point(value: Value) -> float | None:
    """The number in a cell, without its interval."""
    if isinstance(value, Estimate):
        return value.value
    return None if isinstance(value, str) else value


def rank_cells(rows: list[Row], places: list[int], key: str) -> dict[tuple[int, str], Rank]:
    """First and second place among some rows. Values that are printed alike tie."""
    found = {at: round(v, 3) for at in places if (v := point(rows[at].get(key))) is not None}
    order = sorted(set(found.values()), reverse=True)
    # Last place earns no mark, even in a field of two.
    names: dict[float, Rank] = dict(zip(order[:-1], ("best", "second"), strict=False))
    return {(at, key): names[value] for at, value in found.items() if value in names}
