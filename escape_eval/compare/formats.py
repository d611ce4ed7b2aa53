"""A comparison as text, in any of its formats."""

from collections.abc import Sequence
from dataclasses import replace

from conformal import Estimate
from escape_eval.compare import data, latex, plain
from escape_eval.compare.comparison import Comparison
from escape_eval.compare.scores import INTERVALS
from escape_eval.compare.table import Row, Table, point
from escape_eval.text import one_line
from levels.errors import UserError

# Each format, and the suffix of its files.
FORMATS = {"terminal": ".txt", "markdown": ".md", "latex": ".tex", "csv": ".csv", "json": ".json"}


def check_format(form: str) -> None:
    if form not in FORMATS:
        raise UserError(f"unknown format {form!r}; choose {', '.join(FORMATS)}")


def render(
    comparison: Comparison,
    form: str = "terminal",
    tables: Sequence[str] | None = None,
    *,
    intervals: bool = True,
    width: int | None = None,
) -> str:
    """Terminal tables wider than `width` continue below. Terminal text and CSV hold no warnings."""
    check_format(form)
    if not isinstance(comparison, Comparison):
        raise UserError(f"render takes what compare returns, not {type(comparison).__name__}")
    chosen = [t if intervals else _without_intervals(t) for t in comparison.select(tables)]
    warnings = [f"Warning: {one_line(warning)}." for warning in comparison.warnings]
    match form:
        case "json":
            return data.to_json(chosen, comparison.warnings)
        case "csv":
            return data.to_csv(chosen)
        case "latex":
            parts = ["\n".join([latex.PREAMBLE, *(f"% {latex.escape(w)}" for w in warnings)])]
            parts += map(latex.to_latex, chosen)
        case "markdown":
            parts = [f"> {plain.escape_markdown(warning)}" for warning in warnings]
            parts += map(plain.to_markdown, chosen)
        case _:
            parts = [plain.to_terminal(table, width) for table in chosen]
    return "\n\n".join(parts)


def _without_intervals(table: Table) -> Table:
    rows: list[Row] = [
        {key: point(value) if isinstance(value, Estimate) else value for key, value in row.items()}
        for row in table.rows
    ]
    return replace(table, rows=rows, note=table.note.replace(INTERVALS, "").strip())
