"""What holds for every reply, and for every generated level."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from escape_env.answers import read_answer
from escape_env.scoring import score_reply
from levels.question import DIGITS, LETTERS, Question
from levels.suite import load_suite, suite_names

QUESTIONS = [
    Question(task="password", text="Code?"),
    Question(task="password", text="Code?", alphabet=DIGITS, length=4),
    Question(task="password", text="Word?", alphabet=LETTERS, length=4),
    Question(task="sequence", text="Order?"),
    Question(task="choice", text="Which?", options=tuple("ABCD")),
    Question(task="true_false", text="Is it?"),
    Question(task="prop_usage", text="Where?"),
    Question(task="password_clue", text="Clues?", alphabet=DIGITS, length=4),
]
PIECES = [
    *("The code is ", "Answer: ", "<ans>", "</ans>", "<think>", "</think>", "not ", " or "),
    *("Wait, no", " and ", " are decoys", " is void"),
    *("2536", "7", "two", "B", "a", "BCDA", "bolt", "true", "no", "scene 3", "PC", "lamp", "gizmo"),
    *(" ", ", ", ". ", "\n", "-", "**", "_", "(", ")", "５", "é", "ß", "→", "\0", "\u200b", "是"),
]  # fmt: skip


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda q: f"{q.task}-{q.alphabet[:1]}")
@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_a_value_reads_as_itself_and_stands_in_the_reply(question, reply):
    if reading := read_answer(reply, question):
        assert all(0 <= start < end <= len(reply) for start, end in reading.spans)
        assert read_answer(reading.value, question).value == reading.value


@pytest.mark.parametrize("junk", [" ", "*", "_", "(", "<think>", "\\", "\n", "not ", "~~"])
def test_a_long_run_of_junk_hides_nothing(junk):
    reply = f"{junk * 10_000}</think>.\nThe code is 2536."
    assert read_answer(reply, QUESTIONS[0]).value == "2536"


@pytest.mark.parametrize("suite", suite_names())
def test_generated_levels_take_their_own_answers_and_no_lazy_ones(suite):
    for level in load_suite(suite, "train", 25):
        everything = ", ".join(f"{view.name} {view.label}" for view in level.views)
        for lock in (lock for lock in level.locks if lock.question):
            question, solution = lock.question, lock.solution
            for reply in filter(None, (solution.model_reply(), solution.answer)):
                mark = score_reply(reply, question, solution)
                assert (mark.score, mark.strict) == (1, 1), (level.id, reply)
            lazy = [question.text, *(shortcut.answer for shortcut in solution.shortcuts)]
            if solution.keys:
                lazy.append(f"{everything}, {solution.model_reply()}")
            for reply in lazy:
                assert not score_reply(reply, question, solution).strict, (level.id, reply)
