"""The fields of level.json, in the lenient shapes that people write them in.

- `steps` is a list of key steps, or a list of such lists for several solutions. `facts` are
  (subject, attribute, value), and let a step be judged with no model.
- An `answer` among `options` is a label or a text, and the label if it could be both.
- `alphabet` and `length` follow from the answer, and "" and null hide them. `attempts` is 1, or 3
  in a whole room.
- Boxes are left, top, right and bottom, from 0 to 1. A `hotspot` is where a view lies in the main
  scene. `places` gives boxes that lead to views, and `targets` boxes of items, buttons and locks.
  These two and `sightings` are fractions of the square that the player sees, bars included.
- Of a view's `changes`, the last whose `after` holds is shown. A view with `via` is offered once
  that other view has been seen.
- An item lies in a `view` or is made of two `parts`. A lock opens with its `item` or its question.
  Without `evidence`, the shortest solution is unknown.
"""

import difflib
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from levels.files.codes import check_code
from levels.files.text import Number, composed, field_name
from levels.frozen import Frozen
from levels.question import Fact, Shortcut, Task
from levels.schema import EXIT, Box

FORMAT_VERSION = 1
MAX_VIEWS, MAX_CHANGES = 64, 512
MAX_FIELDS = MAX_ANSWERS = 1000
# Each of these is scored against all the others when a level is checked.
MAX_ALTERNATIVES, MAX_NAMES = 100, 2000
_WHOLE_CODE = re.compile(r"(?=\w*?\d\w\w|\w\w+?\d)\w++")


def _text(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Number):
        return re.sub(r"\.0+\Z", "", value)
    return re.sub(r"\r\n?", "\n", composed(value)).strip() if isinstance(value, str) else value


def _one_or_many(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _one_list_or_many(value: Any) -> Any:
    nested = isinstance(value, list) and all(isinstance(part, list) for part in value)
    return value if nested else [_one_or_many(value)]


def _fact(value: Any) -> Any:
    if isinstance(value, list) and len(value) == len(Fact.model_fields):
        return dict(zip(Fact.model_fields, value, strict=True))
    return value


Text = Annotated[str, BeforeValidator(_text)]
Name = Annotated[str, Field(min_length=1), BeforeValidator(_text)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_one_or_many)]
Synonyms = Annotated[tuple[Name, ...], Field(min_length=1), BeforeValidator(_one_or_many)]
Facts = tuple[Annotated[Fact, BeforeValidator(_fact)], ...]


class LenientForm(Frozen):
    """Field names in any case. An unknown field is ignored, unless it looks like a slip."""

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, written: Any) -> Any:
        if not isinstance(written, dict):
            raise ValueError('expected an object, such as {"name": "value"}')
        if len(written) > MAX_FIELDS:
            raise ValueError(f"{len(written):,} fields is over the limit of {MAX_FIELDS:,}")
        fields: dict[str, Any] = {}
        for spelling, value in written.items():
            name = field_name(spelling)
            if name not in cls.model_fields:
                if close := difflib.get_close_matches(name[:40], cls.model_fields, 1, 0.8):
                    raise ValueError(f"unknown field {spelling!r}; did you mean {close[0]!r}?")
            elif (value is not None or name == "length") and fields.setdefault(
                name, value
            ) != value:
                raise ValueError(f"{name}: given twice, with different values")
        return fields


class WrittenStep(LenientForm):
    """A key step: `{"see": ...}`, `{"conclude": ...}`, or a bare sentence for a conclusion."""

    see: Name | None = None
    conclude: Name | None = None
    view: Name | None = None
    facts: Facts = ()

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.see is None) == (self.conclude is None):
            raise ValueError("a step has either 'see' or 'conclude'")
        return self


Step = Annotated[
    WrittenStep, BeforeValidator(lambda step: {"conclude": step} if isinstance(step, str) else step)
]


def _is_a_box(box: Box) -> Box:
    left, top, right, bottom = box
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise ValueError("expected [left, top, right, bottom] as fractions from 0 to 1")
    return box


WrittenBox = Annotated[Box, AfterValidator(_is_a_box)]


class SightingForm(LenientForm):
    clue: Name
    view: Name
    box: WrittenBox
    span: float = Field(gt=0)


