"""Where requests go, and with which credentials.

$OPENAI_API_KEY goes only to OpenAI or to $OPENAI_BASE_URL, and a URL with `user:password@` gets
basic authentication. For Azure (its host names, or a URL with `api-version` or
`/openai/deployments/`) the key goes in `api-key` too, but an Entra token only as a bearer. A
redirect to another server takes no key and no extra header along.
"""

import base64
import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic import JsonValue

from agents.backends.base import FatalModelError
from agents.backends.keys import Keys
from agents.backends.spec import HEADER_NAME, ModelSpec, bare_url, check_url

_OPENAI_URL = "https://api.openai.com/v1"
_AZURE_HOSTS = (".azure.com", ".azure.us", ".azure.cn", ".azure-api.net")


@dataclass(frozen=True)
class Endpoint:
    url: str
    """As it is shown and stored."""
    target: str = field(repr=False)
    """As it is used: some gateways have a key in the path."""
    query: dict[str, str]
    key_variable: str | None
    credentials: dict[str, str] = field(repr=False)
    extra_headers: dict[str, str] = field(repr=False)
    keys: Keys = field(repr=False)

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
        credentials, secrets = _key_headers(key, url, spec.api_key_header), [key]
        if parts.username or parts.password:
            if spec.api_key_env:
                raise FatalModelError("give credentials in the URL or in api_key_env, not both")
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            basic = base64.b64encode(f"{user}:{password}".encode()).decode()
            variable, credentials = None, {"Authorization": f"Basic {basic}"}
            secrets = [basic, password or user, parts.password or ""]
            secrets += [user] * (len(user) >= 16)  # Some take a key as the user's name.
        if not credentials and not (spec.api_key_env or _is_openai(url)):
            variable = None
        target = bare_url(url).removesuffix("/chat/completions")
        # The client adds these by itself.
        lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        ambient: JsonValue = {line.partition(":")[0]: line.partition(":")[2] for line in lines}
        return cls(
            url=spec.public_url(target),
            target=target,
            query=dict(parse_qsl(parts.query)),
            key_variable=variable,
            credentials=credentials,
            extra_headers=_extra_headers(spec.options.get("extra_headers")),
            keys=Keys.among({"options": spec.options, "headers": ambient, "url": target}, *secrets),
        )

    def headers(self) -> dict[str, str]:
        """Asked for only when a request is due, so a run from the cache needs no key."""
        headers = {
            name.title(): value for name, value in (self.credentials | self.extra_headers).items()
        }
        if not self.credentials and self.key_variable and "Authorization" not in headers:
            raise FatalModelError(
                f"{self.key_variable} is not set; put the key for {self.url} in it"
                " (a local server needs only --base-url)"
            )
        return headers

    @property
    def is_openai(self) -> bool:
        return _is_openai(self.url)


def _key_headers(key: str, url: str, header: str | None) -> dict[str, str]:
    if not key:
        return {}
    if header and header.lower() != "authorization":
        return {header: key}
    parts = urlsplit(url)
    azure = (parts.hostname or "").endswith(_AZURE_HOSTS) or "api-version" in parts.query
    azure = azure or "/openai/deployments/" in parts.path
    # An Entra token is a JWT, and is only ever a bearer. Gateways in front of Azure read either.
    both = azure and not header and not key.startswith("eyJ")
    return {"Authorization": f"Bearer {key}"} | ({"api-key": key} if both else {})


def _extra_headers(given: JsonValue) -> dict[str, str]:
    if given is None:
        return {}
    if not isinstance(given, dict):
        raise FatalModelError('extra_headers must be a JSON object, such as {"X-Title": "rooms"}')
    headers = {name: str(value).strip() for name, value in given.items() if value is not None}
    for name, value in headers.items():
        if not (HEADER_NAME.fullmatch(name) and re.fullmatch(r"[ -~]*", value)):
            raise FatalModelError("extra_headers has a name or a value that a header cannot have")
    return headers


def _is_openai(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com")
