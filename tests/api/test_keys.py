import base64
import json
from urllib.parse import quote

import pytest

from agents.backends import ModelError, ModelInfo, ModelSpec
from agents.backends.keys import Keys, hide_keys
from levels.errors import UserError
from tests.api.fakes import Counting, ask
from tests.api.server import Fault

KEY = "madeup/Zq9x7TESTKEY0123456789abcdef"
PLACES = [
    {"api_key": KEY},
    {"apiKey": KEY},
    {"extra_body": {"provider": {"credentials": {"value": KEY}}}},
    {"extra_headers": {"Authorization": f"Bearer {KEY}"}},
    {"extra_headers": {"X-Whatever": KEY}},
    {"extra_query": {"key": KEY}},
    {"fallbacks": [{"access_token": KEY}]},
    {"api_base": f"https://me:{quote(KEY, safe='')}@example.org/v1"},
    {"api_base": f"https://example.org/v1?api_key={KEY}"},
    {"note": "sk-proj-TESTKEY0123456789abcdef"},
]


class Careless(Counting):
    def __init__(self, api_key):
        self._info, self.api_key = ModelInfo(name="x", settings={"api_key": api_key}), api_key

    def generate(self, *_):
        raise OSError(f"refused {self.api_key}")


@pytest.mark.parametrize("options", PLACES)
def test_a_key_among_the_options_is_neither_stored_nor_echoed(options):
    spec = ModelSpec(name="openai:x", options=options)
    info = ModelInfo(name="x", settings={"options": options})
    echoed = Keys.among(options).hide_in_error(json.dumps(options))
    assert "TESTKEY" not in f"{spec!r} {spec.model_dump_json()} {spec.identity()} {info} {echoed}"
    assert ModelSpec.model_validate_json(spec.model_dump_json()).identity() == spec.identity()
    assert spec.options == options


def test_plain_settings_stay_and_a_changed_header_shows():
    plain = {"eos_token": "</s>", "prompt_cache_key": "a", "max_tokens": 5, "use_auth": True}
    plain |= {"adapter": "/data/hf_checkpoints_2026_run1", "url": "http://127.0.0.1/v1?a=1"}
    assert hide_keys(plain) == plain
    one, two = (hide_keys({"extra_headers": {"beta": v, "api-key": v}}) for v in "ab")
    assert one["extra_headers"]["beta"] != two["extra_headers"]["beta"]
    assert one["extra_headers"]["api-key"] == two["extra_headers"]["api-key"]


def test_a_key_is_found_however_it_is_echoed():
    for echo in [
        KEY.replace("/", "\\/"),
        KEY.replace("/", "&#x2F;"),
        quote(KEY, safe=""),
        KEY[:-6] + "...",
        "..." + KEY[9:],
        base64.b64encode(f"Bearer {KEY}".encode()).decode(),
    ]:
        assert Keys([KEY]).hide_in_error(f"bad: {echo} (sorry)") == "bad: [hidden] (sorry)"
        assert Keys([KEY]).hide_in_reply(f"It is {echo}\n") == "It is [hidden]\n"


def test_a_key_in_the_path_is_used_and_not_shown(serve, load, monkeypatch):
    server, key = serve(), "TESTKEY0123456789"
    monkeypatch.setenv("MY_KEY", key)
    spec = ModelSpec(name="openai:x", base_url=f"{server.url}/{key}", api_key_env="MY_KEY")
    assert key not in load(spec).info.model_dump_json() + spec.model_dump_json()
    assert key in server.requests[0].path


def test_your_own_back_end_gets_its_key_and_cannot_log_it(load):
    backend = load("tests.api.test_keys:Careless", options={"api_key": KEY})
    with pytest.raises(ModelError, match=r"^OSError: refused \[hidden\]$"):
        ask(backend)
    assert backend.info.settings == {"api_key": "[hidden]"}


def test_extra_body_and_headers_are_merged(serve, connect):
    server = serve()
    options = {"top_k": 1, "extra_body": {"top_k": 20}, "extra_headers": {"x-title": "rooms"}}
    ask(connect(server, options=options))
    (request,) = server.requests
    assert (request.body["top_k"], request.headers["x-title"]) == (20, "rooms")
    assert not {"extra_body", "extra_headers"} & request.body.keys()
    ask(connect(server, options={"extra_body": {"google": {}}}))
    assert server.requests[0].body["extra_body"] == {"google": {}}
    for bad in [{"extra_body": {"n": 2}}, {"extra_body": "x"}, {"extra_headers": {"a": "b\nc"}}]:
        with pytest.raises(UserError, match=r"extra_|the agent sets it"):
            connect(server, options=bad)


def test_the_key_goes_in_the_header_that_the_server_reads(serve, connect, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server, bearer = serve(), f"Bearer {KEY}"
    for fields, expected in [
        ({}, (bearer, None)),
        ({"base_url": f"{server.url}?api-version=2026-01-01"}, (bearer, KEY)),
        ({"api_key_header": "api-key"}, (None, KEY)),
        ({"options": {"extra_headers": {"authorization": "Token t"}}}, ("Token t", None)),
    ]:
        ask(connect(server, api_key_env="MY_KEY", **fields))
        headers = server.requests[0].headers
        assert (headers.get("authorization"), headers.get("api-key")) == expected


def test_a_redirect_to_another_server_takes_no_key_along(serve, connect, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server, other = serve(), serve()
    backend = connect(server, api_key_env="MY_KEY", api_key_header="api-key")
    server.faults.append(Fault(307, headers={"Location": f"{other.url}/chat/completions"}))
    assert ask(backend).text
    assert KEY not in str(other.requests[0].headers)
