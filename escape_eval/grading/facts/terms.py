"""The words that puzzle clues are told in, found in a sentence and put in one spelling."""

import re
from collections.abc import Callable, Iterator, Set
from functools import cache
from typing import NamedTuple

from escape_env.answers.words import NUMBERS, ORDINALS
from levels.props.catalogue import THINGS
from levels.puzzles.marks import COLOURS, SHAPES


class Term(NamedTuple):
    kind: str
    value: str


class TermAt(NamedTuple):
    term: Term
    start: int
    end: int
    soft: bool = False
    """The word may be meant otherwise ("First, ..."), so it can make no claim wrong."""


ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_NTH = r"first|second|third|fourth|[1-9](?:st|nd|rd|th)"
_COUNT = "|".join((r"\d", *NUMBERS[:10]))
_SMALL = "smallest|tiniest|emptiest|lowest|shortest|least[ -](?:full|filled)"
_LARGE = "largest|biggest|fullest|highest|tallest|most[ -](?:full|filled)"
_ROWS = {"top": 1, "upper": 1, "middle": 2, "center": 2, "centre": 2, "mid": 2, "bottom": 3}
_ROWS |= {"lower": 3, "last": 3}
_COLUMNS = {"left": 1, "middle": 2, "center": 2, "centre": 2, "right": 3}
_ROW, _COLUMN = "|".join(_ROWS), "|".join(_COLUMNS)
_OTHER_SHAPES = {"rhombus": "diamond"}
_THING_NAMES = {word.lower(): thing.name for thing in THINGS for word in thing.words}
# Numbers and letters that belong to a figure of speech, and are no clue.
_NOISE = (
    rf"\b(?:{_COUNT})[ -](?:[a-z]+ )?(?:digit|letter|character|number|colou?r|shape|clock|clue|"
    r"scene|image|picture|piece|scrap|row|column|symbol|numeral|bottle|book|tray|key|tile|"
    r"balance|scale|disc|arrow|poster|part|thing|position|change|value|swatche|boxe|trophie)s\b"
    rf"|\b(?:{_COUNT})[ -](?:digit|letter|character)\b(?! \d)|\b\d ?(?:of|/) ?\d(?=\))"
    rf"|\bstep \d+|\b\d ?(?:x|by|-by-|×) ?\d\b|(?-i:\bA ?(?:to|through|-) ?D\b(?! ?-))"
    rf"|\b(?:{_NTH}) to (?:{_NTH}|last)\b|\bat first\b|\bon second thoughts?\b"
    rf"|\b(?:{_NTH}|last) (?:scene|image|picture|clue|card|poster|note|step|look|glance|"
    r"reading|piece|scrap|balance|scale|change|set|time)\b|\b(?:image|picture|clue|card) \d\b"
    r"|\b(?:the|this|that|each|which|no|other) one\b"
)


def number_of(word: str) -> int:
    word = word.lower()
    if word[0].isdigit():
        return int(word[0])
    return ORDINALS.index(word) + 1 if word in ORDINALS else NUMBERS.index(word)


def place(number: int) -> Term:
    return Term("place", str(number))


def cell(row: int, column: int) -> Term:
    return Term("cell", f"{row},{column}")


def _rank(found: re.Match[str]) -> Term:
    nth = found[1] and (2 if found[1].lower() == "next" else number_of(found[1]))
    small = re.fullmatch(_SMALL, found[2], re.I)
    return Term("rank", str((nth or 1) if small else 5 - (nth or 1)))


def _line(word: str, names: dict[str, int]) -> int:
    return names.get(word.lower()) or number_of(word)


