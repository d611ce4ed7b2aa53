"""Providers word the same failure differently, and some put it inside a 200."""

import json

import pytest

from agents.backends import ContextOverflow, FatalModelError, ModelError, ModelSpec
from agents.backends.api.endpoint import Endpoint
from agents.backends.api.faults import Filtered, Outage, Rejected, classify
from tests.api.fakes import ask, picture
from tests.api.server import Fault, error

ENDPOINT = Endpoint.of(ModelSpec(name="openai:x", base_url="http://127.0.0.1/v1"))


def meaning(fault):
    return classify(fault.status, json.dumps(fault.body), fault.headers, ENDPOINT)


def choice(content="The code is 25", finish="stop", **more):
    return Fault(
        200, {"choices": [{"message": {"content": content}, "finish_reason": finish, **more}]}
    )


MEANINGS = {
    Filtered: [
        error(400, "Input data may contain inappropriate content.", code="data_inspection_failed"),
        error(400, "Content Exists Risk"),
        error(400, "The request was rejected because it was considered high risk"),
        error(400, "Invalid prompt: your prompt was flagged as violating our usage policy."),
        error(400, "系统检测到输入或生成内容可能包含不安全或敏感内容", code="1301"),
        error(403, "The model requires moderation. Your input was flagged for violence"),
        error(400, "Filtered by the content management policy. Modify your prompt and retry."),
        Fault(200, {"promptFeedback": {"blockReason": "SAFETY"}}),
    ],
    Outage: [
        error(500, "The filter is down", code="content_filter_error"),
        error(400, "The content filter is temporarily unavailable"),
        error(500, "Context size has been exceeded."),
        error(400, "CUDA out of memory while computing logprobs"),
        error(400, "Model unloaded."),
        error(413, "Request too large on tokens per minute (TPM)", code="rate_limit_exceeded"),
        error(403, "Rate limit exceeded"),
        error(404, "The model is currently loading"),
        error(529, "This context window is not supported right now"),
        error(200, "Too many tokens, please wait", code="429"),
        error(429, "Please try again in 20s", code="insufficient_quota"),
    ],
    ContextOverflow: [
        error(400, "This model's maximum prompt length is 131072 but the request has 140000"),
        error(400, "Range of input length should be [1, 30720]"),
        error(400, "The input token count (9000) exceeds the maximum number of tokens (8192)"),
        error(400, "Your request exceeded model token limit: 8192"),
        error(400, "The decoder prompt (length 9000) is longer than the maximum model length"),
        error(422, "`inputs` tokens + `max_new_tokens` must be <= 4096"),
        error(400, "Please reduce the length of the messages or completion."),
        error(400, "Provider returned error", metadata={"raw": "prompt is too long"}),
        error(200, "Too long", code="context_length_exceeded"),
    ],
    FatalModelError: [
        error(400, "Access denied", code="Arrearage"),
        error(400, "Incorrect API key provided"),
        error(400, "x/y is not a valid model ID"),
        Fault(200, {"base_resp": {"status_code": 1008, "status_msg": "insufficient balance"}}),
    ],
    Rejected: [error(404, "No endpoints found that support image input")],
}


@pytest.mark.parametrize("kind", MEANINGS)
def test_each_wording_has_its_meaning(kind):
    assert [fault for fault in MEANINGS[kind] if type(meaning(fault).error) is not kind] == []


def test_a_wait_is_read_from_the_body():
    for body, seconds in [
        ([{"error": {"message": "Retry in 12.5s.", "details": [{"retryDelay": "12s"}]}}], 12.5),
        ({"error": {"details": [{"retryDelay": "7.25s"}]}}, 7.25),
        ({"error": "Please try again in 1m2.5s."}, 62.5),
        ({"error": "Please try again in 250ms."}, 0.25),
        ({"error": "Please retry after 20 seconds."}, 20),
        ({"retry_after": 3}, 3),
        ({"error": "Please try again in a while."}, None),
    ]:
        assert meaning(Fault(429, body)).wait == seconds


def test_a_reply_that_broke_off_is_an_error_and_is_not_cached(serve, connect, tmp_path):
    server = serve()
    backend = connect(server, retries=0, cache=tmp_path)
    reasons = ("insufficient_system_resource", "network_error", "ERROR", "cancelled", "new", None)
    for fault in [
        *(choice(finish=reason) for reason in reasons),
        choice(error={"code": 502, "message": "Provider disconnected"}),
        choice(native_finish_reason="network_error"),
        Fault(200, choice().body | {"error": "Upstream closed"}),
        Fault(200, choice("").body | {"usage": {"prompt_tokens": 0, "completion_tokens": 0}}),
        Fault(200, {"choices": [{"message": {}}]}),
        Fault(200, {"choices": [{"finish_reason": "stop"}]}),
        Fault(200, "[" * 100_000),
    ]:
        server.faults.append(fault)
        with pytest.raises(ModelError):
            ask(backend)
    assert ask(backend).text == "The code is 2536."


