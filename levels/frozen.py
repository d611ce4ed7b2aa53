"""The base of every spec and record."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Frozen(BaseModel):
    """Immutable, hashable, and strict about field names. Infinities survive JSON as strings."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", ser_json_inf_nan="strings", defer_build=True
    )


def optional(default: Any) -> Any:
    """A field that is written only when it is used, so older files and hashes stay the same."""
    return Field(default=default, exclude_if=lambda value: value == default)
