"""Named plug-ins: built-in ones load on first use, and outside ones as `module:Name`."""

import importlib
import os
import sys
from typing import Any, Generic, TypeVar

from levels.errors import UserError

T = TypeVar("T")


def import_object(path: str) -> Any:
    """Import `module:Name`, also from the working directory, as `python -m` would."""
    module, _, name = path.partition(":")
    if "" not in sys.path and os.curdir not in sys.path:
        sys.path.append("")
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, ValueError, TypeError, SyntaxError) as error:
        raise UserError(f"cannot import {path!r}: {error}") from error


class Registry(Generic[T]):
    """Maps names to objects, or to the `module:Name` paths of objects not yet imported."""

    def __init__(self, kind: str, built_in: dict[str, str]) -> None:
        self._kind = kind
        self._entries: dict[str, T | str] = dict(built_in)

    def names(self) -> list[str]:
        return list(self._entries)

    def register(self, name: str, entry: T) -> None:
        if self._entries.setdefault(name, entry) is not entry:
            raise UserError(f"there is already a {self._kind} called {name!r}")

    def get(self, name: str) -> T:
        if name not in self._entries and ":" not in name:
            choices = ", ".join(self._entries)
            raise UserError(f"unknown {self._kind} {name!r}; choose {choices}, or module:Name")
        entry = self._entries.get(name, name)
        return import_object(entry) if isinstance(entry, str) else entry