def test_other_providers_finish_reasons_keep_their_meaning(serve, connect):
    server = serve()
    backend = connect(server, options={"normal_finish": "over"})
    for finish, reasons in {
        "stop": ("eos", "end_turn", "STOP", "stop_sequence", "over"),
        "length": ("MAX_TOKENS", "model_length", "model_context_window_exceeded"),
        "refusal": ("sensitive", "SAFETY", "RECITATION", "content_filter: OTHER"),
    }.items():
        server.faults += [choice(finish=reason) for reason in reasons]
        assert {ask(backend).finish for _ in reasons} == {finish}
    assert "normal_finish" not in server.requests[0].body


@pytest.mark.parametrize("status", [200, 500])
def test_blanks_do_not_stretch_the_time_out(serve, connect, tmp_path, status):
    server = serve()
    connect(server, cache=tmp_path)
    server.faults.append(Fault(status, choice().body, drip=300))
    with pytest.raises(ModelError, match=r"no reply within 0\.2 s"):
        ask(connect(server, cache=tmp_path, timeout=0.2, retries=0))


def test_a_proxy_that_fails_in_passing_does_not_stop_the_run(serve, connect):
    server = serve()
    backend = connect(server, retries=1)
    for fault in (Fault(404, "tunnel offline"), Fault(403, "<html>"), error(500, "unknown model")):
        server.faults.append(fault)
        assert ask(backend).text
    server.faults += [Fault(404)] * 2
    with pytest.raises(FatalModelError, match="no such model or path"):
        ask(backend)


@pytest.mark.parametrize(
    "fault", [error(400, "Odd"), error(500, "unsupported"), error(400, "", code="content_filter")]
)
def test_one_error_anywhere_in_the_probe_changes_no_finding(serve, load, fault):
    server = serve()
    right = load("openai:fake", base_url=server.url).info
    for place in range(1, server.count + 1):
        left = iter([None] * (place - 1) + [fault])
        server.gate = lambda _, left=left: next(left, None)
        assert load("openai:fake", base_url=server.url, retries=0).info == right


def test_one_omission_in_the_probe_changes_no_finding(serve, connect):
    once = iter([choice("4")])
    server = serve(gate=lambda request: next(once, None) if "logprobs" in request.body else None)
    assert connect(server).info.logprobs


def test_a_spell_of_rejections_in_the_probe_is_an_outage(serve, load):
    server = serve()
    server.gate = lambda _: error(400, "Odd") if server.count > 1 else None
    with pytest.raises(ModelError, match="took before"):
        ask(load("openai:fake", base_url=server.url))


def test_a_chosen_thinking_limit_reaches_a_model_that_the_probe_saw_no_thought_in(
    serve, connect, tmp_path, caplog
):
    server = serve()
    runs = [connect(server, cache=tmp_path, **f) for f in ({}, {}, {"thinking_tokens": 500})]
    server.thinks = 300
    assert [ask(backend).text for backend in runs] == ["", "", "The code is 2536."]
    assert [request.body["max_completion_tokens"] for request in server.requests] == [64, 564]
    assert caplog.text.count("ran out of tokens") == 2  # The second came from the cache.


def cutting(limit, each=900):
    def gate(request):
        size = len(request.text) // 4 + each * len(request.images)
        usage = {"prompt_tokens": size if size <= limit else limit // 2}
        return Fault(200, choice().body | {"usage": usage})

    return gate


def test_a_prompt_that_the_server_cut_is_marked_also_in_a_cached_run(
    serve, connect, tmp_path, caplog
):
    server = serve(gate=cutting(4096))
    views = [picture(shade) for shade in range(6)]
    for _ in range(2):
        backend = connect(server, cache=tmp_path)
        replies = [ask(backend, context=views[:count]) for count in (1, 4, 2, 6)]
        assert [reply.prompt_cut for reply in replies] == [False, False, False, True]
        assert ask(backend, "word " * 9000).prompt_cut
    assert caplog.text.count("seems to cut long prompts") == 2


def test_one_count_for_every_request_is_no_sign_of_a_cut(serve, connect):
    server = serve(gate=lambda _: Fault(200, choice().body | {"usage": {"prompt_tokens": 1000}}))
    backend = connect(server)
    assert not any(ask(backend, context=[picture()] * count).prompt_cut for count in (1, 6))
