"""Flags that say how to load, reach and cache models."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from agents.backends import ModelSpec
from agents.backends.price import EXAMPLE
from escape_eval.flags.declare import flag, given, json_pairs
from levels.cache_folder import cache_folder
from levels.errors import UserError

PriceFlag = Annotated[
    list[str] | None,
    flag(f"For a million tokens: {EXAMPLE}. Add model=NAME to price one of several.", "RATES"),
]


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
        return None if self.no_cache else (self.cache or cache_folder()).expanduser().absolute()


@dataclass
class BackendFlags:
    """How to load and reach models, whichever flag names them."""

    caching: CacheFlags = dataclasses.field(default_factory=CacheFlags)
    base_url: Annotated[str | None, flag("The server of openai: models.", "URL")] = None
    api_key_env: Annotated[
        str | None, flag("The environment variable that holds the key.", "NAME")
    ] = None
    api_key_header: Annotated[
        str | None, flag("The header that carries the key. [default: Authorization]", "NAME")
    ] = None
    cache_breakpoints: Annotated[
        bool, flag("Mark where the provider's prompt cache may match.", None, "--cache-breakpoints")
    ] = False
    concurrency: Annotated[int | None, flag("Requests under way at once. [default: 16]", "N")] = (
        None
    )
    timeout: Annotated[
        float | None, flag("Time allowed for a request. [default: 120]", "SECONDS")
    ] = None
    retries: Annotated[int | None, flag("Further tries of a failed request. [default: 4]", "N")] = (
        None
    )
    thinking_tokens: Annotated[int | None, flag("Extra tokens for a model that reasons.", "N")] = (
        None
    )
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
        fields: dict[str, Any] = {"name": model} if isinstance(model, str) else dict(model)
        prefix = fields["name"].partition(":")[0]
        fields |= given(max_images=self.max_images)
        if main:
            options = json_pairs(self.model_option, "--model-option")
            fields["options"] = dict(fields.get("options", {})) | options
            fields |= given(revision=self.revision)
        if prefix == "openai" or (prefix == "hf" and main):
            fields |= given(thinking_tokens=self.thinking_tokens)
        for name in _OWN_FLAGS.get(prefix, ()):
            if main or name != "adapter":
                fields |= given(**{name: self._value(name)})
        if self.caching.cache or self.caching.no_cache or not fields.get("cache"):
            fields["cache"] = self.caching.folder()
        return ModelSpec(**fields)

    def refuse_unused(self, specs: list[ModelSpec]) -> None:
        named = {f"{spec.name.partition(':')[0]}: models" for spec in specs}
        users = {name: f"{prefix}: models" for prefix in _OWN_FLAGS for name in _OWN_FLAGS[prefix]}
        if "hf: models" not in named and "openai: models" not in named:
            users["thinking_tokens"] = "hf: and openai: models"
        if not specs:
            users |= dict.fromkeys(("revision", "max_images", "model_option"), "models")
        for name, user in users.items():
            if user not in named and given(value=self._value(name)):
                raise UserError(f"--{name.replace('_', '-')} is for {user}, and none is named")

    def _value(self, name: str) -> Any:
        """A switch that is off was not given."""
        value = getattr(self, name)
        return None if value is False else value


_OWN_FLAGS = {
    "openai": (
        *("base_url", "api_key_env", "api_key_header", "cache_breakpoints"),
        *("concurrency", "timeout", "retries"),
    ),
    "hf": ("device", "dtype", "adapter"),
}
