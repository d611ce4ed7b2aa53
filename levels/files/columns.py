"""Which columns of a table hold which fields of a level.

A list in a cell is JSON, is printed by Python or numpy, or is separated by |. In `keys`, ;
separates the items. Pictures may also be spread over columns scene1, scene2, ..., and options over
A, B, .... A mapping takes:

- `field=a+b`: several columns, as a list or as lines of one text.
- `answer_from_0`, `answer_from_1`, `answer_from_a`: a column with the right option's position or
  letter. Where counting starts is never guessed.
- `options=A+B+C+D`, `task=true_false`: with no such columns, that value for every row.
- `encoding=gbk`: the table's encoding.
"""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, get_args

from levels.errors import LevelError
from levels.files.build import blame, scene_name
from levels.files.forms import MAX_FIELDS, LevelForm, QuestionForm
from levels.files.images import refuse_embedded
from levels.files.questions import labelled, lettered
from levels.files.text import field_name, natural, parse_json
from levels.question import LETTERS, Task

# Positions are never guessed, because sets differ on whether the first option is 0 or 1.
_POSITIONS = {"answer_from_0": 0, "answer_from_1": 1, "answer_from_a": 0}
_FIELDS = (*LevelForm.model_fields, "images", *_POSITIONS)
_SPREAD = {
    "images": r"(?:scene|image|picture|file_name)(?:s|_?paths?|_?files?|_?\d+)?",
    "options": r"options|choices|(?:option_?|choice_?)?[a-z]|(?:option|choice)_?\d+",
    "keys": r"keys|key_?\d+",
}
_EMPTY: tuple[object, ...] = (None, "", [])
_LISTS = {"images", "options", "keys", "foils", "other_answers", "evidence"}
_MAY_BE_JSON = {
    "steps",
    "captions",
    "hints",
    "shortcuts",
    "sightings",
    "other_keys",
    "views",
    "locks",
    "items",
    "buttons",
}
_BRACKETED = re.compile(r"""\[.*\]|\{.*\}|(?:\(['"]|array\(\[).*\)""", re.S)
# numpy leaves out commas, which Python would read as one long string, and adds names of types.
_PRINTED = re.compile(
    r"""(?:array|list|np\.\w++)(?=\()|,\s++dtype=[^)]*+|"""
    r"""(?P<value>[bu]?'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|[\w.+-]++|[\])}])"""
    r"(?P<gap>\s++(?=[^,:\])}]))?"
)


def parse_columns(text: str) -> dict[str, str]:
    """Read a mapping written as "question=prompt,options=opt1+opt2"."""
    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise LevelError(f"write columns as field=column,field=column, not {text!r}")
    return {field.strip(): column.strip() for field, _, column in pairs}


