"""Where requests go and with which credentials, and how those are kept out of every message."""

import base64
import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from agents.backends.base import FatalModelError
from agents.backends.spec import ModelSpec, check_url, public_url

_OPENAI_URL = "https://api.openai.com/v1"
_HIDDEN = "[hidden]"
# Shorter keys are placeholders such as "EMPTY", which a model may well say.
_SHORTEST_KEY = 8


@dataclass(frozen=True)
class Endpoint:
    url: str
    query: dict[str, str]
    key_variable: str | None
    authorization: str | None = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def of(cls, spec: ModelSpec) -> "Endpoint":
        try:
            url = spec.base_url or check_url(os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL)
        except ValueError as error:
            raise FatalModelError(f"OPENAI_BASE_URL: {error}") from None
        parts = urlsplit(url)
        variable = spec.api_key_env
        # OPENAI_API_KEY goes to OpenAI, or to the OPENAI_BASE_URL that the user paired with it.
        if variable is None and (spec.base_url is None or _is_openai(url)):
            variable = "OPENAI_API_KEY"
        key = os.environ.get(variable, "").strip() if variable else ""
        if not re.fullmatch(r"[!-~]*", key):
            raise FatalModelError(f"{variable} holds characters that a key cannot have")
        authorization, secrets = (f"Bearer {key}" if key else None), [key]
        if parts.username or parts.password:
            if spec.api_key_env:
                raise FatalModelError("give credentials in the URL or in api_key_env, not both")
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            basic = base64.b64encode(f"{user}:{password}".encode()).decode()
            variable, authorization = None, f"Basic {basic}"
            secrets = [basic, password or user, parts.password or ""]
        if authorization is None and not (spec.api_key_env or _is_openai(url)):
            variable = None
        return cls(
            url=public_url(url).removesuffix("/chat/completions"),
            query=dict(parse_qsl(parts.query)),
            key_variable=variable,
            authorization=authorization,
            secrets=tuple(filter(None, secrets)),
        )

    def headers(self) -> dict[str, str]:
        """Asked for only when a request is due, so a run from the cache needs no key."""
        if self.authorization is None and self.key_variable:
            raise FatalModelError(
                f"{self.key_variable} is not set; put the key for {self.url} in it"
                " (a local server needs only --base-url)"
            )
        # The client insists on a key, even for a server that takes none.
        return {"Authorization": self.authorization or "Bearer none"}

    @property
    def is_openai(self) -> bool:
        return _is_openai(self.url)

    def redact_reply(self, text: str) -> str:
        for secret in self.secrets:
            if len(secret) >= _SHORTEST_KEY:
                text = text.replace(secret, _HIDDEN)
        return text

    def redact_error(self, text: str) -> str:
        """One short printable line, without keys, even partly starred ones."""
        text = self.redact_reply(text)[:2000]
        for secret in self.secrets:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _HIDDEN, text)
        words = (_HIDDEN if "****" in word else word for word in text.split())
        return "".join(filter(str.isprintable, " ".join(words)))[:400]


def _is_openai(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com")
