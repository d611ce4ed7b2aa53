"""Patterns that find a fact's own words in a reply."""

import re
from functools import lru_cache

from escape_env.answers.words import ORDINALS

_SIDES = {"left": 1, "middle": 2, "right": 3}
_WHOLE = r"in total|in all|overall|altogether|total|all three \w+"


@lru_cache(maxsize=4096)
def phrase(words: str) -> str:
    """A pattern for these words, singular or plural."""
    parts = re.findall(r"[^\W_]+", words)
    stems = [re.sub(r"(?<=\w{3})s$|(?<=x)es$", "", part) for part in parts]
    joined = r"\W{0,3}".join(re.escape(s) + ("(?:e?s)?" if len(s) > 2 else "") for s in stems)
    joined = joined.replace("grey", "gr[ae]y").replace("colour", "colou?r")
    return rf"(?<!\w)(?<!\w-){joined}(?!-?\w)" if parts else "(?!)"


def names_of(subject: str) -> str:
    """A pattern for a subject and its other names."""
    names, (first, _, rest) = [phrase(subject)], subject.partition(" ")
    if first in _SIDES and rest in ("box", "tower"):
        nth, noun = _SIDES[first], "(?:box|tower)"
        side = "(?:middle|cent(?:er|re))" if first == "middle" else f"{first}(?:most)?"
        names.append(rf"\b(?:(?:{side}|{ORDINALS[nth - 1]}) (?:{noun}|one)|{noun} {nth})\b")
    elif rest.isdigit() and 1 <= int(rest) <= len(ORDINALS):
        names.append(phrase(f"{ORDINALS[int(rest) - 1]} {first}"))
    elif spot := re.fullmatch(r"row ([1-3]), column ([1-3])", subject):
        row, column = ("top", "middle", "bottom")[int(spot[1]) - 1], tuple(_SIDES)[int(spot[2]) - 1]
        names.append(rf"\b(?:r{spot[1]}c{spot[2]}|{row}[ -]{column} (?:panel|cell|figure))\b")
    elif subject == "picture":
        names = [rf"\b(?:{_WHOLE}|in the picture)\b"]
    return "|".join(names)
