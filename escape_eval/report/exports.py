"""A table as text to copy, in pieces that the page can put in the order that it shows."""

from typing import NamedTuple

from escape_eval.compare.comparison import Comparison
from escape_eval.compare.formats import render
from escape_eval.compare.table import Table

_FORMS = {"Markdown": "markdown", "LaTeX": "latex", "CSV": "csv"}


class Export(NamedTuple):
    text: str
    cuts: list[int]
    """The line at which each row starts, and then the line after the last row."""


def exports(table: Table) -> dict[str, Export]:
    alone = Comparison({table.name: table}, [])
    texts = {label: render(alone, form) for label, form in _FORMS.items()}
    return {label: Export(text, _cuts(text.split("\n"), label)) for label, text in texts.items()}


def _cuts(lines: list[str], label: str) -> list[int]:
    if label == "CSV":
        return [*range(1, len(lines) + 1)]
    if label == "Markdown":
        rows = [at for at, line in enumerate(lines) if line.startswith("| ")]
        return [at + 1 for at in rows[1:]]
    # A row's intervals can take a line of their own, which follows closely.
    body = range(lines.index(r"\midrule"), lines.index(r"\bottomrule"))
    return [at + 1 for at in body if not lines[at].endswith("[-2pt]")]
