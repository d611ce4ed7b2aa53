"""Notice when code of the user's own that a run names has been edited."""

import ast
import hashlib
import inspect
import logging
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

from agents.catalog import agent_class
from escape_eval.store.config import RunConfig
from escape_eval.store.record import Launch

logger = logging.getLogger("escape_eval")

_NOT_THE_USERS = {"levels", "escape_env", "conformal", "agents", "escape_eval", "__main__"}
_NOT_THE_USERS |= sys.stdlib_module_names
_NAMED = re.compile(r"(?<![\w.])([A-Za-z_][\w.]*):([A-Za-z_]\w*)")


def code_digests(config: RunConfig, *objects: Any) -> dict[str, str]:
    """A hash of each module behind the agent, a `module:Name` in the config, or one of `objects`.

    Modules that those import count too, unless they are installed libraries.
    """
    named = _NAMED.findall(config.model_dump_json(exclude={"label"}))
    found = [getattr(sys.modules.get(module), name, None) for module, name in named]
    waiting = [sys.modules[name] for (name, _), it in zip(named, found, strict=True) if it]
    digests = {}
    for thing in filter(None, (*agent_class(config.agent).__mro__, *found, *objects)):
        thing = thing.func if isinstance(thing, partial) else thing
        if (module := inspect.getmodule(thing)) and module.__name__ != "__main__":
            waiting.append(module)
        # The rest of a script or a notebook holds the settings, which may well change.
        if getattr(thing, "__module__", "") == "__main__" or inspect.isroutine(thing):
            with suppress(OSError, TypeError, AttributeError):
                digests[f"{thing.__name__}()"] = _digest(_source(thing).encode())
    while waiting:
        module = waiting.pop()
        name, file = module.__name__, getattr(module, "__file__", None)
        if file and name not in digests and name.partition(".")[0] not in _NOT_THE_USERS:
            with suppress(OSError, SyntaxError, ValueError, ImportError):
                digests[name] = _digest(source := Path(file).read_bytes())
                waiting += _imported(source, module.__package__)
    return dict(sorted(digests.items()))


def warn_of_edits(launches: Iterable[Launch], code: dict[str, str], folder: Path) -> None:
    edited = {
        name
        for launch in launches
        for name, digest in launch.code.items()
        if code.get(name, digest) != digest and (launch.episodes or launch.seconds is None)
    }
    if edited:
        logger.warning(
            "the code of %s has changed since episodes in %s were played, and those are kept as "
            "they are; choose another folder to play them with today's code",
            ", ".join(sorted(edited)),
            folder,
        )


def _source(thing: Any) -> str:
    try:
        return inspect.getsource(thing)
    except OSError:  # A function typed at a prompt has only its compiled form.
        code = thing.__code__
        plain = [const for const in code.co_consts if isinstance(const, str | int | float | tuple)]
        return repr((code.co_code, code.co_names, plain))


def _digest(source: bytes) -> str:
    return hashlib.sha256(b"\n".join(source.splitlines())).hexdigest()[:16]


def _imported(source: bytes, package: str | None) -> Iterator[ModuleType]:
    libraries = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [alias.name for alias in node.names]
            if isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package)
                names = [base, *(f"{base}.{name}" for name in names)]
            for module in filter(None, map(sys.modules.get, names)):
                if not str(getattr(module, "__file__", "")).startswith(libraries):
                    yield module
