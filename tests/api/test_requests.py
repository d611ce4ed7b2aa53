import base64
import io
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from agents.backends import Budget, BudgetSpent, Decoding, ImagePart, Unsupported
from agents.backends.api.messages import Messages
from tests.api.fakes import ask, picture
from tests.api.server import Fault, error


def response(content, steps=None, finish="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish}
    return Fault(200, {"choices": [choice | {"logprobs": {"content": steps}}]})


def step(token, logprob=-0.5, second=-2.0, **more):
    top = [{"token": token, "logprob": logprob}, {"token": "?", "logprob": second}]
    return {"token": token, "logprob": logprob, "top_logprobs": top, **more}


def test_the_context_goes_first_with_exact_pixels(serve, connect):
    pixels = np.random.default_rng(0).integers(0, 256, (20, 30, 3), dtype=np.uint8)
    server = serve()
    ask(connect(server, options={"detail": "low"}), 'é "?"', ["Look:", ImagePart(pixels), ""])
    (request,) = server.requests
    assert [part.get("text") for part in request.parts] == ["Look:", None, 'é "?"']
    (image,) = request.images
    png = base64.b64decode(image["url"].removeprefix("data:image/png;base64,"))
    assert np.array_equal(Image.open(io.BytesIO(png)), pixels)
    assert image["detail"] == "low"
    assert not {"n", "stop", "detail"} & request.body.keys()


def test_an_image_is_encoded_once_in_a_bounded_cache(monkeypatch):
    messages, encoded = Messages(max_bytes=250), []
    monkeypatch.setattr(messages, "_encode", lambda image: encoded.append(image) or b"x" * 100)
    for shade in (0, 1, 0, 1, 2, 1, 0):
        messages.body([picture(shade)], "?", {"model": "x"})
    assert [image.pixels.max() for image in encoded] == [0, 1, 2, 0]


@pytest.mark.parametrize(("ignores", "requests"), [((), 4), (("n",), 20)])
def test_samples_come_back_in_order_with_distinct_steady_seeds(serve, connect, ignores, requests):
    server = serve(answer=lambda request: request.text, ignores=ignores)
    backend, seeds = connect(server), []
    for seed in (0, 0, 1):
        server.requests.clear()
        replies = backend.generate([], ["a", "b"], Decoding(temperature=1, samples=10, seed=seed))
        assert "".join(reply.text for reply in replies) == "a" * 10 + "b" * 10
        seeds.append({request.body["seed"] for request in server.requests})
    assert len(seeds[0]) == requests
    assert seeds[0] == seeds[1] != seeds[2]


def test_all_callers_share_one_limit(serve, connect):
    server = serve()
    backend = connect(server, concurrency=4)
    server.latency = 0.2
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: backend.generate([], ["a", "b", "c"], Decoding()), range(2)))
    assert server.peak == 4


def test_the_server_never_sees_more_calls_than_the_budget(serve, connect):
    server, budget = serve(), Budget(max_calls=12)
    backend = connect(server, budget=budget)
    before = budget.usage.tokens
    with pytest.raises(BudgetSpent):
        while True:
            ask(backend, "two words")
    assert server.count == budget.usage.calls == 12
    assert budget.usage.tokens - before == len(server.requests) * (2 + 4)


def test_token_level_work_is_refused_with_the_reason(serve, load):
    server = serve()
    backend = load("openai:fake", base_url=server.url)
    for decoding in ({"margin_threshold": 0.1}, {"paths": 2}):
        with pytest.raises(Unsupported, match="chooses each token"):
            ask(backend, **decoding)
    with pytest.raises(Unsupported, match="only for text that the model wrote"):
        backend.score([], ["a"], ["0"])
    assert server.count == 0


@pytest.fixture
def reply_to(serve, connect):
    server = serve()
    backend = connect(server)
    return lambda fault: server.faults.append(fault) or ask(backend)


def test_odd_replies_keep_their_meaning(reply_to):
    for sent, expected in [
        (response(None), ("", "stop", "")),
        (response(None, refusal="No."), ("No.", "refusal", "")),
        (response(None, finish="content_filter"), ("", "refusal", "")),
        (error(400, "Filtered", code="content_filter"), ("", "refusal", "")),
        (error(400, "max_tokens or model output limit was reached"), ("", "length", "")),
        (response(None, finish="tool_calls"), ("", "stop", "")),
        (response("The code is 25", finish="length"), ("The code is 25", "length", "")),
        (response("<think>1111", finish="length"), ("", "length", "1111")),
        (response("25", reasoning_content="1111?"), ("25", "stop", "1111?")),
        (response([{"type": "text", "text": "25"}]), ("25", "stop", "")),
        (response("25\ud83d"), ("25?", "stop", "")),
    ]:
        reply = reply_to(sent)
        assert (reply.text, reply.finish, reply.thinking, reply.tokens) == (*expected, None)


def test_probabilities_and_margins_are_measured_or_absent(reply_to, caplog):
    first, second = reply_to(response("25", [step("2"), step("5", second=-9999.0)])).tokens
    assert first.margin == pytest.approx(math.exp(-0.5) - math.exp(-2))
    assert (second.logprob, second.margin) == (-0.5, None)
    for steps in ([step("2"), step("5", -9999.0)], [step("2")], [{"odd": 1}], None):
        reply = reply_to(response("25", steps))
        assert (reply.text, reply.tokens) == ("25", None)
    assert caplog.text.count("left the log-probabilities out") == 1


def test_only_the_tokens_of_the_answer_are_kept(reply_to):
    thinking = [step("<think>"), step("d", -9999.0), step("</think>")]
    for content in ("d", "<think>d</think> d"):
        reply = reply_to(response(content, [*thinking, step(" d", -0.25), step("<|im_end|>")]))
        assert [(token.text, token.logprob) for token in reply.tokens] == [("d", -0.25)]


def test_a_character_split_across_tokens_keeps_both_probabilities(reply_to):
    steps = [step("\\xc3", -1, bytes=[0xC3]), step("\\xa9", -2, bytes=[0xA9])]
    tokens = reply_to(response("é", steps)).tokens
    assert [(token.text, token.logprob) for token in tokens] == [("", -1), ("é", -2)]
