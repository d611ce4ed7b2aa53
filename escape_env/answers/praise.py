"""Words that put one option above the rest. Which words do so depends on what was asked."""

import re
from enum import IntEnum

from escape_env.answers.choices import OPTION_LINE
from escape_env.answers.text import plain
from escape_env.answers.words import GRADED, ORDINARY
from levels.question import Question


class Praise(IntEnum):
    NONE = 0
    NAMED = 1
    """Something or other is said to be it."""
    MILD = 2
    """It fits, or matches."""
    COMPARED = 3
    """It has more of what was asked for."""
    UNIQUE = 4
    """It is the best, or the only one."""


_DEGREE = re.compile(rf"\b({'|'.join(GRADED)})(?:er|est)\b|\b(more|most|less|least) (\w{{4,5}})")
_ODD_ONE = re.compile(r"\b(?:not|cannot|least|less|except|odd|differ\w*|incorrect|false)\b|n't")
_GOOD = "likel|proba|plaus|logic|appro|suita|reaso|corre|convi"
_ALIKE = "simil|accur|preci|close|consi|align|fitti|tight|alike|in common"
# Each pair: what holds for any question, and what does not if the odd one out is wanted.
_WORDS = {
    Praise.UNIQUE: (
        rf"\bmost (?:{_GOOD})(?!y (?:on|in|at|a|an|shows?|has)\b)|\bthe (?:only )?one\b(?! (?:in|on"
        r"|at|with|of)\b)|\bthe (?:correct|right) (?:one|answer|choice|option)|\bthe odd one"
        r"|\bthe answer\b|\bstands out\b",
        rf"\bbest\b|\bmost (?:{_ALIKE})|\bthe only \w{{3,10}} (?:that|which|to|with|where)\b"
        r"|\b(?:closest|strongest) (?:\w{3,12} )?(?:match|resembl|fit|corresp)",
    ),
    Praise.COMPARED: (
        rf"\bmore (?:{_GOOD})",
        rf"\bbetter\b|\bmore (?:{_ALIKE})|\bcloser (?:\w{{3,12}} )?(?:match|resembl|fit|in )"
        r"|\b(?:aligns?|match(?:es)?) more\b",
    ),
    Praise.MILD: (
        r"\bcomes? next\b|\bis correct\b",
        r"\b(?:match(?:es)?|corresponds?|corresponding (?:point|one)|fits?|continues|completes"
        r"|satisfies|follows the|aligns with|shares? the same)\b",
    ),
}
_PATTERNS = {
    odd: {how: re.compile(words[0] if odd else "|".join(words)) for how, words in _WORDS.items()}
    for odd in (False, True)
}
_FAULT = re.compile(
    r"\b(?:not|no|never|neither|nor|none|cannot|too|fails?|lacks?|without|unlikely|wrong|incorrect"
    r"|second[ -](?:best|most|closest)|next[ -](?:best|most)|almost|nearly|partly|partial\w*|hardly"
    r"|only (?!one\b|\w+ (?:that|which|to|with|where)\b)|at first|initially|tempting|if|unless"
    r"|could|might|may|equally|also)|n't"
)
# "Most likely wrong" is no praise, and nor is "matches the first panel".
_UNDONE = re.compile(r"\b(?:wrong|incorrect|distract|decoy|rule out|eliminat|if (?!i\b|we\b))")
_THE_RULE = re.compile(
    r"\b(?:pattern|rule|series|sequence|progression|descri|criteri|requir|reference|correct|next)"
    r"|\b(?:fits|matches)\W*\Z"
)
_BELITTLED = re.compile(r"\b(?:less|least|worse|worst)\b")


class Asked:
    """What a question looks for. "A is darker" is a verdict only if the darker one is wanted."""

    def __init__(self, question: Question) -> None:
        text = plain(question.text).text
        sentences = re.findall(r"[^.?!\n]+[.?!]?", OPTION_LINE.sub("\n", text).lower())
        asking = [one for one in sentences if one.endswith("?")] or sentences
        last = asking[-1] if asking else ""
        self._odd = bool(_ODD_ONE.search(last))
        self._topic = _stems(last)
        self._degrees = {_degree(found) for found in _DEGREE.finditer(last)} or {
            _degree(found) for found in _DEGREE.finditer(text.lower())
        }

    def praise(self, words: str) -> Praise:
        """For a clause about one option. Praise that follows a fault or a doubt is none."""
        words = words.lower()
        if _UNDONE.search(words) and not self._odd:
            return Praise.NONE
        if fault := _FAULT.search(words):
            words = words[: fault.start()]
        asked = any(_degree(found) in self._degrees for found in _DEGREE.finditer(words))
        words = _BELITTLED.split(words, maxsplit=1)[0]
        found = [how for how, pattern in _PATTERNS[self._odd].items() if pattern.search(words)]
        if found == [Praise.MILD] and not (_THE_RULE.search(words) or self._topic & _stems(words)):
            found = []
        return max([*found, Praise.COMPARED if asked else Praise.NONE])

    def is_echoed(self, words: str) -> bool:
        """Whether a clause says of an option what the question asks about."""
        words = words.lower()
        if _FAULT.search(words) or _BELITTLED.search(words) or _DEGREE.search(words):
            return False
        return len(self._topic & _stems(words)) >= max(2, len(self._topic) / 2)


def finds_fault(words: str) -> bool:
    return bool(_FAULT.search(words.lower()) or _BELITTLED.search(words.lower()))


def _degree(found: re.Match[str]) -> str:
    """The same for "closer", "closest" and "nearer", and for "more alike" and "most alike"."""
    if found[1]:
        return {"near": "clos", "furth": "farth", "bigg": "larg"}.get(found[1], found[1])
    return f"{found[2][0]} {found[3]}"


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", text) if word not in ORDINARY}
