"""The README and the docs agree with the code."""

import ast
import importlib
import re
from pathlib import Path

import pytest

from agents import ModelOptions, agent_names
from agents.catalog import agent_class
from escape_eval.cli import COMMANDS, main
from levels import suite_names

ROOT = Path(__file__).parents[2]
PACKAGES = ("levels", "escape_env", "conformal", "agents", "escape_eval")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)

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


def test_the_readmes_snippet_plays_an_episode(capsys):
    code = snippets("README.md", "python")[0]
    names = {}
    exec(code, names)
    assert names["terminated"] and not names["info"]["invalid"]
    assert capsys.readouterr().out.startswith("(512, 512, 3)")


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


@each_page
def test_commands_have_the_flags_that_are_shown(page, capsys):
    lines = "\n".join(snippets(page, "sh", "bash", "")).replace("\\\n", " ")
    for command, rest in re.findall(r"\bescape ((?:levels |nlvr )?[a-z]+)([^#\n]*)", lines):
        assert main([*command.split(), "--help"]) == 0, command
        known = re.findall(r"--[\w-]+", capsys.readouterr().out)
        assert set(re.findall(r"--[\w-]+", rest)) <= set(known), command


def test_nothing_built_in_is_left_out():
    assert all(f"| `{name}` |" in read("README.md") for name in suite_names())
    assert all(f"| `{name}` |" in read("docs/agents.md") for name in agent_names())
    manual = "\n".join(map(read, PAGES))
    assert [name for name, _, _ in COMMANDS if f"escape {name}" not in manual] == []
    options = [ModelOptions, *(agent_class(name).Options for name in agent_names())]
    assert all(f"| `{name}` |" in manual for kind in options for name in kind.model_fields)
