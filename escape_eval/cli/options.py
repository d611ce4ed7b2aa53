"""Flags that several commands share.

Annotate a command's parameter with one of these classes, and put `@with_flags` on the command:

    @with_flags
    def command(cell: CellFlags, work: WorkFlags, out: Annotated[Path, typer.Option()]): ...
"""

import dataclasses
import functools
import inspect
import json
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import JsonValue

from agents.backends import Budget, ModelSpec
from escape_eval.runs import Grid, Resources, RunConfig
from levels.errors import UserError
from levels.files import parse_columns
from levels.nlvr import require_split
from levels.source import Source


def flag(text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each dataclass parameter as flags of their own."""

    def spread(function: Any) -> Iterable[inspect.Parameter]:
        for parameter in inspect.signature(function).parameters.values():
            if dataclasses.is_dataclass(parameter.annotation):
                yield from spread(parameter.annotation)
            else:
                yield parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)

    def gather(function: Any, values: dict[str, Any]) -> Any:
        arguments = {
            name: gather(kind, values) if dataclasses.is_dataclass(kind) else values[name]
            for name, parameter in inspect.signature(function).parameters.items()
            for kind in [parameter.annotation]
        }
        return function(**arguments)

    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        gather(command, values)

    flags = list(spread(command))
    wrapper.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in flags}
    return wrapper


def given(**values: Any) -> dict[str, Any]:
    """Only the flags that the user gave."""
    return {name: value for name, value in values.items() if value not in (None, [], {})}


def json_pairs(settings: list[str] | None, name: str) -> dict[str, JsonValue]:
    """A value is JSON if it can be read as JSON, and text otherwise."""
    found: dict[str, JsonValue] = {}
    for setting in settings or []:
        key, equals, value = setting.partition("=")
        if not (key.strip() and equals):
            raise UserError(f"write {name} NAME=VALUE, not {name} {setting}")
        try:
            found[key.strip()] = json.loads(value)
        except (ValueError, RecursionError):
            found[key.strip()] = value
    return found


def default_cache() -> Path:
    if chosen := os.environ.get("ESCAPE_CACHE"):
        return Path(chosen).expanduser()
    usual = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA")}
    base = os.environ.get("XDG_CACHE_HOME") or usual.get(sys.platform) or "~/.cache"
    return Path(base).expanduser() / "escape-room-sim"


@dataclass
class CacheFlags:
    cache: Annotated[
        Path | None,
        flag("The reply cache. [default: $ESCAPE_CACHE, or in your cache folder]", "DIR"),
    ] = None
    no_cache: Annotated[
        bool, flag("Neither read nor write the reply cache.", None, "--no-cache")
    ] = False

    def folder(self) -> Path | None:
        if self.no_cache and self.cache:
            raise UserError("give --cache or --no-cache, not both")
        return None if self.no_cache else (self.cache or default_cache()).expanduser().absolute()


@dataclass
class BackendFlags:
    """How to load and reach models, whichever flag names them."""

    caching: CacheFlags = dataclasses.field(default_factory=CacheFlags)
    base_url: Annotated[str | None, flag("The server of openai: models.", "URL")] = None
    api_key_env: Annotated[
        str | None, flag("The environment variable that holds the key.", "NAME")
    ] = None
    concurrency: Annotated[int | None, flag("Requests under way at once. [default: 16]", "N")] = (
        None
    )
    timeout: Annotated[
        float | None, flag("Time allowed for a request. [default: 120]", "SECONDS")
    ] = None
    retries: Annotated[int | None, flag("Further tries of a failed request. [default: 4]", "N")] = (
        None
    )
    thinking_tokens: Annotated[
        int | None, flag("Extra tokens for an API model that reasons.", "N")
    ] = None
    device: Annotated[
        str | None, flag("For hf: models: cpu, cuda, mps. [default: auto]", "NAME")
    ] = None
    dtype: Annotated[str | None, flag("For hf: models: float32, bfloat16, float16.", "NAME")] = None
    revision: Annotated[
        str | None,
        flag("For hf: a commit, branch or tag; for other models, a label.", "NAME"),
    ] = None
    adapter: Annotated[
        str | None, flag("An adapter for the hf: model, from `escape tune`.", "DIR")
    ] = None
    max_images: Annotated[int | None, flag("Images that a model takes in one request.", "N")] = None
    model_option: Annotated[
        list[str] | None, flag("A request field, or an argument of the back end.", "NAME=VALUE")
    ] = None

    def spec(self, model: str | ModelSpec, *, main: bool = True) -> ModelSpec:
        """The model with the flags that fit it. Those that pick weights are for the main one."""
        fields = {"name": model} if isinstance(model, str) else dict(model)
        prefix = fields["name"].partition(":")[0]
        fields |= given(max_images=self.max_images)
        if main:
            options = json_pairs(self.model_option, "--model-option")
            fields["options"] = dict(fields.get("options", {})) | options
            fields |= given(revision=self.revision)
        for name in _OWN_FLAGS.get(prefix, ()):
            if main or name != "adapter":
                fields |= given(**{name: getattr(self, name)})
        if self.caching.cache or self.caching.no_cache or not fields.get("cache"):
            fields["cache"] = self.caching.folder()
        return ModelSpec(**fields)

    def refuse_unused(self, specs: list[ModelSpec]) -> None:
        named = {f"{spec.name.partition(':')[0]}: models" for spec in specs}
        users = {name: f"{prefix}: models" for prefix in _OWN_FLAGS for name in _OWN_FLAGS[prefix]}
        if not specs:
            users |= dict.fromkeys(("revision", "max_images", "model_option"), "models")
        for name, user in users.items():
            if user not in named and given(value=getattr(self, name)):
                raise UserError(f"--{name.replace('_', '-')} is for {user}, and none is named")


_OWN_FLAGS = {
    "openai": ("base_url", "api_key_env", "concurrency", "timeout", "retries", "thinking_tokens"),
    "hf": ("device", "dtype", "adapter"),
}


@dataclass
class LevelFlags:
    suite: Annotated[list[str] | None, flag("A suite, with any dials: cpvqa,clues=2.", "NAME")] = (
        None
    )
    levels: Annotated[list[str] | None, flag("Your own levels: a folder or a table.", "PATH")] = (
        None
    )
    nlvr: Annotated[list[str] | None, flag("A split of the NLVR corpus.", "SPLIT_FOLDER")] = None
    split: Annotated[str | None, flag("Of a suite: train, calibration or test.", "NAME")] = None
    columns: Annotated[
        str | None, flag("A table's own names: question=prompt,answer=label.", "MAPPING")
    ] = None

    def settings(self) -> dict[str, Any]:
        """As fields of a `Grid`."""
        for folder in self.nlvr or []:
            require_split(folder)
        paths = [*(self.levels or []), *(self.nlvr or [])]
        where = {"suites": self.suite or [], "levels": paths} if self.suite or paths else {}
        return where | given(split=self.split, columns=parse_columns(self.columns or ""))

    def source(self, **defaults: Any) -> Source:
        """The one place named. `defaults` are `suites` and `split`, for where no flag says."""
        sources = Grid(**(defaults | self.settings())).sources()
        if len(sources) > 1:
            raise UserError("this command takes one --suite, --levels or --nlvr")
        return sources[0]


@dataclass
class AgentFlags:
    agent: Annotated[list[str] | None, flag("An agent's name, or module:Class.", "NAME")] = None
    options: Annotated[list[str] | None, flag("An option of the agent.", "NAME=VALUE", "--set")] = (
        None
    )
    model: Annotated[list[str] | None, flag("hf:NAME, openai:NAME or module:Class.", "MODEL")] = (
        None
    )
    captioner: Annotated[
        list[str] | None, flag("The model that describes images. [default: --model]", "MODEL")
    ] = None


@dataclass
class EnvFlags:
    image_size: Annotated[int | None, flag("The side of each view. [default: 512]", "PIXELS")] = (
        None
    )
    max_steps: Annotated[
        int | None, flag("The step limit. [default: set by the room's size]", "N")
    ] = None
    seed: Annotated[int | None, flag("Fixes the agent's random choices. [default: 0]", "N")] = None


@dataclass
class CellFlags:
    """Agent, models, levels and environment."""

    who: AgentFlags
    where: LevelFlags
    env: EnvFlags
    backends: BackendFlags

    def grid(self, base: dict[str, Any]) -> Grid:
        """`base` holds fields of a `Grid`. Flags override them."""
        who = self.who
        fields = base | self.where.settings() | given(**dataclasses.asdict(self.env))
        fields |= given(agents=who.agent, models=who.model, captioners=who.captioner)
        fields["options"] = dict(base.get("options", {})) | json_pairs(who.options, "--set")
        grid = Grid(**fields)
        models = [self.backends.spec(spec) for spec in grid.models]
        captioners = [self.backends.spec(spec, main=False) for spec in grid.captioners]
        self.backends.refuse_unused(models + captioners)
        return grid.model_copy(update={"models": models, "captioners": captioners})

    def config(self, **defaults: Any) -> RunConfig:
        """The one cell named. `defaults` are fields of a `Grid`, for where no flag says."""
        cells = self.grid(defaults).cells()
        if len(cells) > 1:
            raise UserError("this command takes one agent, one model and one set of levels")
        return cells[0]


@dataclass
class WorkFlags:
    workers: Annotated[
        int | None, flag("Episodes at once. [default: --concurrency for API models, else 1]", "N")
    ] = None
    ray: Annotated[str | None, flag("Use Ray: on this machine, or at an address.", "[ADDRESS]")] = (
        None
    )
    gpus: Annotated[
        float | None, flag("GPUs for each Ray worker. [default: 1 if there are any]", "N")
    ] = None
    max_calls: Annotated[int | None, flag("Stop, resumably, at this many model calls.", "N")] = None
    max_tokens: Annotated[
        int | None, flag("Stop, resumably, once this many tokens are used.", "N")
    ] = None

    def resources(self) -> Resources:
        budget = Budget(self.max_calls, self.max_tokens)
        return Resources(workers=self.workers, budget=budget, ray=self.ray, gpus=self.gpus)
