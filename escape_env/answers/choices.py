"""Finding the options of a choice question, and true or false."""

import re
from collections.abc import Iterator

from escape_env.answers import cues
from escape_env.answers.cues import Candidate
from escape_env.answers.text import GLUED, plain
from escape_env.answers.words import ORDINALS
from levels.question import LETTERS, Question

OPTION_LINE = re.compile(r"(?:^|(?<=\s))\(?([A-Z])[.):] ((?:(?! \(?[A-Z][.):] )[^\n]){1,200})")
# After these words "A" is an option. Before any other word it may be the article.
_NOT_A_NOUN = re.compile(
    r" (?:is|was|has|and|or|nor|because|since|as|fits|matches|shows|completes|continues|would|does"
    r"|seems|looks|should|must|with|but|follows|contains|adds|keeps|appears|comes|corresponds"
    r"|(?:best|better) (?:fit|match|continue|complete)e?s|(?:more|most) \w{3,12}ly \w{3,12}s)\b"
)
_LETTER = rf"[^\W{GLUED}]"
_CALLED_OPTION = re.compile(r"(?:option|choice|letter) ?\Z|[(\[]\Z", re.I)
# The article has a capital only at the start of a sentence.
_MID_SENTENCE = re.compile(r"(?:[a-z]{2}|\b(?:Figure|Point|Box|Image|Picture|Panel|So),?) \Z")
_NOT_AN_OPTION = re.compile(r"(?:scene|step|view|row|column) ?\Z", re.I)
_TRUTH = re.compile(
    r"\b(?:(?P<negated>(?:not|cannot|\w{2,6}n't|never) (?:(?:entirely|quite|be|actually) )?)?"
    r"(?P<word>true|false|untrue|correct|incorrect|accurate|inaccurate)|(?P<reply>yes|no))\b",
    re.I,
)
_CLAUSE = re.compile(r" (?:there|it|the|they|that|this|because)\b", re.I)
_ABOUT_STATEMENT = re.compile(
    r"(?:\A\s*|\b(?:statement|sentence|claim|it|that|this)(?: is|'s)? |[:>] ?)\Z", re.I
)


def find_options(text: str, question: Question) -> Iterator[Candidate]:
    labels = question.options or tuple(LETTERS[:8])
    names = {_key(label): label for label in labels}
    described = OPTION_LINE.findall(plain(question.text).text)
    for label, words in described:
        if label in labels and [other for _, other in described].count(words) == 1:
            names.setdefault(_key(words), label)
    for ordinal, label in zip(ORDINALS, labels, strict=False):
        names.setdefault(f"{ordinal} option", label)
    names.pop("", None)
    if not names:
        return
    spellings = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = rf"(?:(?<=option)|(?<!{_LETTER})(?<!\w['.-]))(?:{spellings})(?!{_LETTER}|['.-]\w)"
    for found in re.finditer(pattern, text, re.I):
        lead = cues.before(text, found.start())
        if found[0].lower() in names and not _NOT_AN_OPTION.search(lead):
            # Where an option's text is "(c)", the reply's "(C)" is still the label.
            bare = found[0].strip("()[]")
            label = bare if bare in labels else names[found[0].lower()]
            called = _CALLED_OPTION.search(lead) or (bare == "A" and _MID_SENTENCE.search(lead))
            weak = _may_be_prose(found, label) and not called
            yield Candidate(label, *found.span(), weak=weak)


def _key(name: str) -> str:
    return plain(name).text.lower().strip(" .,;")


def _may_be_prose(found: re.Match[str], label: str) -> bool:
    word, text = found[0], found.string
    if word.isdigit():
        return not label.isdigit()
    if len(word) > 1:
        return False
    if word in "AI" and re.match(r" [a-z0-9]", text[found.end() : found.end() + 2]):
        return word == "I" or not _NOT_A_NOUN.match(text, found.end())
    return word.islower() and word != label


def find_truth(text: str) -> Iterator[Candidate]:
    for found in _TRUTH.finditer(text):
        word = (found["word"] or found["reply"]).lower()
        holds = (word in ("true", "correct", "accurate", "yes")) != bool(found["negated"])
        if word.endswith(("correct", "accurate")):
            about = _ABOUT_STATEMENT.search(cues.before(text, found.start()))
            if not about or not cues.ends_clause(text, found.end()):
                continue
        # "No square is blue" counts squares, and "No there is one" answers.
        counts = word == "no" and not _CLAUSE.match(text, found.end())
        yield Candidate("true" if holds else "false", *found.span(), weak=counts)
    if number := re.fullmatch(r"\s*+(?:answer: ?|<ans>)?([01])(?:\.|</ans>)?\s*+", text, re.I):
        yield Candidate("true" if number[1] == "1" else "false", *number.span(1))
