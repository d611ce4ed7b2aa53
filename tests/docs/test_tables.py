"""The manual's reference tables hold what the code has, and nothing else."""

import inspect
import re

from agents import ModelOptions, agent_names
from agents.catalog import agent_class
from escape_env import EscapeRoomEnv
from escape_eval.calibration import RuleSpec
from escape_eval.calibration.rules import RULES
from escape_eval.cli import COMMANDS
from levels import suite_names
from levels.scenes import Difficulty
from levels.suite import find_suite
from tests.docs.test_manual import PACKAGES, ROOT, prose


def names(text):
    return re.findall(r"`([^`]+)`", text)


def tables(page, heading):
    """Each table whose first column has that heading, as {name: its other cells}."""
    found = []
    for table in re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", prose(f"docs/{page}"), re.M):
        rows = [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines()]
        found.append({names(first)[0]: rest for first, *rest in rows})
    return found


def written(default):
    if isinstance(default, str):
        return f"`{default}`"
    if isinstance(default, bool):
        return str(default).lower()
    return "" if default is None else f"{default:g}"


def defaults(agent):
    fields = agent_class(agent).Options.model_fields
    return {name: written(field.default) for name, field in fields.items()}


def test_commands():
    (table,) = tables("commands.md", "Command")
    assert table == {name: [summary] for name, _, summary in COMMANDS}


def test_agents():
    (table,) = tables("agents.md", "Agent")
    assert {name: rooms == "yes" for name, (rooms, _) in table.items()} == {
        name: agent_class(name).plays_rooms for name in agent_names()
    }


def test_the_agents_options_and_their_defaults():
    shared, conformal, chat, memory = (
        {name: default for name, (default, _) in table.items()}
        for table in tables("agents.md", "Option")
    )
    assert list(shared) == list(ModelOptions.model_fields)
    assert defaults("conformal") == shared | conformal
    assert defaults("memory") == shared | memory
    chat |= {name: shared[name] for name in ("prompts", "temperature", "reask")}
    assert defaults("conformal-chat") == chat | {"max_tokens": "1024"}
    listed = {*shared, *conformal, *chat, *memory}
    assert {option for agent in agent_names() for option in defaults(agent)} == listed


def test_the_environments_settings():
    (table,) = tables("environment.md", "Argument")
    arguments = inspect.signature(EscapeRoomEnv).parameters
    assert {name: default for name, (default, _) in table.items()} == {
        name: written(argument.default) for name, argument in arguments.items()
    }


def test_suites_and_their_dials():
    (table,) = tables("suites.md", "Suite")
    assert set(table) == set(suite_names())
    ladder, others = tables("suites.md", "Dial")
    for name, (size, _, dials) in table.items():
        listed = {"rung", *ladder, *others} if name == "scenes" else set(names(dials))
        suite = find_suite(name)
        assert (int(size), listed) == (suite.test_size, set(suite.dials.model_fields)), name
    for dial, (values, _) in ladder.items():
        assert values == ", ".join(str(getattr(Difficulty.at(r), dial)) for r in (1, 5, 10, 20))


def test_the_mechanisms_of_scenes():
    assert set(find_suite("scenes").dials().mechanisms()) <= set(names(prose("docs/suites.md")))


def test_stop_rules_and_the_rooms_that_they_need():
    (table,) = tables("calibration.md", "`--rule`")
    built_in = [name for name in RULES.names() if RULES.get(name).__module__.startswith(PACKAGES)]
    assert {name: int(cells[-1]) for name, cells in table.items()} == {
        name: RuleSpec(kind=name, alpha=0.1).rooms_needed(variants=5) for name in built_in
    }


def test_the_architecture_maps_every_package():
    parts = set(names(prose("docs/architecture.md")))
    files = [file for package in PACKAGES for file in (ROOT / package).glob("*/__init__.py")]
    assert {f"{file.parent.name}/" for file in files} <= parts
    for part in filter(re.compile(r"\w+(/|\.py)").fullmatch, parts - {"benchmarks/"}):
        assert any(any((ROOT / package).rglob(part.rstrip("/"))) for package in PACKAGES), part
