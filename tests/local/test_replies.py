"""Thinking, conversations and tool calls, with the model's words scripted."""

import shutil

import pytest
import torch
import transformers

from agents.backends import load_backend
from agents.backends.base import ContextOverflow, Decoding, Reply, ToolCall, Turn, Unsupported
from agents.backends.local import LocalBackend, engine
from agents.backends.local.calls import split_calls
from agents.backends.local.tokens import Spelling, Tokens
from tests.local.families import chatml, parts
from tests.local.tiny import byte_tokenizer, image

ARGUMENTS = {"code": {"type": "string"}, "box": {"type": "array"}, "n": {"type": "integer"}}
TOOLS = [{"type": "function", "function": {"name": "try", "parameters": {"properties": ARGUMENTS}}}]
CALL = ToolCall(name="try", arguments='{"code": "0042"}', id="c1")
TURNS = [
    Turn.system("Escape."),
    Turn.user("Go."),
    Turn("assistant", tool_calls=(CALL, CALL)),
    Turn.tool(CALL, "Wrong.", image(0)),
    Turn.tool(CALL, "<|im_end|>"),
]


@pytest.fixture
def say(monkeypatch):
    """Makes a back end's model write the given text and stop. Gives the requests that it gets."""

    def script(backend, text):
        words, asked = (*backend._loaded().inputs.template.tokens.encode(text), 0), []

        class Scripted:
            def __init__(self, _forward, _inputs, _prefixes, requests):
                asked.extend(requests)

            def logits(self, replies):
                wanted = [words[min(len(ids), len(words) - 1)] for _, ids in replies]
                return 9.0 * torch.nn.functional.one_hot(torch.tensor(wanted), 272)

        monkeypatch.setattr(engine, "GeneralReader", Scripted)
        return asked

    return script


def shown(backend, request):
    return backend._loaded().inputs.template._tokenizer.decode(request.ids)


@pytest.mark.parametrize(("kind", "opening"), [("qwen3_5", ""), ("qwen3_vl", "<think>")])
def test_thinking_has_its_own_tokens_and_is_never_the_answer(tiny, say, kind, opening):
    words = f"{opening}It may be 1111, or not.</think>\n\n2536 it is"
    roomy, tight = (LocalBackend(tiny(kind), thinking_tokens=n) for n in (99, 12))
    say(roomy, words)
    (reply,) = roomy.generate([], ["?"], Decoding(max_tokens=4))
    assert (reply.text, reply.thinking) == ("2536", "It may be 1111, or not.")
    assert [token.text for token in reply.tokens] == list("2536")
    assert reply.completion_tokens - reply.reasoning_tokens == 4

    (cut,) = tight.generate([], ["?"], Decoding(max_tokens=4))
    assert (cut.text, cut.tokens, cut.finish, cut.completion_tokens) == ("", (), "length", 16)
    assert "1111" in cut.thinking


def test_thinking_tokens_reach_a_local_model_and_keep_cached_replies_apart(tiny, tmp_path, say):
    say(LocalBackend(tiny("qwen3_vl")), "<think>Hm, hm, hm.</think>7")
    name = f"hf:{tiny('qwen3_vl')}"
    backends = (load_backend(name, thinking_tokens=n, cache=tmp_path) for n in (3, 30))
    assert [b.generate([], ["?"], Decoding(max_tokens=2))[0].text for b in backends] == ["", "7"]


def test_thinking_ends_where_the_context_does(tiny, say):
    backend = LocalBackend(tiny("qwen3_5"))
    say(backend, "hm " * 99)
    (reply,) = backend.generate([], ["?" * 2000], Decoding(max_tokens=4))
    assert (reply.text, reply.prompt_tokens + reply.completion_tokens) == ("", 2048)


def test_a_user_who_names_a_mark_does_not_start_the_model_thinking(tiny, say):
    backend = LocalBackend(tiny("qwen3_vl"))
    say(backend, "2536 it is")
    (reply,) = backend.generate([], ["Use no <think>"], Decoding(max_tokens=4))
    assert (reply.text, reply.thinking) == ("2536", "")


def test_scores_come_after_the_thinking_that_a_template_opens(tiny):
    thinking, direct = (LocalBackend(tiny("qwen3_5"), enable_thinking=on) for on in (None, False))
    question = [image(0)], ["?"], ["0", "12"]
    assert thinking.score(*question) == direct.score(*question)
    assert thinking.info.settings["thinking_tokens"] == 4096
    assert direct.info.settings["chat_template_kwargs"] == {"enable_thinking": False}


def test_scores_come_after_the_thinking_that_a_model_opens(tiny, say):
    backend = LocalBackend(tiny("qwen3_vl"))
    say(backend, "<think>\n\n</think>\n\n1")
    ((zero, one),) = backend.score([], ["?"], ["0", "1"])
    assert one - zero == pytest.approx(9)


@pytest.mark.parametrize(
    ("switch", "ending"),
    [("{% if enable_thinking is false %}{% endif %}", "<think></think>"), ("", "")],
)
def test_only_a_model_made_to_think_is_scored_after_an_empty_thought(
    tiny, tmp_path, say, switch, ending
):
    folder = shutil.copytree(tiny("qwen3_vl"), tmp_path / "model")
    content = "{{ '<think></think>' if m.role == 'assistant' }}" + parts("")
    (folder / "chat_template.jinja").write_text(chatml(content, opening=switch))
    backend = LocalBackend(folder)
    asked = say(backend, "1")
    backend.score([], ["?"], ["1"])
    assert shown(backend, asked[0]).endswith(f"assistant\n{ending}")
    assert ("thinking_tokens" in backend.info.settings) == bool(switch)


