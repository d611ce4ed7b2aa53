"""What agents read out of a reply or an `info`."""

import string

from agents.backends.base import (
    Reply,
)
from escape_env.env import Info
from escape_env.observe import lock_question
from levels.errors import UserError
from levels.question import Question


def usable_text(reply: Reply) -> str:
    """A refusal is no answer, whatever it says, and a cut-off reply's last word may be partial."""
    if reply.finish == "length":
        return reply.text.rstrip(string.ascii_letters + string.digits)
    return "" if reply.finish == "refusal" else reply.text


def sole_question(info: Info) -> Question:
    question = lock_question(info["locks"][0])
    if question is None:
        raise UserError("this level's lock asks no question")
    return question


def can_look(info: Info) -> bool:
    """Whether a view is left, and a step to answer in after seeing it."""
    return bool(info["unseen"]) and info["steps_left"] > 1
