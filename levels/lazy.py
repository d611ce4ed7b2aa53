"""Lets a package name its public objects without importing them until one is used."""

import importlib
from collections.abc import Callable, Sequence
from typing import Any


def on_first_use(package: str, names: Sequence[str]) -> Callable[[str], Any]:
    """A module `__getattr__` that serves `names` from the package's `_public` module."""

    def find(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}._public"), name)

    return find
