"""Label files: a table with a yes or a no for each item that someone has marked.

Its columns are `level`, `lock` (optional if there is one), `metric`, `item` (the step or key step,
from 1), `label` (yes, no or empty), and optionally `text` and `version`. A row whose text is not
the run's is refused. It may have 64 MiB. The metrics ask:

- recall: is this key step in the reply?
- precision: is this step correct?
- relevance: does it work towards the answer?
- reflection: is the reflection that starts here valid?
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from escape_eval.grading.agreement import METRICS, YesOrNo, items
from escape_eval.grading.schema import GradedReply
from escape_eval.store.files import replace_file
from levels.errors import UserError
from levels.files.text import field_name, read_text

MAX_BYTES = 2**26
FORMAT_VERSION = "1"
_NEEDED = ("level", "metric", "item", "label")
_TITLE_LINES = 30
_LONGEST_TEXT = 2000
_LABELS: dict[str, bool | None] = {
    **dict.fromkeys(("yes", "y", "true", "t", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0"), False),
    **dict.fromkeys(("", "-", "n/a", "na", "#n/a", "null", "none", "nan"), None),
}


def write_sheet(path: Path, replies: Sequence[GradedReply]) -> None:
    """Every item with an empty label. The judge's verdicts stay out, so that they sway nobody."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(["level", "lock", "metric", "item", "text", "label", "version"])
    for item, text, _ in items(replies):
        cells = (item.level, item.lock, item.metric, str(item.number), text[:_LONGEST_TEXT])
        writer.writerow([*map(_inert, cells), "", FORMAT_VERSION])
    replace_file(path, [sheet.getvalue().encode("utf-8-sig", "replace")])


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = "".join(char if char.isprintable() else " " for char in cell).strip()
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def read_labels(path: Path, texts: Mapping[YesOrNo, str]) -> dict[YesOrNo, bool]:
    """`texts` holds every item of the run. A row about anything else is refused."""
    levels = {_inert(name).lstrip("'"): name for name in {item.level for item in texts}}
    locks: dict[str, set[str]] = {}
    for item in texts:
        locks.setdefault(item.level, set()).add(item.lock)
    labels: dict[YesOrNo, bool] = {}
    for line, row in _rows(path):
        try:
            if (label := _label(row)) is None:
                continue
            if (level := levels.get(row["level"].lstrip("'"))) is None:
                raise ValueError(f"the run has no graded reply for the level {row['level']!r}")
            item = _item(row, level, locks[level], texts)
            if labels.setdefault(item, label) != label:
                raise ValueError("an earlier row gives this item the opposite label")
        except ValueError as error:
            raise UserError(f"{path}, line {line}: {error}") from None
    if not labels:
        raise UserError(f"{path}: no row has a label; write yes or no in the column 'label'")
    return labels


def _label(row: Mapping[str, str]) -> bool | None:
    written = _whole(row["label"]).casefold()
    if written not in _LABELS:
        raise ValueError(f"the label is {row['label']!r}; write yes, no or nothing")
    version = _whole(row.get("version", ""))
    if _LABELS[written] is not None and version not in ("", FORMAT_VERSION):
        raise ValueError(f"this release reads format {FORMAT_VERSION}, not {version}")
    return _LABELS[written]


def _item(
    row: Mapping[str, str], level: str, locks: set[str], texts: Mapping[YesOrNo, str]
) -> YesOrNo:
    metric = next((name for name in METRICS if name == row["metric"].casefold()), None)
    if metric is None:
        raise ValueError(f"the metric is {row['metric']!r}; choose {', '.join(METRICS)}")
    named = [lock for lock in locks if row.get("lock", "").casefold() in ("", lock.casefold())]
    if len(named) != 1:
        raise ValueError(f"the column 'lock' must name one of {', '.join(sorted(locks))}")
    number = _whole(row["item"])
    item = YesOrNo(
        level, named[0], metric, int(number) if re.fullmatch("[0-9]{1,9}", number) else 0
    )
    if item not in texts:
        raise ValueError(f"{level} has no {metric} item {row['item']!r}")
    # Spreadsheets mangle accents, and the zeros of a bare number.
    told, true = (
        re.sub("[^a-z0-9]", "", text[:_LONGEST_TEXT].lower()).strip("0")
        for text in (row.get("text", ""), texts[item])
    )
    if told and told != true:
        raise ValueError("the text is not this run's; were the labels made for another run?")
    return item


def _whole(cell: str) -> str:
    return re.sub(r"^'|(?<=\d)[.,]0+$", "", cell)


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    lines = read_text(path, MAX_BYTES).replace("\x1a", "").split("\n")
    for start, line in enumerate(lines[:_TITLE_LINES]):
        for delimiter in ",;\t|":
            header = [field_name(name) for name in line[: 2**16].split(delimiter)]
            if set(_NEEDED) <= set(header):
                if twice := [name for name in _NEEDED if header.count(name) > 1]:
                    raise UserError(f"{path}: two columns are called {twice[0]!r}")
                yield from _records(path, lines, start + 1, header, delimiter)
                return
    raise UserError(f"{path}: no header row with the columns {', '.join(_NEEDED)}")


def _records(
    path: Path, lines: list[str], start: int, header: list[str], delimiter: str
) -> Iterator[tuple[int, dict[str, str]]]:
    body = (f"{line}\n" for line in lines[start:])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
    try:
        for record in reader:
            cells = [re.sub(r'^="(.*)"$', r"\1", cell.strip()) for cell in record]
            if any(cells[len(header) :]):
                raise csv.Error(f"too many cells; put text with {delimiter!r} in quotation marks")
            if list(map(field_name, cells)) != header:
                row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
                yield start + reader.line_num, row
    except csv.Error as error:
        raise UserError(f"{path}, line {start + reader.line_num}: {error}") from None
