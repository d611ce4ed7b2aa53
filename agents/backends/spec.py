"""Which model to use, as plain data that can be logged or sent to another process."""

import os
import re
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from pydantic import (
    ConfigDict,
    Field,
    JsonValue,
    SerializerFunctionWrapHandler,
    field_serializer,
    field_validator,
    model_serializer,
)

from agents.backends.keys import HIDDEN, hide_key_shapes, hide_keys
from agents.backends.price import Price
from levels.frozen import Frozen, optional

HEADER_NAME = re.compile(r"[\w-]{1,64}", re.ASCII)
THINKING_TOKENS = 4096


def check_url(url: str) -> str:
    """Errors do not repeat the URL, which can hold a password."""
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise ValueError("write a URL such as http://localhost:8000/v1")
    # HTTP libraries and proxies log queries.
    if not re.fullmatch(r"(api-version=[\w.-]+)?", parts.query):
        raise ValueError("the only query allowed is api-version; pass a key with api_key_env")
    return url.strip()


def bare_url(url: str) -> str:
    """The URL without its user, password and query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")


class ModelSpec(Frozen):
    """A model and how to reach it. Dumps leave out credentials; pickles keep them."""

    model_config = ConfigDict(hide_input_in_errors=True)

    TRANSPORT: ClassVar[frozenset[str]] = frozenset(
        {"api_key_env", "api_key_header", "concurrency", "timeout", "retries"}
        | {"cache", "cache_breakpoints", "price"}
    )
    """Fields that cannot change a reply. All the others can."""

    name: str
    """`hf:NAME`, `openai:NAME`, a registered `prefix:NAME`, or `module:Class`."""
    base_url: str | None = Field(default=None, repr=False)
    device: str = "auto"
    dtype: str = "auto"
    revision: str | None = None
    """A Hub revision for `hf:`. For others, a label that keeps versions apart in the cache."""
    adapter: str | None = None
    max_images: int | None = Field(default=None, ge=0)
    thinking_tokens: int = Field(default=THINKING_TOKENS, ge=0)
    """Added to the token limit of a model that is seen to reason, and of any if not the default."""
    options: dict[str, JsonValue] = Field(default_factory=dict, repr=False)
    """More request fields for `openai:`, or keyword arguments for any other back end."""

    api_key_env: str | None = None
    """The name of the environment variable that holds the key."""
    api_key_header: str | None = optional(None)
    """The header that carries the key, if not `Authorization`."""
    cache_breakpoints: bool = optional(False)
    """Mark where a provider's prompt cache may match."""
    concurrency: int = Field(default=16, ge=1, le=1024)
    timeout: float = Field(default=120, gt=0, allow_inf_nan=False)
    retries: int = Field(default=4, ge=0, le=20)
    cache: Path | None = None
    price: Price | None = optional(None)

    def identity(self) -> dict[str, JsonValue]:
        """The fields that affect results and are not at their defaults, safe to log and hash."""
        return self.model_dump(mode="json", exclude=set(self.TRANSPORT), exclude_defaults=True)

    def public_url(self, url: str) -> str:
        """The URL with no credential in any part of it."""
        url = hide_key_shapes(bare_url(url))
        root, path = re.split(r"(?<![:/])(?=/)|$", url, maxsplit=1)
        return root + (path.replace(self._key, HIDDEN) if len(self._key) >= 8 else path)

    @property
    def _key(self) -> str:
        return os.environ.get(self.api_key_env or "OPENAI_API_KEY", "").strip()

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        prefix, _, rest = name.partition(":")
        if not prefix or not rest:
            raise ValueError(f"write hf:NAME, openai:NAME or module:Class, not {name!r}")
        return name

    @field_validator("base_url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        return None if url is None else check_url(url)

    @field_validator("api_key_env")
    @classmethod
    def _check_variable(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("give the upper-case name of an environment variable, not the key")
        return name

    @field_validator("api_key_header")
    @classmethod
    def _check_header(cls, name: str | None) -> str | None:
        if name is not None and (not HEADER_NAME.fullmatch(name) or hide_key_shapes(name) != name):
            raise ValueError("give the name of a header, such as api-key, not the key")
        return name

    @field_serializer("base_url")
    def _hide_credentials(self, url: str | None) -> str | None:
        return url and self.public_url(url)

    # Not a serializer of the field, with which `exclude_defaults` keeps empty options.
    @model_serializer(mode="wrap")
    def _hide_keys(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        fields: dict[str, Any] = dump(self)
        if "options" in fields:
            fields["options"] = hide_keys(fields["options"], [self._key])
        return fields
