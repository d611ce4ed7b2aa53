"""What a model judge must write, and reading it out of its reply."""

import json
import re
from collections.abc import Sequence
from typing import Any, Self, TypeVar

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator

from escape_eval.grading.schema import ReflectionError, StepError, StepKind
from levels.errors import explain


class Form(BaseModel):
    number: int

    @field_validator("*", mode="before")
    @classmethod
    def _in_any_case(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        words = value.strip().lower().replace("_", " ")
        return None if words in ("", "null", "none", "n/a") else words


class KeyStepForm(Form):
    number: int = Field(alias="key_step")
    found: bool


class StepForm(Form):
    number: int = Field(alias="step")
    kind: StepKind
    correct: bool | None = None
    relevant: bool | None = None
    error: StepError | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.kind != "background" and (self.correct is None or self.relevant is None):
            raise ValueError("a description or inference needs 'correct' and 'relevant'")
        if self.kind != "background" and not self.correct and not self.error:
            raise ValueError("a wrong step needs an 'error'")
        return self


class ReflectionForm(Form):
    number: int = Field(alias="step")
    valid: bool
    error: ReflectionError | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not self.valid and not self.error:
            raise ValueError("a reflection that is not valid needs an 'error'")
        return self


F = TypeVar("F", bound=Form)
_FENCED = re.compile(r"```(?:json)?\s*+(.*?)```", re.S | re.I)


def read_forms(text: str, form: type[F], numbers: Sequence[int], *, every: bool) -> list[F]:
    """The verdicts in order of number, or a ValueError that the judge can act on.

    The JSON must be the whole text or its one code block. Searching prose for it could pick up
    verdicts that the judge was only quoting from the graded reply.
    """
    blocks = _FENCED.findall(text)
    try:
        written = json.loads(blocks[0] if len(blocks) == 1 else text)
    except (ValueError, RecursionError):
        raise ValueError("it was not one JSON value") from None
    listed = written.get("verdicts") if isinstance(written, dict) else written
    if not isinstance(listed, list):
        raise ValueError('it had no list "verdicts"')
    try:
        forms = sorted(map(form.model_validate, listed), key=lambda each: each.number)
    except ValidationError as error:
        raise ValueError(explain(error)[:200]) from None
    given = [each.number for each in forms]
    if given != list(numbers) and (every or sorted(set(given) & set(numbers)) != given):
        amount = "exactly one entry" if every else "at most one entry"
        raise ValueError(f"it needs {amount} for each number from {numbers[0]} to {numbers[-1]}")
    return forms