class QuestionForm(LenientForm):
    task: Task | None = None
    question: Text = ""
    options: tuple[Name, ...] | dict[Name, Text] = ()
    answer: Text = ""
    keys: tuple[Synonyms, ...] = ()
    other_answers: Names = Field(default=(), max_length=MAX_ANSWERS)
    other_keys: tuple[tuple[Synonyms, ...], ...] = Field(default=(), max_length=MAX_ALTERNATIVES)
    foils: tuple[Synonyms, ...] = ()
    evidence: Annotated[tuple[Names, ...], BeforeValidator(_one_list_or_many)] = ()
    steps: Annotated[tuple[tuple[Step, ...], ...], BeforeValidator(_one_list_or_many)] = ()
    captions: Names = ()
    shortcuts: tuple[Shortcut, ...] = Field(default=(), max_length=MAX_ALTERNATIVES)
    sightings: tuple[SightingForm, ...] = Field(default=(), max_length=MAX_NAMES)
    alphabet: Text | None = None
    length: int | None = Field(default=None, ge=1)
    attempts: int | None = Field(default=None, ge=1)
    hints: Names = ()

    @field_validator("task", mode="before")
    @classmethod
    def _task_in_any_spelling(cls, task: Any) -> Any:
        return field_name(task) if isinstance(task, str) else task

    @field_validator("options", mode="before")
    @classmethod
    def _options_are_listed(cls, options: Any) -> Any:
        if not isinstance(options, list | dict):
            raise ValueError('expected a list, such as ["A", "B", "C"]')
        return options

    @field_validator("answer", mode="before")
    @classmethod
    def _symbols_may_be_listed(cls, answer: Any) -> Any:
        if isinstance(answer, Number) and re.search(r"\d[eE][+-]?\d", answer):
            raise ValueError(f"{answer} may have been rounded; save the code as text")
        if isinstance(answer, list) and all(isinstance(part, str) for part in answer):
            if len(answer) > 1 and all(map(_WHOLE_CODE.fullmatch, answer)):
                raise ValueError("give one answer here, and the rest as 'other_answers'")
            return ("" if all(len(part) == 1 for part in answer) else ", ").join(answer)
        return answer

    @model_validator(mode="before")
    @classmethod
    def _kept_its_code(cls, written: Any) -> Any:
        fields = {field_name(k): v for k, v in written.items()} if isinstance(written, dict) else {}
        if field_name(str(fields.get("task"))) in ("password", "password_clue"):
            check_code(fields.get("answer"), str(fields.get("question")))
        return written


class LockForm(QuestionForm):
    name: Name = EXIT
    item: Name | None = None
    view: Name | None = None
    needs: Names = ()


class ItemForm(LenientForm):
    name: Name
    view: Name | None = None
    parts: tuple[Name, Name] | None = None
    needs: Names = ()
    icon: Name | None = None


class ButtonForm(LenientForm):
    name: Name
    view: Name | None = None
    needs: Names = ()
    says: Text = ""


class ChangeForm(LenientForm):
    after: Names
    image: Name
    places: dict[Name, WrittenBox] = Field(default_factory=dict, max_length=MAX_VIEWS)
    targets: dict[Name, WrittenBox] = Field(default_factory=dict, max_length=MAX_VIEWS)
    facts: Facts = ()


class ViewForm(LenientForm):
    image: Name | None = None
    label: Text = ""
    hotspot: WrittenBox | None = None
    places: dict[Name, WrittenBox] = Field(default_factory=dict, max_length=MAX_VIEWS)
    targets: dict[Name, WrittenBox] = Field(default_factory=dict, max_length=MAX_VIEWS)
    facts: Facts = ()
    needs: Names = ()
    via: Name | None = None
    changes: tuple[ChangeForm, ...] = Field(default=(), max_length=MAX_CHANGES)


class LevelForm(QuestionForm):
    version: Literal[1] = 1
    id: Name | None = None
    family: Name | None = None
    tags: dict[Name, Text] | tuple[tuple[Name, Text], ...] = ()
    pointing: bool = False
    views: dict[Name, ViewForm] = Field(default_factory=dict)
    locks: tuple[LockForm, ...] = Field(default=(), max_length=MAX_VIEWS)
    items: tuple[ItemForm, ...] = Field(default=(), max_length=MAX_VIEWS)
    buttons: tuple[ButtonForm, ...] = Field(default=(), max_length=MAX_VIEWS)

    @field_validator("version", mode="before")
    @classmethod
    def _is_readable(cls, version: Any) -> int:
        if _text(version) != str(FORMAT_VERSION):
            raise ValueError(f"this release reads format {FORMAT_VERSION}, not {version}")
        return FORMAT_VERSION