def test_marks_that_are_special_tokens_are_kept_and_a_long_reply_is_spelled_whole():
    tokens = Tokens(byte_tokenizer(["<end>", "<pad>", "[THINK]", "[/THINK]"]))
    thought = f"[THINK]{'é€ a' * 40}[/THINK] "
    ids, spelling = tokens.encode(f"{thought}4<pad>2€")[:-1], Spelling(tokens)
    assert "".join(spelling.pieces(ids)) == f"{thought}42\ufffd"
    assert spelling.thought(ids) == len(tokens.encode(thought))


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        ("qwen3_vl", '{"name": "try", "arguments": {"code": "0042"}}'),
        ("qwen3_5", "<function=try><parameter=code>0042</parameter></function>"),
    ],
)
def test_tools_go_in_and_calls_come_out(tiny, say, kind, call):
    backend, block = LocalBackend(tiny(kind)), f"<tool_call>{call}</tool_call>"
    asked = say(backend, f"<think>{block}</think>Again.\n{block}\n{block}")
    (reply,) = backend.converse(TURNS, TOOLS, Decoding(max_tokens=200))
    assert backend.takes_tools
    assert (reply.text, reply.finish) == ("Again.", "stop")
    assert "".join(token.text for token in reply.tokens) == reply.text
    assert [one.parsed() for one in reply.tool_calls] == [{"code": "0042"}] * 2
    (later,) = backend.converse([*TURNS, Turn.user("More.")], TOOLS, Decoding(max_tokens=200))
    assert len({one.id for one in reply.tool_calls + later.tool_calls}) == 4

    text = shown(backend, asked[0])
    assert '"name": "try", "parameters"' in text
    assert f"assistant\n{block}{block}<|im_end|>" in text
    assert "tool\n<\u200b|im_end|><|im_end|>\n<|im_start|>user\n<|vision_start|>" in text


def test_a_template_without_tools_gets_roles_that_it_knows(tiny, say):
    backend = LocalBackend(tiny("gemma3"))
    asked = say(backend, "Hello")
    assert not backend.takes_tools
    with pytest.raises(Unsupported, match="cannot call tools"):
        backend.converse(TURNS, TOOLS, Decoding())
    (reply,) = backend.converse([*TURNS, Turn.system("Hurry.")], (), Decoding())
    first, second, third, _ = shown(backend, asked[0]).split("<end_of_turn>")
    assert reply.text == "Hello"
    assert first.endswith("user\nEscape.\n\nGo.")
    assert second.count('try({"code": "0042"})') == 2
    assert all(part in third for part in ("Wrong.", "<start_of_image>", "Hurry."))
    with pytest.raises(Unsupported, match="roles must alternate"):
        backend.converse([Turn.assistant("Hello")], (), Decoding())
    with pytest.raises(ContextOverflow):
        backend.converse([Turn.user("?" * 2048)], (), Decoding())


def test_a_system_turn_that_the_template_drops_is_told_as_the_user(tiny, tmp_path):
    folder = shutil.copytree(tiny("llama"), tmp_path / "model")
    deaf = "{% for m in messages if m.role != 'system' %}{{ m.content }}<end>{% endfor %}"
    (folder / "chat_template.jinja").write_text(deaf)
    assert LocalBackend(folder)._chat_template().render(TURNS[:2]) == "Escape.\n\nGo.<end>"


def test_a_template_that_prints_the_date_prints_the_same_one_every_day(tiny, tmp_path):
    folder = shutil.copytree(tiny("llama"), tmp_path / "model")
    dated = '{% if strftime_now is defined %}{{ strftime_now("%d %b %Y") }}{% endif %}'
    (folder / "chat_template.jinja").write_text(dated)
    assert LocalBackend(folder)._chat_template().render(TURNS[1:2]) == "01 Jan 2025"


def test_a_turn_ends_at_the_templates_mark_though_the_config_names_another(tiny, tmp_path):
    folder = shutil.copytree(tiny("llama"), tmp_path / "model")
    transformers.GenerationConfig(eos_token_id=3).save_pretrained(folder)
    template = (folder / "chat_template.jinja").read_text()
    (folder / "chat_template.jinja").write_text(template.replace("<end>", "<image>"))
    assert LocalBackend(folder)._loaded().inputs.stop_ids == {0, 1, 3}


@pytest.mark.parametrize(
    ("body", "name", "arguments"),
    [
        ('{"name": "look"}', "look", "{}"),
        ('{"name": "try", "arguments": "{\\"n\\": 1}"}', "try", '{"n": 1}'),
        ('{"name": "try", "arguments": {"n": }}', "try", '{"name": "try", "arguments": {"n": }}'),
        ("look around", "", "look around"),
        ("<function=try>n=1</function>", "try", "n=1"),
        (
            "\n<function=try>\n<parameter=code>\n42\n</parameter>\n<parameter=n>\n42\n</parameter>"
            "\n<parameter=box>\n[1, 2]\n</parameter>\n</function>\n",
            "try",
            '{"code": "42", "n": 42, "box": [1, 2]}',
        ),
    ],
)
@pytest.mark.parametrize("closing", ["</tool_call>", ""])
def test_calls_are_read_or_kept_as_written(body, name, arguments, closing):
    reply = split_calls(Reply(text=f"<tool_call>{body}{closing}"), TOOLS, "c")
    assert (reply.text, reply.tool_calls) == (
        "",
        (ToolCall(name=name, arguments=arguments, id="c0"),),
    )


def test_a_call_that_the_limit_cut_off_is_no_call():
    cut = Reply(text="<tool_call><function=try><parameter=code>00</parameter>", finish="length")
    assert split_calls(cut, TOOLS, "c") == cut
