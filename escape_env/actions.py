"""The action language: from a line of text to a verb and its objects."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple


class Action(NamedTuple):
    verb: str
    thing: str = ""
    """The scene, item, reply or coordinates."""
    target: str = ""
    """The lock, or the second item."""


USAGE = {
    "inspect": "inspect SCENE",
    "zoom": "zoom LEFT TOP RIGHT BOTTOM",
    "click": "click X Y",
    "answer": "answer TEXT",
    "enter": "enter CODE at LOCK",
    "take": "take ITEM",
    "press": "press BUTTON",
    "use": "use ITEM on LOCK",
    "combine": "combine ITEM with ITEM",
    "hint": "hint",
    "abstain": "abstain",
}
POINTING = ("zoom", "click")
LOOKING = ("inspect", *POINTING)
# Begins what stands for an action that could not be read. The rest of it says why.
UNREADABLE = "(unreadable)"
_JOINED_BY = {"enter": "at", "use": "on", "combine": "with|and"}
# Bounds the work that a long reply can cause.
_JOINTS_IN_A_NAME = 8
_VERB = re.compile(r"\s*([a-z]+)(?:[:\s]|[.!]?\Z)", re.IGNORECASE | re.ASCII)


class Refused(Exception):
    """An action that cannot be carried out. The message is for the player."""


def parse_action(text: object, pointing: bool = True) -> Action:
    """Split an action into its parts, or raise `Refused`."""
    if not isinstance(text, str):
        raise Refused(f"An action is text, not {type(text).__name__}.")
    if text.startswith(UNREADABLE):
        raise Refused(text.removeprefix(UNREADABLE).strip()[:500])
    match = _VERB.match(text)
    verb = match[1].lower() if match else ""
    if not match or verb not in USAGE or (verb in POINTING and not pointing):
        raise Refused(f"{quote(text)} is not an action.")
    rest = text[match.end() :].strip()
    if verb in _JOINED_BY:
        # The last joining word counts, since a free-form code may hold one too.
        if joints := list(re.finditer(rf"\s(?:{_JOINED_BY[verb]})\s", f" {rest}", re.IGNORECASE)):
            start, end = joints[-1].span()
            return Action(verb, rest[:start].strip(), rest[end - 1 :].strip())
    elif verb in ("hint", "abstain") or rest:
        return Action(verb, rest)
    elif verb == "answer" and match.end() > match.end(1):
        # "answer " + reply, where the model said nothing: an unparsed answer, not a slip.
        return Action(verb)
    raise Refused(f"Write it as: {USAGE[verb]}.")


def other_readings(action: Action) -> Iterator[Action]:
    """Split at an earlier joining word, since a name may hold one, as "rod with hook" does."""
    words = _JOINED_BY.get(action.verb)
    joints = re.finditer(rf"\s(?:{words})\s", action.thing, re.IGNORECASE) if words else ()
    for joint in deque(joints, _JOINTS_IN_A_NAME):
        thing, start = action.thing[: joint.start()], action.thing[joint.end() :]
        for word in _JOINED_BY[action.verb].split("|"):
            yield Action(action.verb, thing.strip(), f"{start} {word} {action.target}")


def spell(action: Action) -> str:
    """The text that `parse_action` reads as this action."""
    verb, thing, target = action
    if verb not in _JOINED_BY or not target.strip():
        return f"{verb} {thing}" if thing else verb
    start = f"{verb} {thing} {USAGE[verb].split()[2]}"
    if parse_action(f"{start} {target}").target == target.strip():
        return f"{start} {target}"
    # "salt and pepper" would be split at its "and". Names match whatever their punctuation.
    return f"{start} {'-'.join(target.split())}"


def fold(name: str) -> str:
    """A name without case, article, spaces or punctuation: "the Scene 3." gives "scene3"."""
    plain = unicodedata.normalize("NFKC", name).casefold().strip().removeprefix("the ")
    return "".join(char for char in plain if char.isalnum())


def quote(text: str) -> str:
    """Echo a player's words briefly, with control characters made visible."""
    return repr(text[:40] + "..." if len(text) > 40 else text)
