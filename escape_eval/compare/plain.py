"""Tables for the terminal and for Markdown."""

import re
import textwrap
from itertools import groupby, takewhile

from rich.cells import cell_len

from escape_eval.compare.table import Column, Table
from escape_eval.text import one_line

_GAP = "  "
_NOTE_WIDTH = 100
# An underscore inside a word is no markup; a colon or an at sign could start a link.
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_EMPHASIS = {"best": "**{}**", "second": "<u>{}</u>", None: "{}"}


def to_terminal(table: Table, width: int | None = None) -> str:
    columns = table.shown
    stacked = table.stacked and any(c.span(row.get(c.key)) for c in columns for row in table.rows)
    drawn = [_draw(table, column, stacked) for column in columns]
    names = len(list(takewhile(lambda column: column.kind == "text", columns)))
    blocks: list[list[int]] = [[]]
    for place in range(names, len(columns)):
        shown = [*range(names), *blocks[-1], place]
        needed = sum(cell_len(drawn[at][0] + _GAP) for at in shown) - len(_GAP)
        if width and blocks[-1] and needed > width:
            blocks.append([])
        blocks[-1].append(place)
    bodies = [_block([(columns[at], drawn[at]) for at in (*range(names), *own)]) for own in blocks]
    note = textwrap.wrap(one_line(table.note), min(width or _NOTE_WIDTH, _NOTE_WIDTH))
    return "\n".join([one_line(table.title), "\n\n".join(bodies), *note])


def _draw(table: Table, column: Column, stacked: bool) -> list[str]:
    """The lines of one column, all of one width: two of heading, a rule, and the cells."""
    values = [row.get(column.key) for row in table.rows]
    texts, spans = [one_line(column.text(v)) for v in values], [column.span(v) for v in values]
    if stacked:
        cells = [line for both in zip(texts, spans, strict=True) for line in both]
    else:
        reach = max(map(len, spans))
        cells = [f"{t} {s:<{reach}}" if reach else t for t, s in zip(texts, spans, strict=True)]
    heading, widest = one_line(column.heading), max(map(cell_len, cells))
    top, bottom = "", heading
    if cell_len(heading) > widest and (gaps := [m.start() for m in re.finditer(" ", heading)]):
        middle = min(gaps, key=lambda at: abs(2 * at - len(heading)))
        top, bottom = heading[:middle], heading[middle + 1 :]
    size = max(widest, cell_len(top), cell_len(bottom))
    pads = ((line, " " * (size - cell_len(line))) for line in (top, bottom, "-" * size, *cells))
    return [line + pad if column.kind == "text" else pad + line for line, pad in pads]


def _block(drawn: list[tuple[Column, list[str]]]) -> str:
    parts = []
    for group, members in groupby(drawn, lambda each: one_line(each[0].group)):
        lines = [_GAP.join(cells) for cells in zip(*(own for _, own in members), strict=True)]
        spare = cell_len(lines[0]) - cell_len(group)
        title = f"{group} {'.' * (spare - 1)}" if group and spare > 0 else group + " " * spare
        parts.append([title, *(" " * -spare + line for line in lines)])
    lines = [_GAP.join(cells).rstrip() for cells in zip(*parts, strict=True)]
    return "\n".join(filter(None, lines))


def escape_markdown(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def to_markdown(table: Table) -> str:
    columns = table.shown
    lines = [
        [escape_markdown(f"{c.group}: {c.heading}" if c.group else c.heading) for c in columns],
        ["---" if column.kind == "text" else "---:" for column in columns],
    ]
    for place, row in enumerate(table.rows):
        cells = []
        for column in columns:
            value, rank = row.get(column.key), table.ranks.get((place, column.key))
            text = _EMPHASIS[rank].format(escape_markdown(column.text(value)))
            cells.append(f"{text} {column.span(value)}".strip())
        lines.append(cells)
    body = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    parts = [f"### {escape_markdown(table.title)}", body, escape_markdown(table.note)]
    return "\n\n".join(filter(None, parts))
