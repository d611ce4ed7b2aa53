"""Reading the answer out of a free-form reply, without the ground truth and without guessing.

- Markup, separators and number words are ignored: "**2-5-3-6**" and "two five three six" are 2536.
- Tags outrank "answer:", which outranks "the code is", which outranks a mention. Of equally firm
  statements, the last stands.
- What is denied, taken back or void does not count, nor do thinking and the repeated question.
- Scene numbers and counts are not codes, and the article is not option A.
- Where no option is called the answer, the last conclusion stands, and failing that the one with
  the highest praise. A comparison counts only if it is what was asked.
- A hedge ("2536 or 6325") or a refusal is no answer.
- An item is named by any synonym, as whole words. A scene is named by its number, or by a label
  that no other has.
"""

from escape_env.answers.exact import read_exact
from escape_env.answers.keyed import read_keyed
from escape_env.answers.text import Reading
from levels.question import KEYED_TASKS, Question

__all__: list[str] = []


def read_answer(reply: str, question: Question) -> Reading | None:
    """The answer that a reply stands by, or None if it gives none or several."""
    read = read_keyed if question.task in KEYED_TASKS else read_exact
    return read(reply, question)
