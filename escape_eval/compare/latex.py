"""Tables for LaTeX, in the booktabs style, shrunk to the line if they are wider.

They need the packages booktabs and graphicx. A character that pdflatex lacks becomes its code
point.
"""

import textwrap
import unicodedata
from itertools import groupby

from escape_eval.compare.table import Column, Table, Value
from escape_eval.text import one_line

PREAMBLE = r"% Needs \usepackage{booktabs,graphicx}."

_SPECIAL = {
    **{character: "\\" + character for character in "&%$#_{}"},
    # At the start of a row, these would be read as an argument of the line break before it.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "`": r"\textasciigrave{}",
}
# What pdflatex can set in its default font encoding. Anything else would stop it.
_LETTERS = "ßøØæÆœŒłŁ"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"
_WIDEST = 40
_LEGEND = {"best": "Bold is first place.", "second": "Underlined is second."}
_EMPHASIS = {"best": r"\textbf{%s}", "second": r"\underline{%s}", None: "%s"}


def escape(text: str) -> str:
    return "".join(map(_character, one_line(text))).replace(r"\textless{}=", r"$\le$")


def _cell(text: str) -> str:
    """Long text is broken into lines, or the whole table would shrink past reading."""
    if len(text) <= _WIDEST:
        return escape(text)
    lines = map(escape, textwrap.wrap(one_line(text), _WIDEST))
    return r"\shortstack[l]{" + r"\\".join(lines) + "}"


def _character(character: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    accented = ord(character) < 0x180 and parts[0].isascii() and parts[-1] in _ACCENTS
    if character.isascii() or accented or character in _LETTERS:
        return _SPECIAL.get(character, character)
    return f"(U+{ord(character):04X})"


def to_latex(table: Table) -> str:
    columns = table.shown
    lines = [r"\toprule", *_group_lines(columns), _line([_cell(c.heading) for c in columns])]
    lines.append(r"\midrule")
    for place, row in enumerate(table.rows):
        texts = [
            _EMPHASIS[table.ranks.get((place, c.key))] % _text(c, row.get(c.key)) for c in columns
        ]
        spans = [_span(column, row.get(column.key)) for column in columns]
        if table.stacked and any(spans):
            lines += [_line(texts) + "[-2pt]", _line(spans)]
        else:
            lines.append(_line([" ".join(both).strip() for both in zip(texts, spans, strict=True)]))
    marks = " ".join(text for rank, text in _LEGEND.items() if rank in table.ranks.values())
    caption = escape(f"{table.title}. {table.note} {marks}")
    alignment = "".join("l" if column.kind == "text" else "r" for column in columns)
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\caption{{{caption}}}",
            rf"\label{{tab:escape-{table.name}}}\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            *lines,
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    )


def _text(column: Column, value: Value) -> str:
    text = _cell(column.text(value))
    if column.kind == "text":
        return text
    return "--" if value is None else text.replace("-", "$-$")


def _span(column: Column, value: Value) -> str:
    span = column.span(value).replace("-", "$-$")
    return span and rf"{{\scriptsize {span}}}"


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _group_lines(columns: list[Column]) -> list[str]:
    cells, rules, start = [], [], 1
    for group, members in groupby(columns, lambda column: column.group):
        count = len(list(members))
        cells.append(rf"\multicolumn{{{count}}}{{c}}{{{_cell(group)}}}")
        if group:
            rules.append(rf"\cmidrule(lr){{{start}-{start + count - 1}}}")
        start += count
    return [_line(cells), " ".join(rules)] if rules else []
