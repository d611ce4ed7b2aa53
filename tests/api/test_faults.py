import logging
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from agents.backends import (
    ContextOverflow,
    Decoding,
    FatalModelError,
    ModelError,
    ModelSpec,
)
from agents.backends.api.endpoint import Endpoint
from agents.backends.api.faults import retry_after
from tests.api.fakes import ask
from tests.api.server import Fault, error

KEY = "sk-test-0123456789abcdef"
OUTAGES = [
    error(429, "Rate limit reached", code="rate_limit_exceeded"),
    Fault(408),
    Fault(409),
    Fault(500),
    Fault(502, "<html>Your browser is not supported</html>"),
    error(200, "Upstream failed"),
    Fault(200, "plain text"),
    Fault(200, {"choices": []}),
    Fault(200, {"choices": [{"message": {"content": "25"}, "finish_reason": "error"}]}),
]
OVERFLOWS = [
    error(400, "Too long", code="context_length_exceeded"),
    error(400, "This model's maximum context length is 4096 tokens."),
    error(400, "At most 1 image(s) may be provided in one request."),
    error(500, "the request exceeds the available context size"),
    error(400, "prompt is too long: 210000 tokens > 200000 maximum"),
    Fault(400, {"detail": "The prompt has 9000 tokens, but the model takes at most 8192"}),
    Fault(413),
]


def test_outages_are_retried_up_to_the_cap_and_are_never_a_reply(serve, connect):
    server = serve()
    backend = connect(server, retries=2)
    for fault in OUTAGES:
        server.faults += [fault] * 2
        assert ask(backend).text == "The code is 2536."
        server.faults += [fault] * 3
        with pytest.raises(ModelError, match="attempts: 3"):
            ask(backend)
    assert len(server.requests) == 6 * len(OUTAGES)


def test_a_silent_server_times_out(serve, connect, tmp_path):
    server = serve()
    connect(server, cache=tmp_path)  # So that the probe need not beat the short time-out.
    server.latency = 30
    with pytest.raises(ModelError, match=r"no reply within 0.05 s \(attempts: 2"):
        ask(connect(server, cache=tmp_path, timeout=0.05, retries=1))


def test_a_dropped_connection_is_an_outage(serve, connect):
    server = serve()
    backend = connect(server, retries=0)
    server.faults.append(Fault(200, "{", {"Content-Length": "99", "Connection": "close"}))
    with pytest.raises(ModelError, match="cannot reach"):
        ask(backend)


def test_retry_after_is_read_in_all_its_forms():
    assert retry_after({"retry-after": "2"}) == 2
    assert retry_after({"retry-after": "2", "retry-after-ms": "250"}) == 0.25
    assert 50 < retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) <= 60
    assert retry_after({"retry-after": "soon"}) is retry_after({}) is None


def test_the_server_decides_when_and_whether_to_retry(serve, connect):
    server = serve()
    backend = connect(server)
    server.faults.append(Fault(429, headers={"Retry-After": "0.2"}))
    started = time.monotonic()
    ask(backend)
    assert time.monotonic() - started >= 0.2
    for headers in ({"Retry-After": "3600"}, {"x-should-retry": "false"}):
        server.faults.append(Fault(429, headers=headers))
        with pytest.raises(ModelError):
            ask(backend)
    assert len(server.requests) == 4


def test_overflows_are_told_apart_and_not_retried(serve, connect):
    server = serve()
    backend = connect(server)
    for fault in OVERFLOWS:
        server.faults.append(fault)
        with pytest.raises(ContextOverflow):
            ask(backend)
    assert len(server.requests) == len(OVERFLOWS)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Fault(401), "API key"),
        (Fault(400, [{"error": {"message": "API key not valid."}}]), "API key"),
        (error(200, "No access", code=401), "API key"),
        (error(429, "Pay up", type="insufficient_quota"), "quota"),
        (error(429, "Pay up", code="project_spend_limit_exceeded"), "quota"),
        (error(429, "Pay up", code="billing_not_active"), "quota"),
        (error(400, "Your credit balance is too low"), "quota"),
        (Fault(404, {"error": "model 'fake' not found"}), "no such model"),
    ],
)
def test_after_a_fatal_error_nothing_more_is_sent(serve, connect, fault, cause):
    server = serve()
    backend = connect(server, concurrency=1)
    server.faults.append(fault)
    for _ in range(2):
        with pytest.raises(FatalModelError, match=cause):
            backend.generate([], ["a", "b", "c"], Decoding())
    assert len(server.requests) == 1


@pytest.mark.parametrize("stuck", [Fault(500, delay=99), Fault(429, headers={"Retry-After": "99"})])
def test_a_fatal_error_frees_threads_that_are_waiting(serve, connect, stuck):
    arrived = threading.Event()
    server = serve(answer=lambda r: (arrived.set() or stuck) if r.text == "slow" else Fault(401))
    backend = connect(server)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ask, backend, "slow")
        assert arrived.wait(20)
        with pytest.raises(FatalModelError):
            ask(backend)
        assert isinstance(waiting.exception(20), FatalModelError)


@pytest.mark.parametrize("in_url", [False, True])
def test_an_echoed_key_reaches_no_log_error_or_cache(
    serve, connect, monkeypatch, caplog, tmp_path, in_url
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("MY_KEY", KEY + "\n")
    server = serve(answer=lambda request: f"You sent {KEY} as {request.headers['authorization']}")
    url = server.url.replace("//", f"//me:{KEY}@")
    fields = {"base_url": url} if in_url else {"api_key_env": "MY_KEY"}
    backend = connect(server, cache=tmp_path, **fields)
    server.faults.append(Fault(500, f"bad {KEY}"))
    seen = [repr(ask(backend)), backend.info.model_dump_json()]
    scheme, secret = server.requests[0].headers["authorization"].split()
    assert (scheme, secret == KEY) == (("Basic", False) if in_url else ("Bearer", True))
    server.faults.append(error(401, f"Wrong key {KEY}, or sk-test-01******cdef\x1b[2J"))
    with pytest.raises(FatalModelError) as caught:
        ask(backend, "again")
    seen += [*traceback.format_exception(caught.value), caplog.text]
    seen += [file.read_text("latin-1") for file in tmp_path.rglob("*") if file.is_file()]
    assert "retrying" in caplog.text
    assert not [text for text in seen if "sk-test" in text or secret in text]
    assert str(caught.value).isprintable()


def test_openai_credentials_go_to_another_server_only_when_asked(serve, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-mine")
    server = serve()
    ask(connect(server))
    assert not {f"Bearer {KEY}", "org-mine"} & {*server.requests[0].headers.values()}
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    for fields in ({"api_key_env": "OPENAI_API_KEY"}, {"base_url": None}):
        ask(connect(server, **fields))
        assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_the_default_server_needs_a_key():
    endpoint = Endpoint.of(ModelSpec(name="openai:x"))  # Plain data: it opens no connection.
    assert endpoint.is_openai
    with pytest.raises(FatalModelError, match="OPENAI_API_KEY is not set"):
        endpoint.headers()
