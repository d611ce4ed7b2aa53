"""Reading the answer out of a free-form reply, without the ground truth and without guessing."""

from escape_env.answers.exact import read_exact
from escape_env.answers.keyed import read_keyed
from escape_env.answers.text import Reading
from levels.question import KEYED_TASKS, Question

__all__: list[str] = []


def read_answer(reply: str, question: Question) -> Reading | None:
    """The answer that a reply stands by, or None if it gives none or several."""
    read = read_keyed if question.task in KEYED_TASKS else read_exact
    return read(reply, question)
