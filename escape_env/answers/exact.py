"""Reading tasks that have one exact answer."""

import re

from escape_env.answers.choices import OPTION_LINE, find_options, find_truth
from escape_env.answers.codes import find_codes
from escape_env.answers.cues import choose
from escape_env.answers.text import Reading, blank, plain
from levels.question import Question

_FINDERS = {"choice": find_options, "true_false": find_truth}
_PLACEHOLDER = re.compile(
    r"[<\[](?:your |the )?(?:\w{1,10} ){0,2}(?:code|letter|option|digits|order|here)[>\]]"
    r"|\b(?:true or false|yes or no)(?=[?:])",
    re.I,
)


def read_exact(reply: str, question: Question) -> Reading | None:
    if reply in question.options:
        return Reading(reply, ((0, len(reply)),))
    clean = plain(reply)
    text = blank(without_echo(clean.text, question), _PLACEHOLDER)
    chosen = choose(text, _FINDERS.get(question.task, find_codes)(text, question))
    return Reading(chosen.value, clean.original([(chosen.start, chosen.end)])) if chosen else None


def without_echo(text: str, question: Question) -> str:
    """Hide the question, and whole sentences of it, where the reply repeats them."""
    asked = plain(question.text).text
    sentences = re.split(r"(?<=[.?!])\s+|\n", OPTION_LINE.sub("\n", asked))
    for echo in (asked, *sentences):
        if len(words := echo.split()) >= 4:
            text = blank(text, re.compile(r"\s{1,4}".join(map(re.escape, words)), re.I))
    return text
