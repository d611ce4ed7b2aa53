"""From a model's name to a back end, with its cache and budget."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from agents.backends.api import OpenAIBackend
from agents.backends.api.watch import ServerWatch
from agents.backends.base import Backend
from agents.backends.budget import Budget, BudgetedBackend
from agents.backends.cache import CachedBackend, may_be_a_failure
from agents.backends.keys import Keys
from agents.backends.local import LocalBackend
from agents.backends.spec import ModelSpec
from agents.backends.store import Store
from agents.backends.watch import Watch
from agents.backends.wrapper import Discreet, ImageLimit
from levels.errors import UserError, explain
from levels.registry import Registry, import_object

__all__ = ["ModelSpec", "load_backend", "register_backend"]

_LOCAL_FIELDS = ("device", "dtype", "revision", "adapter", "thinking_tokens")
_FACTORIES: Registry[Callable[..., Backend]] = Registry(
    "back end",
    {"hf": "agents.backends.local:LocalBackend", "openai": "agents.backends.api:OpenAIBackend"},
)


def register_backend(prefix: str, factory: Callable[..., Backend]) -> None:
    """Make `prefix:NAME` load `factory(NAME, **options)`."""
    _FACTORIES.register(prefix, factory)


def load_backend(model: ModelSpec | str, *, budget: Budget | None = None, **fields: Any) -> Backend:
    """Load a model. `fields` are those of `ModelSpec`; `budget` also counts what is used."""
    try:
        spec = ModelSpec(**(({"name": model} if isinstance(model, str) else dict(model)) | fields))
    except ValidationError as error:
        raise UserError(f"bad model settings: {explain(error)}") from None
    prefix, _, name = spec.name.partition(":")
    _refuse_unused(spec, prefix)
    budget = budget or Budget()
    store = None
    if spec.cache is not None:
        store = Store(spec.cache.expanduser() / "replies", distrusted=may_be_a_failure)
    scope = spec.model_dump(include={"name", "revision", "options"})
    if prefix == "openai":
        # It charges the budget itself: only it knows how many requests a call takes.
        backend = _FACTORIES.get(prefix)(spec, budget=budget, store=store)
        server = backend if isinstance(backend, OpenAIBackend) else None
    else:
        backend, server = _build(spec, prefix, name), None
        if isinstance(backend, LocalBackend):
            scope |= backend.cache_scope
        if prefix != "hf":  # People edit their own back end between runs.
            scope["source"] = _source_digest(type(backend))
        scope["options"] = spec.options  # What only looks like a key may yet change replies.
        if keys := Keys.among(spec.options):
            backend = Discreet(backend, keys)
        backend = BudgetedBackend(backend, budget, spec)
    if store is not None:
        backend = CachedBackend(backend, store, budget, scope)
    # Outside the cache, so that a stored reply draws the same warnings as a fresh one.
    backend = ServerWatch(backend, spec, server.counting) if server else Watch(backend, spec)
    return backend if spec.max_images is None else ImageLimit(backend, spec.max_images)


def _refuse_unused(spec: ModelSpec, prefix: str) -> None:
    """A setting that is recorded and then ignored would misdescribe the run."""
    for name, owner in (("adapter", "hf"), ("base_url", "openai")):
        if prefix != owner and getattr(spec, name) is not None:
            raise UserError(f"{name} is for {owner}: models, not for {spec.name}")


def _source_digest(kind: type) -> str:
    try:
        return hashlib.sha256(Path(inspect.getfile(kind)).read_bytes()).hexdigest()
    except (OSError, TypeError):  # Defined at a prompt or in a notebook.
        return ""


def _build(spec: ModelSpec, prefix: str, name: str) -> Backend:
    keywords: dict[str, Any] = {}
    if prefix == "hf":
        keywords = spec.model_dump(include=set(_LOCAL_FIELDS), exclude_defaults=True)
        keywords["feature_cache"] = spec.cache and spec.cache.expanduser() / "features"
    keywords |= spec.options
    if prefix in _FACTORIES.names():
        factory, arguments = _FACTORIES.get(prefix), [name]
    else:
        try:
            factory, arguments = import_object(spec.name), []
        except UserError as error:
            known = ", ".join(f"{known}:NAME" for known in _FACTORIES.names())
            raise UserError(f"{error}; a model is {known} or module:Class") from error
    if inspect.isabstract(factory):
        missing = " and ".join(sorted(vars(factory)["__abstractmethods__"]))
        raise UserError(f"{spec.name} must define {missing}")
    try:
        inspect.signature(factory).bind(*arguments, **keywords)
    except (TypeError, ValueError) as error:
        raise UserError(f"cannot build {spec.name}: {error}") from error
    backend = factory(*arguments, **keywords)
    if not isinstance(backend, Backend):
        raise UserError(f"{spec.name} gave a {type(backend).__name__}, which is not a Backend")
    return backend
