import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.backends import Reply, Token
from agents.backends.thinking import split_thinking


def reply_of(pieces):
    tokens = tuple(Token(text=piece, logprob=-index) for index, piece in enumerate(pieces))
    return Reply(text="".join(pieces), tokens=tokens)


@pytest.mark.parametrize(
    ("raw", "text", "thinking"),
    [
        (" 2536", " 2536", ""),
        ("<think>1111?</think>\n\n2536", "2536", "1111?"),
        ("<think>it is 1111", "", "it is 1111"),
        ("1111?\n</think>\n2536", "2536", "1111?"),
        ("A <THINK>x</THINK>B<thinking>y", "A B", "x\ny"),
        ("<think></think>2536", "2536", ""),
    ],
)
def test_thinking_leaves_the_text(raw, text, thinking):
    reply = split_thinking(Reply(text=raw))
    assert (reply.text, reply.thinking) == (text, thinking)


def test_a_token_across_the_tag_is_cut_and_keeps_its_probability():
    reply = split_thinking(reply_of(["<think>", "no", "</think", ">\n25", "36"]))
    assert [(token.text, token.logprob) for token in reply.tokens] == [("25", -3), ("36", -4)]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["<think>", "</think>", "</th", "ink>", " ", "\n", "a", "", "é "])))
def test_tokens_always_join_to_the_text(pieces):
    reply = split_thinking(reply_of(pieces))
    assert "".join(token.text for token in reply.tokens) == reply.text
