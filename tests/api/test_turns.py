import pytest

from agents.backends import (
    ContextOverflow,
    Decoding,
    Reply,
    ToolCall,
    Turn,
    Unsupported,
    load_backend,
)
from agents.backends.turns import images_after_tools
from tests.api.fakes import Counting, picture

LOOK = ToolCall(name="inspect", arguments='{"scene": "scene2"}', id="a")


def test_a_back_end_with_only_generate_gets_the_conversation_written_out():
    class Recording(Counting):
        def generate(self, context, prompts, decoding):
            self.seen = [*context, *prompts]
            return super().generate(context, prompts, decoding)

    model, image = Recording(), picture()
    turns = [Turn.system("Escape."), Turn.user("Go", image), Turn.assistant("look"), Turn.user("?")]
    assert len(model.converse(turns, (), Decoding(samples=2))) == 2
    written = "".join("<image>" if part is image else part for part in model.seen)
    assert written == (
        "System: Escape.\n\nUser: Go<image>\n\nAssistant: look\n\nUser: ?\n\nAssistant:"
    )
    assert not model.takes_tools
    with pytest.raises(Unsupported, match="cannot call tools"):
        model.converse(turns, [{"type": "function"}], Decoding())


def test_conversations_are_cached_and_their_images_limited(tmp_path):
    model = load_backend("tests.api.fakes:Counting", cache=tmp_path, max_images=1)

    def say(*turns):
        return model.converse(turns, (), Decoding())[0].text

    assert say(Turn.user("a", picture(1))) == say(Turn.user("a", picture(1, "other name")))
    different = [Turn.user("a", picture(1)), Turn.user("a", picture(2)), Turn.user("a")]
    assert len({say(turn) for turn in [*different, Turn.system("a")]}) == 4
    with pytest.raises(ContextOverflow):
        say(Turn.user(picture()), Turn.tool(LOOK, picture()))


def test_a_plain_reply_is_dumped_as_in_the_first_format():
    assert list(Reply(text="a").model_dump()) == [
        *("text", "tokens", "finish", "thinking", "prompt_tokens", "completion_tokens")
    ]
    full = Reply(text="", tool_calls=(LOOK,), cached_tokens=2, reasoning_tokens=1, cost=0.0)
    assert Reply.model_validate_json(full.model_dump_json()) == full


@pytest.mark.parametrize("arguments", ['{"scene": ', "[1]", "scene2", "[" * 100_000], ids=len)
def test_malformed_arguments_stay_text(arguments):
    call = ToolCall(name="inspect", arguments=arguments)
    with pytest.raises(ValueError, match="the arguments are not"):
        call.parsed()
    assert LOOK.parsed() == {"scene": "scene2"}
    assert ToolCall(name="abstain", arguments="").parsed() == {}


def test_images_of_tool_turns_follow_them_in_one_user_turn():
    one, two, asked = picture(1), picture(2), Turn("assistant", (), (LOOK, LOOK))
    results = [Turn.tool(LOOK, "x", one), Turn.tool(LOOK, two, "y")]
    plain = [Turn.tool(LOOK, "x"), Turn.tool(LOOK, "y")]
    assert images_after_tools([asked, *results]) == [asked, *plain, Turn.user(one, two)]
    assert images_after_tools([*results, asked]) == [*plain, Turn.user(one, two), asked]
    assert images_after_tools([*results, Turn.user("z")]) == [*plain, Turn.user(one, two, "z")]
