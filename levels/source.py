"""Where levels come from, as data that a run can store and open again."""

from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import Field, model_validator

from levels.frozen import Frozen
from levels.schema import Level
from levels.suite import Split, at_version, load_suite


class Source(Frozen):
    """A split of a suite, or a user's own files."""

    suite: str | None = None
    split: Split = "test"
    size: int | None = Field(default=None, ge=1)
    path: str | None = None
    columns: dict[str, str] | None = None
    """For a table: which of its columns holds each field."""

    @model_validator(mode="after")
    def _names_one_place(self) -> Self:
        if (self.suite is None) == (self.path is None):
            raise ValueError("give either a suite or a path to levels")
        return self

    def as_stored(self, described: Mapping[str, object]) -> Self:
        """With the suite's version that a stored result names."""
        if self.suite is None:
            return self
        suite = at_version(self.suite, described.get("suite"), described.get("version"))
        return self.model_copy(update={"suite": suite})

    def open(self) -> Sequence[Level]:
        if self.suite is not None:
            return load_suite(self.suite, self.split, self.size)
        from levels.loading import load_levels

        assert self.path is not None
        return load_levels(self.path, self.columns)
