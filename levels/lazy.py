"""Lets a package name its public objects without importing them until one is used."""

import importlib
import sys
from collections.abc import Callable, Sequence
from typing import Any


def on_first_use(
    package: str, names: Sequence[str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A module's `__getattr__` and `__dir__`, which serve `names` from its `_public` module."""

    def find(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}._public"), name)

    return find, lambda: sorted({*vars(sys.modules[package]), *names})
