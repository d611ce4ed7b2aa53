import pytest

from agents.backends import Reply
from agents.backends.thinking import split_thinking
from escape_env.answers import read_answer
from levels.question import Question

CODE = Question(task="password", text="What is the code?")
MARKS = [
    ("<think>", "</think>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("◁think▷", "◁/think▷"),
    ("[THINK]", "[/THINK]"),
    ("<|channel>thought\n", "<channel|>"),
    ("<unused94>thought\n", "<unused95>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
]
MUSING = "Final answer: 6352."


@pytest.mark.parametrize(("opening", "closing"), MARKS)
def test_the_scorer_and_the_back_ends_agree_on_what_is_thinking(opening, closing):
    for raw, said in [
        (f"{opening}{MUSING}{closing}2536", "2536"),
        (f"{MUSING}{closing}2536", "2536"),
        (f"{opening}{MUSING}{closing}2536{closing}", "2536"),
        (f"{opening}{MUSING}", ""),
    ]:
        reply, reading = split_thinking(Reply(text=raw)), read_answer(raw, CODE)
        assert (reply.text, reply.thinking) == (said, MUSING)
        assert (raw[slice(*reading.spans[0])] if reading else "") == said


@pytest.mark.parametrize(
    "text", ["analysis shows 2536", "Analysis: 2536", "finally 2536", "I think [2536]", "FINAL2536"]
)
def test_plain_words_are_no_marks(text):
    assert split_thinking(Reply(text=text)) == Reply(text=text)