class Columns:
    """A mapping from our fields to a table's columns. Other fields go by their own names."""

    def __init__(self, mapping: Mapping[str, str]) -> None:
        self._mapped: dict[str, list[str]] = {}
        for written, columns in mapping.items():
            field = "images" if field_name(written) == "image" else field_name(written)
            if field not in _FIELDS:
                raise LevelError(
                    f"columns: a level has no field {written!r}; write field=column, "
                    f"with one of {', '.join(_FIELDS)}"
                )
            self._mapped[field] = [field_name(name) for name in re.split(r"[+,]", columns)]
        self.question = self._mapped.get("question", ["question"])[0]

    def is_header(self, cells: list[str]) -> bool:
        names = [field_name(cell) for cell in cells]
        others = ("answer", "keys", "images", *_POSITIONS)
        return self.question in names and any(set(self._of(f, names)) & {*names} for f in others)

    def check(self, header: Iterable[str], complete: bool = False) -> set[str]:
        """The names that are read.

        A `complete` header has every mapped column. A JSON row may lack its last options.
        """
        names = [field_name(name) for name in header]
        counts, used = Counter(names), set()
        for field in _FIELDS:
            columns = [] if self._constant(field, names) else self._of(field, names)
            missing = [column for column in columns if column not in counts]
            if twice := [column for column in columns if counts[column] > 1]:
                raise ValueError(f"two columns are called {twice[0]!r}")
            if missing and (complete or missing == columns):
                known = ", ".join(filter(None, names))
                raise ValueError(f"{field}: no column {missing[0]!r}; the columns: {known}")
            used.update(columns)
        if len(used) > MAX_FIELDS:
            raise ValueError(f"{len(used):,} columns to read is over the limit of {MAX_FIELDS:,}")
        return used

    def read(self, row: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
        """The fields of the row's level, and the file of each of its scenes."""
        self.check(row)
        cells = {field_name(name): cell for name, cell in row.items()}
        fields: dict[str, Any] = {}
        for field in _FIELDS:
            columns = self._of(field, [*cells])
            filled = {name: cells[name] for name in columns if cells.get(name) not in _EMPTY}
            if constant := self._constant(field, [*cells]):
                fields[field] = constant
            elif filled:
                with blame(field):
                    fields[field] = _value(field, filled)
                    shifted = list(filled) != columns[: len(filled)]
                    if field == "options" and shifted and isinstance(fields[field], list):
                        empty = next(name for name in columns if name not in filled)
                        raise ValueError(f"{empty} is empty, which would shift the later options")
        for field, first in _POSITIONS.items():
            if field in fields:
                fields |= _at_position(field, fields.pop(field), first, fields)
        return fields, fields.pop("images", {})

    def _constant(self, field: str, names: list[str]) -> str | list[str] | None:
        """`task=choice` and `options=A+B+C+D` hold for every row, if no column is so called."""
        mapped = self._mapped.get(field, [])
        if not mapped or set(mapped) & set(names):
            return None
        if field == "options" and "+".join(mapped).upper() == "+".join(LETTERS[: len(mapped)]):
            return list(LETTERS[: len(mapped)])
        return mapped[0] if field == "task" and mapped[0] in get_args(Task) else None

    def _of(self, field: str, names: list[str]) -> list[str]:
        if field in self._mapped:
            return self._mapped[field]
        taken = {name for columns in self._mapped.values() for name in columns}
        free = [name for name in names if name not in taken]
        if field not in _SPREAD:
            return [field] if field in free else []
        if field in free:
            return [field]
        found = [name for name in free if re.fullmatch(_SPREAD[field], name)]
        # One-letter columns are options only in a run from A, so that "x" and "y" are not.
        letters = "".join(sorted(name.upper() for name in found if len(name) == 1))
        run = {c.lower() for n, c in enumerate(letters) if letters[: n + 1] == LETTERS[: n + 1]}
        return sorted((name for name in found if len(name) > 1 or name in run), key=natural)


def _value(field: str, cells: dict[str, Any]) -> Any:
    only = next(iter(cells.values()))
    if field == "images":
        return _scenes(cells)
    if field == "tags":
        own = _structured(cells.get("tags"))
        return own if isinstance(own, dict) else cells
    if field == "options" and len(cells) > 1:
        # Columns named by letter keep it, so that an empty cell does not shift the rest.
        labels = [re.sub(r"\A(?:option|choice)_?", "", name).upper() for name in cells]
        by_letter = all(len(label) == 1 and label in LETTERS for label in labels)
        if by_letter and labels != list(cells.values()):
            return dict(zip(labels, cells.values(), strict=True))
        return list(cells.values())
    if field in ("keys", "foils"):
        items = list(cells.values()) if len(cells) > 1 else _split(only, ";\n", ",")
        return [_split(item, "|/,") for item in items]
    if field in _LISTS:
        return _split(only, "|\n", ";", ",")
    if len(cells) > 1:
        return "\n".join(map(str, cells.values()))
    return _structured(only) if field in _MAY_BE_JSON else only


def _structured(cell: Any) -> Any:
    """A list in a cell: as JSON, or as Python, pandas or numpy print it."""
    if not isinstance(cell, str) or not _BRACKETED.fullmatch(cell):
        return cell
    try:
        return parse_json(cell)
    except ValueError:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            # By way of JSON, so that tuples become lists and numbers become text.
            return parse_json(json.dumps(ast.literal_eval(_PRINTED.sub(_as_literal, cell))))
        if cell.endswith(")"):
            return cell
        raise


def _as_literal(token: re.Match[str]) -> str:
    value = {None: "", "nan": "None"}.get(token["value"], token["value"])
    return f"{value}," if token["gap"] else value


def _split(cell: Any, *separators: str) -> Any:
    """Split on the first kind of separator that the cell has."""
    cell = _structured(cell)
    if not isinstance(cell, str):
        return cell
    for marks in separators:
        if len(parts := re.split(f"[{marks}]", cell)) > 1:
            return [part.strip() for part in parts if part.strip()]
    return [cell]


def _scenes(cells: dict[str, Any]) -> dict[str, str]:
    files: list[str] = []
    for cell in cells.values():
        refuse_embedded(str(cell))
        # A comma separates paths only after a suffix, since names may hold one.
        marked = re.sub(r"(\.\w{3,4}),", r"\1|", cell) if isinstance(cell, str) else cell
        paths = _split(marked if _structured(cell) is cell else cell, "|;\n")
        # Hugging Face datasets write a picture as {"bytes": null, "path": ...}.
        paths = [paths] if isinstance(paths, dict) else paths
        if isinstance(paths, list):
            paths = [each.get("path") if isinstance(each, dict) else each for each in paths]
        if not isinstance(paths, list) or not all(isinstance(path, str) for path in paths):
            raise ValueError("expected a path, or a list of paths")
        files += [path.strip() for path in paths]
    names = [scene_name(column) for column in cells]
    if not all(names) or len(names) != len(files):
        names = [f"scene{place + 1}" for place in range(len(files))]
    return {str(name): file for name, file in zip(names, files, strict=True)}


def _at_position(field: str, position: Any, first: int, fields: dict[str, Any]) -> dict[str, Any]:
    """The options and the answer by label, since a text may be another option's label too."""
    options = QuestionForm.model_validate({"options": fields.get("options", [])}).options
    by_letter = field == "answer_from_a"
    texts = labelled(lettered(options) if by_letter and isinstance(options, tuple) else options)
    labels = list(texts)
    if isinstance(options, dict) and labels == sorted(set(labels) & set(LETTERS)):
        # Lettered columns keep their places even if one is empty.
        labels = list(LETTERS[: LETTERS.index(max(labels)) + 1])
    digits = str(position).removesuffix(".0")
    if by_letter:
        places = {letter: str(place) for place, letter in enumerate(LETTERS)}
        digits = places.get(digits.strip("(). ").upper(), "")
    if not (digits.isdecimal() and len(digits) < 4 and 0 <= int(digits) - first < len(labels)):
        raise ValueError(f"{field}: {position!r} is not the place of one of {len(labels)} options")
    return {"options": texts, "answer": labels[int(digits) - first]}
