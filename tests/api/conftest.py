from contextlib import ExitStack, closing

import pytest

from agents.backends import load_backend
from agents.backends.api import connection
from tests.api.server import ScriptedServer


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_CUSTOM_HEADERS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(connection, "FIRST_WAIT", 0.001)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(stack):
    return lambda **script: stack.enter_context(ScriptedServer(**script))


@pytest.fixture
def load(stack):
    return lambda model, **fields: stack.enter_context(closing(load_backend(model, **fields)))


@pytest.fixture
def connect(load):
    """A back end that has probed its server, which has forgotten the probe's requests."""

    def connect(server, **fields):
        backend = load("openai:fake", **{"base_url": server.url} | fields)
        assert backend.info.server == server.url
        server.requests.clear()
        server.peak = 0
        return backend

    return connect
