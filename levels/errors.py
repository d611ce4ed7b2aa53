"""Errors that a user can put right. The command line prints them as one line."""

from pydantic import ValidationError

_MOST_SHOWN = 10


class UserError(ValueError):
    """Bad input. The message names the cause and, where there is one, the fix."""


class LevelError(UserError):
    """A level, or a request for one, cannot be used."""


def explain(error: ValidationError) -> str:
    """Put a validation failure on one line, field by field."""
    parts = []
    for problem in error.errors(include_url=False)[:_MOST_SHOWN]:
        field = ".".join(str(key) for key in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        parts.append(f"{field}: {message}" if field else message)
    if (more := error.error_count() - len(parts)) > 0:
        parts.append(f"and {more:,} more")
    return "; ".join(parts)
