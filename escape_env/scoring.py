"""The benchmark score of one reply, and the strict score that stands beside it.

The score is equation 8 of the escape-room paper for exact answers, and equation 7 for naming tasks.
The best of a level's solutions counts, and for a password clue the password itself earns 1 on both.
For "What can the USB stick be used on?", with the computer in scene3:

    Use the USB stick on the computer in scene3.      score 1     strict 1
    The computer in scene3.                           score 2/3   strict 1
    The USB fits the computer in scene2 or scene3.    score 1     strict 0

A strictly right reply may rule other scenes and foils out. If it marks a conclusion ("Answer:",
<ans>), what comes before may name anything. One that tours every scene with no such mark fails,
even if its reasoning is right.
"""

from dataclasses import dataclass

from escape_env.answers import read_answer
from escape_env.answers.codes import canonical_code
from escape_env.answers.keyed import read_password
from escape_env.answers.labels import with_scene_names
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
    text, asked = plain(reply).text, plain(question.text).text
    # A label may be meant as a mere word ("on the desk in scene3"), so the better sense counts.
    by_label = question.model_copy(update={"text": with_scene_names(asked, solution)})
    senses = {text: question}
    senses.setdefault(with_scene_names(text, solution), by_label)
    solutions = (solution.keys, *solution.other_keys)
    named = max(len(keys_named(sense, keys)) for sense in senses for keys in solutions)
    strict = any(
        is_strictly_right(*sense, solution, keys) for sense in senses.items() for keys in solutions
    )
    return Mark(min(1.0, named / ITEMS_FOR_FULL_MARKS), int(strict), reading.value)


def _same(value: str, answer: str, question: Question) -> bool:
    if question.task == "choice":
        return value == answer
    return canonical_code(value) == canonical_code(answer)
