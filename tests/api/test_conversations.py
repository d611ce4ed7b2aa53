import itertools
import json

import pytest

from agents.backends import Budget, Decoding, Turn, Unsupported
from agents.backends.api.messages import Messages
from agents.backends.api.usage import read_usage
from tests.api.fakes import ask, picture
from tests.api.server import Fault, error

TOOLS = [{"type": "function", "function": {"name": "inspect", "parameters": {"type": "object"}}}]
OPENING = [Turn.system("Escape."), Turn.user("You see:", picture())]


def play(backend, steps):
    turns = list(OPENING)
    for step in range(steps):
        (reply,) = backend.converse(turns, TOOLS, Decoding())
        turns.append(Turn.assistant(reply))
        turns += [Turn.tool(call, "Done.", picture(step + 1)) for call in reply.tool_calls]
    return turns


def test_calls_and_results_go_back_in_the_portable_form(serve, connect, tmp_path):
    server = serve(calls=lambda _: [("inspect", '{"scene": "scene2"}'), ("in spect", '{"scene')])
    turns = play(connect(server, cache=tmp_path), 3)
    calls = [call for turn in turns for call in turn.tool_calls]
    assert [call.arguments for call in calls[:2]] == ['{"scene": "scene2"}', '{"scene']
    assert len({call.id for call in calls}) == 6  # The server gave them all one id.
    body = server.requests[-1].body
    assert body["tools"] == TOOLS
    assert [m["role"] for m in body["messages"]] == [
        *("system", "user", *["assistant", "tool", "tool", "user"] * 2)
    ]
    asked, first, second, shown = body["messages"][2:6]
    assert [c["id"] for c in asked["tool_calls"]] == [m["tool_call_id"] for m in (first, second)]
    assert asked["tool_calls"][1]["function"] == {
        "name": "in_spect",
        "arguments": json.dumps({"malformed": '{"scene'}),
    }
    assert first["content"] == "Done."
    assert [part["type"] for part in shown["content"]] == ["image_url"] * 2
    again = play(connect(server, cache=tmp_path, budget=Budget(max_calls=0)), 3)
    assert [turn.tool_calls for turn in again] == [turn.tool_calls for turn in turns]


@pytest.mark.parametrize("breakpoints", [False, True])
def test_earlier_turns_stay_byte_for_byte(serve, connect, breakpoints):
    turns = play(connect(serve(calls=lambda _: [("inspect", "{}")])), 3)
    messages = Messages(breakpoints=breakpoints)
    bodies = [b"".join(messages.conversation(turns[:end], {"model": "x"})) for end in (2, 4, 6, 8)]
    for earlier, later in itertools.pairwise(bodies):
        assert later.startswith(earlier.removesuffix(b"]}"))
    assert json.dumps(json.loads(bodies[-1])).count("prompt_cache_breakpoint") == 7 * breakpoints


def test_breakpoints_mark_the_shared_context_and_change_no_identity(serve, connect):
    server = serve()
    plain, marked = connect(server), connect(server, cache_breakpoints=True)
    ask(marked, context=["a", picture(), "b", picture(1), "c"])
    marks = [part.get("prompt_cache_breakpoint") for part in server.requests[0].parts]
    assert [mark == {"mode": "explicit"} for mark in marks] == [0, 1, 0, 1, 1, 0]
    assert plain.info == marked.info


def user_after_tool(request):
    roles = [message["role"] for message in request.body["messages"]]
    return error(400, "Unexpected role 'user' after role 'tool'") if "tool" in roles else None


@pytest.mark.parametrize(
    "quirks",
    [
        {"refuses": ("tools",)},
        {"ignores": ("tools",)},
        {"gate": user_after_tool, "calls": lambda _: [("submit", "{}")]},
    ],
)
def test_a_server_without_tools_is_found_out(serve, connect, quirks):
    server = serve(**quirks)
    backend = connect(server)
    assert not backend.takes_tools
    assert backend.converse(OPENING, (), Decoding())[0].text
    with pytest.raises(Unsupported, match="takes_tools=true"):
        backend.converse(OPENING, TOOLS, Decoding())
    assert connect(server, options={"takes_tools": True}).takes_tools


def test_a_refused_system_role_and_logprobs_with_tools_are_worked_around(serve, connect):
    def gate(request):
        system = request.body["messages"][0]["role"] == "system"
        clash = "tools" in request.body and "logprobs" in request.body
        return error(400, "not supported") if system or clash else None

    server = serve(gate=gate)
    assert connect(server).converse(OPENING, TOOLS, Decoding())[0].text
    assert server.requests[-1].text == "Escape.\n\nYou see:"


def test_signatures_of_thinking_go_back_with_the_calls(serve, connect):
    server = serve()
    backend = connect(server)
    assert backend.takes_tools
    call = {"function": {"name": "inspect", "arguments": {"a": 1}}, "extra_content": {"sign": "s"}}
    message = {"content": None, "reasoning_content": "hmm", "tool_calls": [call]}
    server.faults.append(Fault(200, {"choices": [{"message": message, "finish_reason": "stop"}]}))
    assert play(backend, 2)[2].tool_calls[0].parsed() == {"a": 1}
    sent = server.requests[-1].body["messages"][2]
    assert sent["reasoning_content"] == "hmm"
    assert sent["tool_calls"][0]["extra_content"] == {"sign": "s"}


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 30}}, (100, 60, 30)),
        ({"prompt_cache_hit_tokens": 64}, (100, 64, 0)),
        ({"cache_read_input_tokens": 900, "cache_creation_input_tokens": 50}, (1050, 900, 50)),
        ({"prompt_tokens_details": "odd", "cached_tokens": -1}, (100, 0, 0)),
    ],
)
def test_cached_tokens_are_read_under_each_name(usage, expected):
    read = read_usage({"prompt_tokens": 100} | usage)
    assert (read["prompt_tokens"], read["cached_tokens"], read["cache_write_tokens"]) == expected


def test_reasoning_tokens_and_cost_are_read():
    counts = {"prompt_tokens": 100, "completion_tokens": 10}
    hidden = read_usage(counts | {"total_tokens": 150, "cost": 0.25})
    assert (hidden["completion_tokens"], hidden["reasoning_tokens"], hidden["cost"]) == (
        50,
        40,
        0.25,
    )
    told = read_usage(
        counts | {"completion_tokens_details": {"reasoning_tokens": 7}, "cost": "NaN"}
    )
    assert (told["completion_tokens"], told["reasoning_tokens"], told["cost"]) == (10, 7, None)
