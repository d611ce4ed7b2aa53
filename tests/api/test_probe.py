from concurrent.futures import ThreadPoolExecutor

import pytest

from agents.backends import Decoding, FatalModelError, ModelError, Unsupported
from tests.api.fakes import ask, picture
from tests.api.server import Fault, error

SERVERS = {
    "vllm": ({}, {"logprobs": True, "n": True, "seed": True, "samples_vary": True}),
    "ollama": (
        {"ignores": ("max_completion_tokens", "n")},
        {"token_limit_field": "max_tokens", "token_limit_ignored": False, "n": False},
    ),
    "gemini": ({"refuses": ("logprobs", "seed")}, {"logprobs": False, "seed": False}),
    "anthropic": (
        {"ignores": ("logprobs", "seed"), "refuses": ("n",)},
        {"logprobs": False, "n": False, "samples_vary": True},
    ),
    "transformers": (
        {"ignores": ("logprobs", "n", "temperature")},
        {"logprobs": False, "n": False, "samples_vary": False},
    ),
    "o-series": (
        {"refuses": ("max_tokens", "logprobs", "temperature", "n", "stop"), "thinks": 500},
        {"temperature": False, "thinking_tokens": 4096, "reasoning_off": False},
    ),
    "old": (
        {"refuses": ("max_completion_tokens", "top_logprobs")},
        {"token_limit_field": "max_tokens", "logprobs": True, "top_logprobs": False},
    ),
    "limitless": (
        {"ignores": ("max_completion_tokens", "max_tokens", "usage")},
        {"token_limit_ignored": True, "images": "accepted"},
    ),
}


@pytest.mark.parametrize("kind", SERVERS)
def test_each_kind_of_server_is_found_out_and_then_works(serve, connect, caplog, kind):
    quirks, findings = SERVERS[kind]
    backend = connect(serve(**quirks))
    assert findings.items() <= backend.info.settings.items()
    replies = backend.generate([picture()], ["a", "b"], Decoding(temperature=0.7, samples=3))
    assert [reply.text for reply in replies] == ["The code is 2536."] * 6
    assert {reply.tokens is not None for reply in replies} == {backend.info.logprobs}
    assert caplog.text.count("no log-probabilities") == (not backend.info.logprobs)


def test_reasoning_is_turned_off_for_logprobs_unless_the_user_chose(serve, connect, caplog):
    def gate(request):
        if "logprobs" in request.body and request.body.get("reasoning_effort") != "none":
            return error(403, "You are not allowed to request logprobs from this model")
        return None

    server = serve(gate=gate, thinks=100)
    assert ask(connect(server)).tokens
    assert server.requests[0].body["max_completion_tokens"] == 64
    assert "reasoning_effort=none" in caplog.text
    assert ask(connect(server, options={"reasoning_effort": "high"})).tokens is None
    assert server.requests[0].body["reasoning_effort"] == "high"


@pytest.mark.parametrize(
    "quirks",
    [
        {"ignores": ("images",)},
        {"refuses": ("images",)},
        {"gate": lambda r: error(500, "image input is not supported") if r.images else None},
    ],
)
def test_a_text_only_model_is_never_scored_as_if_it_saw(serve, connect, quirks):
    backend = connect(serve(**quirks))
    assert not backend.info.sees_images
    assert ask(backend).text
    with pytest.raises(Unsupported, match="does not see images"):
        ask(backend, context=[picture()])


def test_the_user_can_vouch_for_a_server_that_does_not_count_images(serve, connect):
    server = serve(ignores=("images",))
    ask(connect(server, options={"sees_images": True}), context=[picture()])
    assert len(server.requests[0].images) == 1
    assert "sees_images" not in server.requests[0].body


def test_constant_token_counts_are_no_evidence_of_dropped_images(serve, connect):
    body = {"choices": [{"message": {"content": "4"}}], "usage": {"prompt_tokens": 10}}
    assert connect(serve(gate=lambda _: Fault(200, body))).info.sees_images


def test_many_threads_probe_once(serve, load):
    alone, shared = serve(), serve(latency=0.01)
    assert load("openai:fake", base_url=alone.url).info.logprobs
    backend = load("openai:fake", base_url=shared.url)
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda _: backend.info.logprobs, range(8)))
    assert shared.count == alone.count


def test_an_outage_in_the_probe_is_not_remembered_as_a_missing_feature(serve, load, tmp_path):
    server = serve(gate=lambda request: Fault(503) if "logprobs" in request.body else None)
    backend = load("openai:fake", base_url=server.url, cache=tmp_path, retries=0)
    with pytest.raises(ModelError):
        ask(backend)
    server.gate = lambda _: None
    assert backend.info.logprobs


def test_a_server_that_rejects_everything_stops_the_run(serve, connect):
    with pytest.raises(FatalModelError, match="colour"):
        connect(serve(refuses=("colour",)), options={"colour": "red"})


def test_a_model_swapped_behind_its_name_is_reported(serve, connect, caplog):
    server = serve()
    backend = connect(server)
    assert backend.info.revision == server.model
    server.model = "another"
    ask(backend)
    assert "no longer served by the model that was probed" in caplog.text
