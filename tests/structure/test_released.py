"""Every public name and flag of the first release is still there, and takes what it took."""

import json
import pkgutil
from pathlib import Path

import pytest

from tests.structure.surface import commands, signature

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())


def check_calls(function, released):
    now, words = signature(function), released.split()
    named = [word for word in words if word[0] != "*"]
    places = [word.strip("?") for word in named if word[0] != ":"]
    for name, today in zip(places, now.parameters.values(), strict=False):
        assert name in (today.name, "self") or name[0] == "/" or today.kind is today.VAR_POSITIONAL
    for given in (named, [word for word in named if word[-1] != "?"]):
        keywords = {word.strip(":?"): None for word in given if word[0] == ":"}
        now.bind(*[None] * (len(given) - len(keywords)), **keywords)
    stars = {word.count("*") for word in words if word[0] == "*"}
    assert stars <= {str(p).partition(":")[0].count("*") for p in now.parameters.values()}


def broken_flags(released, today):
    """A flag may have become optional or repeatable, but none may be newly required."""
    before, now = released.split(), today.split()
    kept = {*now, *(word.replace("*", "") for word in now)}
    lost = [word for word in before if word not in kept and word.rstrip("!") not in kept]
    return lost + [w for w in now if w[-1] == "!" and {w, w.replace("*", "")}.isdisjoint(before)]


def test_released_names_import_and_take_their_calls():
    broken = {}
    for name, released in RELEASED["names"].items():
        try:
            found = pkgutil.resolve_name(name)
            if released is not None:
                check_calls(found, released)
        except (AssertionError, AttributeError, ImportError, TypeError) as error:
            broken[name] = repr(error)
    assert len(RELEASED["names"]) > 100 and not broken


def test_released_commands_take_their_flags():
    released = RELEASED["commands"]
    today = commands({name.split()[0] for name in released})
    assert "--agent=*" in released["run"].split()
    broken = {name: broken_flags(flags, today[name]) for name, flags in released.items()}
    assert {name: flags for name, flags in broken.items() if flags} == {}


@pytest.mark.parametrize("released", ["a", "b a", "a b? :c?", "a b :d", "a b **rest"])
def test_a_changed_signature_is_noticed(released):
    check_calls(lambda a, b: None, "a b")
    with pytest.raises((AssertionError, TypeError)):
        check_calls(lambda a, b: None, released)


@pytest.mark.parametrize("today", ["--a=*", "--a= --b", "--a=* --b=", "--a=* --b --c=!"])
def test_a_changed_flag_is_noticed(today):
    assert not broken_flags("--a=! --b", "--a=* --b --c=")
    assert broken_flags("--a=* --b", today)
