"""Prompts are data: TOML files beside this one, which a user's file can override."""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any

from levels.errors import UserError
from levels.files.text import read_toml

__all__: list[str] = []

MAX_FILE_BYTES = 1_000_000

Texts = dict[str, tuple[str, ...]]


class Prompts:
    """Named templates, each with one or more variants."""

    def __init__(self, path: str | Path | None = None) -> None:
        self._texts = _built_in() | (_read_overrides(Path(path)) if path else {})

    def variants(self, name: str, /, **values: str) -> list[str]:
        return [Template(text).substitute(values) for text in self._texts[name]]

    def fill(self, name: str, /, **values: str) -> str:
        """The first variant."""
        return self.variants(name, **values)[0]

    def select(self, prefixes: Iterable[str]) -> dict[str, list[str]]:
        """The templates whose names start with one of `prefixes`, for a run's record."""
        wanted = tuple(prefixes)
        return {name: list(texts) for name, texts in self._texts.items() if name.startswith(wanted)}


@cache
def _built_in() -> Texts:
    texts: Texts = {}
    for file in sorted(resources.files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            texts |= _texts(tomllib.loads(file.read_text("utf-8")), file.name)
    return texts


def _texts(table: dict[str, Any], file: str) -> Texts:
    texts = {}
    for name, value in table.items():
        variants = value if isinstance(value, list) else [value]
        if not variants or not all(isinstance(one, str) and one.strip() for one in variants):
            raise UserError(f"{file}: {name} must be a text, or a list of texts, and not empty")
        texts[name] = tuple(variants)
    return texts


def _fields(template: Template) -> set[str]:
    """`Template.get_identifiers` takes quadratic time."""
    found = template.pattern.finditer(template.template)
    return {name for each in found if (name := each["named"] or each["braced"])}


def _read_overrides(path: Path) -> Texts:
    texts = _texts(read_toml(path, MAX_FILE_BYTES), str(path))
    for name, variants in texts.items():
        if name not in _built_in():
            raise UserError(f"{path}: unknown prompt {name!r}; choose {', '.join(_built_in())}")
        known = {field for text in _built_in()[name] for field in Template(text).get_identifiers()}
        for template in map(Template, variants):
            if not template.is_valid():
                raise UserError(f"{path}: {name} has a stray $; write $$ for a dollar sign")
            if unknown := sorted(_fields(template) - known):
                fields = ", ".join(f"${field}" for field in sorted(known)) or "none"
                raise UserError(f"{path}: {name} has no field ${unknown[0]}; its fields: {fields}")
    return texts
