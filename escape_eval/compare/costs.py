"""The table of what runs asked of their models, with calibration apart."""

from collections.abc import Sequence

from escape_eval.compare.sheets import RUN_COLUMNS, RunSheet
from escape_eval.compare.table import Column, Row, Table

_COLUMNS = [
    *RUN_COLUMNS,
    Column("part", "part"),
    Column("episodes", "episodes", "count"),
    Column("requests", "requests", "count"),
    Column("images_sent", "images sent", "count"),
    Column("prompt_tokens", "input", "count"),
    Column("cached_tokens", "cached", "count", optional=True),
    Column("completion_tokens", "output", "count"),
    Column("reasoning_tokens", "reasoning", "count", optional=True),
    Column("cost", "cost", "money"),
    Column("provider_cost", "provider's cost", "money"),
    Column("price", ""),
]


def costs_table(sheets: Sequence[RunSheet]) -> Table:
    """Empty unless some run has a cost or a calibration: the scores have the rest."""
    rows: list[Row] = []
    prices: dict[str, None] = {}
    for sheet in sheets:
        priced = {spec.name: str(spec.price) for spec in sheet.run.config.specs if spec.price}
        prices |= dict.fromkeys(f"{name} {price}" for name, price in priced.items())
        parts = {"play": sheet.summary.spending, "calibration": sheet.summary.calibration_spending}
        for part, spent in parts.items():
            if spent:
                figures = spent.model_dump(exclude={"unpriced", "cut_prompts"})
                price = "; ".join(priced.values()) or None
                rows.append({**sheet.row(), "part": part, **figures, "price": price})
    if not any(row["cost"] is not None or row["part"] == "calibration" for row in rows):
        rows = []
    note = (
        "Totals, whether or not the reply cache supplied a reply. Cached tokens are part of the "
        "input, and reasoning of the output."
    )
    if prices:
        note += f" For a million tokens: {'; '.join(prices)}."
    return Table("costs", "Requests, tokens and cost", _COLUMNS, rows, note)
