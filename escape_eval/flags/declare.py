"""Declaring flags, alone and in groups that commands share.

Annotate a command's parameter with a dataclass of flags, and put `@with_flags` on the command:

    @with_flags
    def command(cell: CellFlags, work: WorkFlags, out: Annotated[Path, typer.Option()]): ...
"""

import dataclasses
import functools
import inspect
import json
from collections.abc import Callable, Iterable
from typing import Any

import typer
from pydantic import JsonValue

from levels.errors import UserError


def flag(text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each dataclass parameter as flags of their own."""

    def spread(function: Any) -> Iterable[inspect.Parameter]:
        for parameter in inspect.signature(function).parameters.values():
            if dataclasses.is_dataclass(parameter.annotation):
                yield from spread(parameter.annotation)
            else:
                yield parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)

    def gather(function: Any, values: dict[str, Any]) -> Any:
        arguments = {
            name: gather(kind, values) if dataclasses.is_dataclass(kind) else values[name]
            for name, parameter in inspect.signature(function).parameters.items()
            for kind in [parameter.annotation]
        }
        return function(**arguments)

    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        gather(command, values)

    flags = list(spread(command))
    wrapper.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in flags}
    return wrapper


def given(**values: Any) -> dict[str, Any]:
    """Only the flags that the user gave."""
    return {name: value for name, value in values.items() if value not in (None, [], {})}


def json_pairs(settings: list[str] | None, name: str) -> dict[str, JsonValue]:
    """A value is JSON if it can be read as JSON, and text otherwise."""
    found: dict[str, JsonValue] = {}
    for setting in settings or []:
        key, equals, value = setting.partition("=")
        if not (key.strip() and equals):
            raise UserError(f"write {name} NAME=VALUE, not {name} {setting}")
        try:
            found[key.strip()] = json.loads(value)
        except (ValueError, RecursionError):
            found[key.strip()] = value
    return found
