"""What agents read out of a reply or an `info`."""

import string

from agents.backends.base import Reply
from agents.backends.thinking import cut_tokens
from escape_env.env import MAX_ACTION, Info
from escape_env.observe import lock_question
from levels.errors import UserError
from levels.question import Question

# What is left of an action is for its verb and the lock's name.
MAX_REPLY = MAX_ACTION - 1000
_WORD = string.ascii_letters + string.digits


def shortened(reply: Reply, size: int) -> Reply:
    """At most `size` characters: the start and the end, where answers stand, with no half word."""
    text = reply.text
    if len(text) <= size:
        return reply
    head, tail = text[: size // 2].rstrip(_WORD), text[-(size // 2) :].lstrip(_WORD)
    spans = [(0, len(head)), (len(text) - len(tail), len(text))]
    tokens = reply.tokens and cut_tokens(reply.tokens, spans)
    return reply.model_copy(update={"text": head + tail, "tokens": tokens})


def usable_text(reply: Reply) -> str:
    """A refusal is no answer, whatever it says, and a cut-off reply's last word may be partial."""
    if reply.finish == "length":
        return reply.text.rstrip(_WORD)
    return "" if reply.finish == "refusal" else reply.text


def sole_question(info: Info) -> Question:
    question = lock_question(info["locks"][0])
    if question is None:
        raise UserError("this level's lock asks no question")
    return question


def can_look(info: Info) -> bool:
    """Whether a view is left, and a step to answer in after seeing it."""
    return bool(info["unseen"]) and info["steps_left"] > 1
