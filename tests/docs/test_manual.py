"""The README and the docs agree with the code."""

import ast
import importlib
import re
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path

import pytest

from escape_eval.cli import COMMANDS, main

ROOT = Path(__file__).parents[2]
PACKAGES = ("levels", "escape_env", "conformal", "agents", "escape_eval")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAG = re.compile(r"--[\w-]+")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(path):
    return (ROOT / path).read_text("utf-8")


def prose(page):
    return FENCED.sub("", read(page))


def snippets(page, *languages):
    return [code for language, code in FENCED.findall(read(page)) if language in languages]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_public(package, name):
    module = importlib.import_module(package)
    return hasattr(module, "__path__") and name in module.__all__


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_links_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in read("README.md")] == []


def test_the_manual_is_short():
    assert sum(len(read(page).split()) for page in PAGES) < 18_000


def test_the_code_names_only_pages_that_exist():
    folders = (*PACKAGES, "examples", "benchmarks")
    code = "\n".join(read(file) for folder in folders for file in (ROOT / folder).rglob("*.py"))
    named = set(re.findall(r"docs/[\w-]+\.md", code))
    assert named and [page for page in named if not (ROOT / page).exists()] == []


@pytest.mark.parametrize(
    "page", [*PAGES, *sorted(ROOT.glob("examples/*.py"))], ids=lambda page: page.name
)
def test_only_public_names_are_used(page):
    codes = [read(page)] if page.suffix == ".py" else snippets(page, "python")
    used = [
        (node.module, alias.name)
        for code in codes
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] in PACKAGES
        for alias in node.names
    ]
    dotted = re.findall(rf"`((?:{'|'.join(PACKAGES)})(?:\.[a-z_]+)*)\.(\w+)", read(page))
    # `agents.backends` is a subpackage, and `agents.toml` a file.
    used += [
        (package, name)
        for package, name in dotted
        if name != "toml" and not ROOT.joinpath(*package.split("."), name, "__init__.py").exists()
    ]
    assert [name for name in used if not is_public(*name)] == []


def test_every_package_states_its_public_names_and_has_them():
    for file in (file for package in PACKAGES for file in (ROOT / package).rglob("__init__.py")):
        module = importlib.import_module(".".join(file.parent.relative_to(ROOT).parts))
        assert hasattr(module, "__all__"), module.__name__
        assert all(hasattr(module, name) and name in dir(module) for name in module.__all__)


@cache
def flags(command):
    with redirect_stdout(StringIO()) as shown:
        assert main([*command.split(), "--help"]) == 0, command
    return set(FLAG.findall(shown.getvalue()))


@each_page
def test_commands_have_the_flags_that_are_shown(page):
    lines = "\n".join(snippets(page, "sh")).replace("\\\n", " ")
    for name, value in re.findall(r'^(\w+)="(.*)"$', lines, re.MULTILINE):
        lines = lines.replace(f"${name}", value)
    for command, rest in re.findall(r"\bescape ((?:levels |nlvr )?[a-z]+)([^#\n]*)", lines):
        assert set(FLAG.findall(rest)) <= flags(command), command


@each_page
def test_flags_in_the_text_exist(page):
    known = set().union(*(flags(name) for name, _, _ in COMMANDS))
    spans = re.findall(r"`((?:--|escape )[^`]*)`", prose(page))
    assert set(FLAG.findall(" ".join(spans))) <= known
