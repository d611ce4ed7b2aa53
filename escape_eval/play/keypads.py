"""The keys that a person is offered for a code."""

import re
from typing import Any

from escape_env.answers.codes import canonical_code
from levels.question import LETTERS, Question, Solution

_RANGE = re.compile(r"\b([A-Z]) ?(?:to|through|-|\u2013) ?([A-Z])\b")
_LONE_LETTER = re.compile(r"\b[A-Z]\b")
_SEPARATORS = re.compile(r"[\s,.;>\u2192_-]")


def keypad(question: Question, solution: Solution) -> dict[str, Any]:
    """Its keys, and the places of its display. A level file's own are often only a guess."""
    keys, code = question.alphabet, canonical_code(solution.answer)
    if keys == LETTERS:
        keys = next((some for some in _letters(question) if set(code) <= set(some)), LETTERS)
    # Scoring passes over signs, so these keys give nothing away. But people want to press them.
    written = _SEPARATORS.sub("", solution.answer)
    signs = {sign for sign in written if not sign.isalnum()}
    if not (keys and signs):
        return {"keys": keys, "places": question.length}
    keys += "".join(sorted({*signs, *"*#"} - set(keys)))
    return {"keys": keys, "places": question.length and len(written)}


def _letters(question: Question) -> list[str]:
    """Those that the question names, and those of an order of its length."""
    named = [
        LETTERS[LETTERS.index(first) : LETTERS.index(last) + 1]
        for first, last in _RANGE.findall(question.text)
    ]
    if len(lone := set(_LONE_LETTER.findall(question.text))) > 2:
        named.append("".join(sorted(lone)))
    if question.task == "sequence" and question.length:
        named.append(LETTERS[: question.length])
    return named