Rule = tuple[str, str, Callable[[re.Match[str]], Term | None]]
# The kind, its pattern and its term. Earlier rules win.
_RULES: tuple[Rule, ...] = (
    ("scene", r"\bscene ?(\d{1,2})\b", lambda m: Term("scene", f"scene{m[1]}")),
    ("scene", r"\bscenes \d{1,2}(?:(?:,|,? and|,? or) \d{1,2})*", lambda m: None),
    ("cell", r"\b(?:row ?|r)(\d)\W{0,3}(?:and )?(?:column ?|col\.? ?|c)(\d)\b",
     lambda m: cell(int(m[1]), int(m[2]))),
    ("cell", r"\bcol(?:umn)? (\d)(?:,? (?:of |in |and )?)row (\d)\b",
     lambda m: cell(int(m[2]), int(m[1]))),
    ("cell", rf"\b({_NTH}|{_ROW}) row,? (?:and )?(?:the )?({_NTH}|{_COLUMN}) column",
     lambda m: cell(_line(m[1], _ROWS), _line(m[2], _COLUMNS))),
    ("cell", r"\((\d), ?(\d)\)", lambda m: cell(int(m[1]), int(m[2]))),
    ("cell", rf"\b(?:({_NTH}|{_ROW}) row|row (\d))\b",
     lambda m: Term("row", str(_line(m[1] or m[2], _ROWS)))),
    ("cell", r"\bcol(?:umn)? \d\b|\btop to bottom\b", lambda m: None),
    ("cell", rf"\b({_ROW})[ -]({_COLUMN})\b",
     lambda m: cell(_ROWS[m[1].lower()], _COLUMNS[m[2].lower()])),
    ("cell", r"\bcent(?:er|re)\b", lambda m: cell(2, 2)),
    ("place", r"\b(?:letter|digit) (\d) of the code", lambda m: place(int(m[1]))),
    ("noise", _NOISE, lambda m: None),
    ("rank", rf"\b(?:({_NTH}|next)[ -])?({_SMALL}|{_LARGE})\b", _rank),
    ("place", rf"\b(?:({_NTH}|next)[ -])?(?:lightest|oldest|earliest)\b",
     lambda m: place(2 if (m[1] or "").lower() == "next" else number_of(m[1] or "1"))),
    ("place", rf"\b(?:({_NTH})[ -])?(?:heaviest|newest|latest|youngest)\b",
     lambda m: place(5 - number_of(m[1] or "1"))),
    ("place", rf"\b(?:position|place|slot|spot|tray) #?({_COUNT})\b",
     lambda m: place(number_of(m[1]))),
    ("place", rf"\b({_NTH})\b", lambda m: place(number_of(m[1]))),
    ("place", r"\b(?:starts?|begins?) (?:with|at|on)\b", lambda m: place(1)),
    ("place", r"\blast\b|\bends? (?:with|at|on|in)\b", lambda m: Term("place", "last")),
    ("change", r"(?<![\w+-])([+-]) ?(\d)\b", lambda m: Term("change", m[1] + m[2])),
    ("change", rf"\b(plus|add|up|minus|subtract|down) ({_COUNT})\b",
     lambda m: Term("change", "+-"[m[1].lower()[0] in "msd"] + str(number_of(m[2])))),
    ("number", r"\b\d{2,}\b", lambda m: Term("number", m[0])),
    ("digit", rf"\b({_COUNT})\b", lambda m: Term("digit", str(number_of(m[1])))),
    ("digit", r"\b(?:a single|a lone)\b", lambda m: Term("digit", "1")),
    ("colour", rf"\b({'|'.join(COLOURS)})\b", lambda m: Term("colour", m[1].lower())),
    ("shape", rf"\b({'|'.join((*SHAPES, *_OTHER_SHAPES))})s?\b",
     lambda m: Term("shape", _OTHER_SHAPES.get(m[1].lower(), m[1].lower()))),
    ("thing", rf"\b({'|'.join(sorted(map(re.escape, _THING_NAMES), key=len)[::-1])})(?:e?s)?\b",
     lambda m: Term("thing", _THING_NAMES[m[1].lower()])),
    ("numeral", rf"(?-i:\b(?:{'|'.join(ROMAN)})\b)", lambda m: Term("numeral", m[0])),
    ("letter", r"(?-i:(?<![\w'])[A-Z](?![\w']))", lambda m: Term("letter", m[0])),
    ("letter", r"(?-i:\b[A-Z]{3,8}\b)", lambda m: Term("word", m[0])),
)  # fmt: skip
# Read in any room, because they set the scope of other claims or hide false ones.
_ALWAYS = frozenset(("scene", "noise", "number"))
_PRONOUN = re.compile(
    r"'|(?: (?!is\b|and\b|marked|label|means|equals|stands|gives|for\b|in\b|"
    r"as\b|has\b|comes|goes|then\b|next\b|with\b|at\b|before|after|shows|holds|must|carries|"
    r"bears|weighs|sits|was\b|first|second|third|fourth|last|follow|outweigh|preced)[a-z])"
)


@cache
def _compiled() -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.I) for _, pattern, _ in _RULES]


def mentions(text: str, kinds: Set[str] | None = None) -> list[TermAt]:
    """The terms of these kinds, in order. A longer term hides the words that it is made of."""
    return sorted(_scan(text, kinds), key=lambda mention: mention.start)


def _scan(text: str, kinds: Set[str] | None) -> Iterator[TermAt]:
    left = text
    for (kind, _, make), pattern in zip(_RULES, _compiled(), strict=True):
        if kinds is not None and kind not in kinds and kind not in _ALWAYS:
            continue
        for found in pattern.finditer(left):
            if (term := make(found)) and not _is_prose(text, found):
                yield TermAt(term, *found.span(), _is_soft(text, found))
        left = pattern.sub(lambda found: "\0" * len(found[0]), left)


def _is_prose(text: str, found: re.Match[str]) -> bool:
    """The pronoun "I", or the article "A" at the start of a clause."""
    if found[0] == "A" and re.search(r"\w,? $", text[: found.start()][-3:]):
        return False
    if found[0] == "I" and text[: found.start()].lower().endswith(("numeral ", "an ")):
        return False
    return found[0] in ("A", "I") and bool(_PRONOUN.match(text, found.end()))


def _is_soft(text: str, found: re.Match[str]) -> bool:
    word, after = found[0].lower(), text[found.end() :]
    if word == "one":
        return not re.match(rf" (?:{'|'.join(SHAPES)}|o'clock)", after)
    opens = not text[: found.start()].strip(" -") and not after.startswith((":", " is"))
    return (opens and word in (*ORDINALS, "last")) or word.startswith(("start", "begin"))


def sole_term(words: str) -> Term | None:
    """The term that a fact's subject or value is, if it is nothing else."""
    words = re.sub(r"^(?:digit|trophy|book|bottle) |^box (?=[A-Z]$)| clock$", "", words)
    if words.removeprefix("numeral ") in ROMAN and words.startswith("numeral "):
        return Term("numeral", words.removeprefix("numeral "))
    if re.fullmatch("[A-Z]", words):
        return Term("letter", words)
    found = mentions(words)
    whole = len(found) == 1 and (found[0].start, found[0].end) == (0, len(words))
    return found[0].term if whole else None
