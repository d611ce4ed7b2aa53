"""The benchmark score of one reply, and the strict score that stands beside it."""

from dataclasses import dataclass

from escape_env.answers import read_answer
from escape_env.answers.codes import canonical_code
from escape_env.answers.keyed import read_password
from escape_env.answers.strict import is_strictly_right, keys_named
from escape_env.answers.text import plain
from levels.question import KEYED_TASKS, Question, Solution

ITEMS_FOR_FULL_MARKS = 3


@dataclass(frozen=True)
class Mark:
    """What a reply earned."""

    score: float
    """min(1, items named / 3) for a keyed task (equation 7), otherwise 0 or 1 (equation 8)."""
    strict: int
    """1 if the reply is correct. Echoing the question or naming everything earns 0."""
    parsed: str | None
    """The answer that was read, or None if the reply is unparsed."""


def score_reply(reply: str, question: Question, solution: Solution) -> Mark:
    """Mark a free-form reply against the best of a question's solutions."""
    reading = read_answer(reply, question)
    answers = [answer for answer in (solution.answer, *solution.other_answers) if answer]
    # A user's answer may be any phrase, even "I do not know". Said alone, it always counts.
    if reply.strip(" .\n").casefold() in map(str.casefold, answers):
        return Mark(1.0, 1, reading.value if reading else canonical_code(reply))
    if reading is None:
        return Mark(0.0, 0, None)
    keyed = question.task in KEYED_TASKS
    exact = read_password(reply, question) if keyed else reading
    if exact and any(_same(exact.value, answer, question) for answer in answers):
        return Mark(1.0, 1, reading.value)
    if not keyed:
        return Mark(0.0, 0, reading.value)
    text, solutions = plain(reply).text, (solution.keys, *solution.other_keys)
    named = max(len(keys_named(text, keys)) for keys in solutions)
    strict = any(is_strictly_right(text, question, solution, keys) for keys in solutions)
    return Mark(min(1.0, named / ITEMS_FOR_FULL_MARKS), int(strict), reading.value)


def _same(value: str, answer: str, question: Question) -> bool:
    if question.task == "choice":
        return value == answer
    return canonical_code(value) == canonical_code(answer)
