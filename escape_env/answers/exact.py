"""Reading tasks that have one exact answer."""

import re

from escape_env.answers.choices import OPTION_LINE, find_options, find_truth
from escape_env.answers.codes import find_codes
from escape_env.answers.cues import choose
from escape_env.answers.text import Reading, blank, plain
from escape_env.answers.verdicts import choose_option
from levels.question import Question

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

    def stressed(place: int) -> bool:
        return reply.endswith(("*", "_", "`", "{", "<b>", "<strong>"), 0, clean.offsets[place])

    if question.task == "choice":
        chosen = choose_option(text, find_options(text, question), question)
    elif question.task == "true_false":
        chosen = choose(text, find_truth(text))
    else:
        chosen = choose(text, find_codes(text, question, stressed))
    return Reading(chosen.value, clean.original([(chosen.start, chosen.end)])) if chosen else None


def without_echo(text: str, question: Question) -> str:
    """Hide the question, and whole sentences of it, where the reply repeats them."""
    asked = plain(question.text).text
    sentences = re.split(r"(?<=[.?!])\s+|\n", OPTION_LINE.sub("\n", asked))
    for echo in (asked, *sentences):
        if len(words := echo.split()) >= 4:
            text = blank(text, re.compile(r"\s{1,4}".join(map(re.escape, words)), re.I))
    return text
