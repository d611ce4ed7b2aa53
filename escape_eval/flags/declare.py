"""Declaring flags, alone and in groups that commands share.

Annotate a command's parameter with a dataclass of flags, and put `@with_flags` on the command:

    @with_flags
    def command(cell: CellFlags, work: WorkFlags, out: Annotated[Path, typer.Option()]): ...
"""

import dataclasses
import difflib
import functools
import inspect
import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, get_args

import typer
from pydantic import JsonValue, TypeAdapter, ValidationError

from levels.errors import UserError

Result = TypeVar("Result")


def flag(text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


def _spread(function: Any) -> Iterable[inspect.Parameter]:
    for parameter in inspect.signature(function).parameters.values():
        if dataclasses.is_dataclass(parameter.annotation):
            yield from _spread(parameter.annotation)
        else:
            yield parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)


def _gather(function: Callable[..., Result], values: dict[str, Any]) -> Result:
    kinds = {name: each.annotation for name, each in inspect.signature(function).parameters.items()}
    arguments = {
        name: _gather(kinds[name], values) if dataclasses.is_dataclass(kind) else values[name]
        for name, kind in kinds.items()
    }
    return function(**arguments)


def from_keywords(kind: Callable[..., Result], keywords: dict[str, Any]) -> Result:
    """A dataclass of flags from plain values: `max_calls=9` stands for `--max-calls 9`."""
    values, flags = {}, {}
    for parameter in _spread(kind):
        plain, option = get_args(parameter.annotation)
        name = option.default if isinstance(option.default, str) else parameter.name
        flags[name.partition("/")[0].lstrip("-").replace("-", "_")] = parameter.name, plain
        values[parameter.name] = parameter.default
    for name, value in keywords.items():
        if name not in flags:
            close = difflib.get_close_matches(name, flags, 1)
            hint = f"did you mean {close[0]}?" if close else f"use {', '.join(flags)}"
            raise UserError(f"there is no setting {name!r}; {hint}")
        field, plain = flags[name]
        if value is None:
            continue
        if isinstance(value, Mapping) and name in ("set", "model_option"):
            value = [f"{key}={json.dumps(each, default=str)}" for key, each in value.items()]
        elif isinstance(value, Mapping):
            value = ",".join(f"{key}={each}" for key, each in value.items())
        listed = value if isinstance(value, list | tuple) else [value]
        items = [os.fspath(each) if isinstance(each, os.PathLike) else each for each in listed]
        single = listed is not value and list[str] not in get_args(plain)
        try:
            values[field] = TypeAdapter(plain).validate_python(items[0] if single else items)
        except ValidationError as error:
            raise UserError(f"{name} cannot be {value!r:.60}: {error.errors()[0]['msg']}") from None
    return _gather(kind, values)


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each dataclass parameter as flags of their own."""

    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        _gather(command, values)

    flags = list(_spread(command))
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
