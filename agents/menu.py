"""The actions open to a player, and which of them a reply names."""

import re
from itertools import combinations

from agents.backends.base import Reply
from escape_env.actions import fold
from escape_env.env import Info


def entry(lock: str) -> str:
    """Stands for entering any code at a lock."""
    return f"enter a code at {lock}"


def possible_actions(info: Info) -> list[str]:
    """Every action that the room would accept now, but for giving up and staying put."""
    held = info["inventory"]
    actions = [f"inspect {view}" for view in info["scenes"] if view != info["view"]]
    actions += [f"take {item}" for item in info["items"]]
    actions += [f"press {button}" for button in info.get("buttons", ())]
    for lock in info["locks"]:
        uses = [f"use {item} on {lock['name']}" for item in held]
        actions += [entry(lock["name"])] if lock["question"] else uses
        actions += [f"hint {lock['name']}"] if lock.get("hints_left") else []
    return actions + [f"combine {first} with {second}" for first, second in combinations(held, 2)]


def named_action(reply: Reply, menu: list[str]) -> str | None:
    """The one action on a reply's last line, or on its first if it was cut off."""
    lines = [line for line in reply.text.splitlines() if fold(line)]
    if not lines or reply.finish == "refusal":
        return None
    line = lines[0 if reply.finish == "length" else -1]
    text = _bare(re.sub(r"\benter\b.{0,80}?\bat\b", "enter a code at", line.casefold()))
    named = []
    # Longest first, so that "take red key head" does not name "take red key" too.
    for action in sorted(menu, key=len, reverse=True):
        text, found = re.subn(re.escape(_bare(action)) + r"(?!\d)", " ", text)
        named += [action] if found else []
    return named[0] if len(named) == 1 else None


def _bare(action: str) -> str:
    return fold(re.sub(r"\bthe\b", " ", action.casefold()))
