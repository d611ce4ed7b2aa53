"""The public names and the flags of the product that is on the path, as JSON.

`released.json` is this script's output for the first release. A parameter has `?` if it has a
default, `:` if it is keyword-only and `/` if positional-only. A flag has `=` if it takes a value,
`*` if it may be repeated, and `!` if it is required.
"""

import importlib
import inspect
import json
from pathlib import Path

from pydantic import BaseModel

from escape_eval.cli import COMMANDS
from escape_eval.cli.frame import _load

PACKAGES = ("levels", "escape_env", "conformal", "agents", "escape_eval")


def signature(function):
    if inspect.isclass(function) and issubclass(function, BaseModel):
        # Until it is built, a model seems to take anything.
        function.model_rebuild()
    return inspect.signature(function)


def parameters(function):
    """None for a constant, a property or an exception."""
    if not (inspect.isclass(function) or (inspect.isroutine(function) and callable(function))):
        return None
    try:
        found = signature(function).parameters.values()
    except ValueError:
        return None
    marks = {
        "POSITIONAL_ONLY": "/",
        "KEYWORD_ONLY": ":",
        "VAR_POSITIONAL": "*",
        "VAR_KEYWORD": "**",
    }
    return " ".join(
        marks.get(each.kind.name, "") + each.name + "?" * (each.default is not each.empty)
        for each in found
    )


def public_names():
    for package in PACKAGES:
        root = Path(importlib.import_module(package).__file__).parent
        for file in sorted(root.rglob("__init__.py")):
            module = importlib.import_module(".".join(file.parent.relative_to(root.parent).parts))
            for name in getattr(module, "__all__", ()):
                found = getattr(module, name)
                yield f"{module.__name__}:{name}", parameters(found)
                ours = [
                    c for c in getattr(found, "__mro__", ()) if c.__module__.startswith(PACKAGES)
                ]
                for member in sorted({m for c in ours for m in vars(c)}):
                    if not member.startswith(("_", "model_")):
                        yield (
                            f"{module.__name__}:{name}.{member}",
                            parameters(getattr(found, member)),
                        )


def flags(name, command):
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", inner)
    words, place = [], 0
    for each in command.params:
        marks = "=" * (not getattr(each, "is_flag", False))
        marks += "*" * (each.multiple or each.nargs < 0) + "!" * each.required
        if each.param_type_name == "argument":
            words.append(f"{(place := place + 1)}{marks}")
        else:
            words += [spelling + marks for spelling in (*each.opts, *each.secondary_opts)]
    yield name, " ".join(words)


def commands(wanted):
    modules = {name: module for name, module, *_ in COMMANDS}
    return dict(pair for name in wanted for pair in flags(name, _load(modules[name])))


if __name__ == "__main__":
    surface = {"names": dict(public_names()), "commands": commands(row[0] for row in COMMANDS)}
    print(json.dumps(surface, indent=0))
