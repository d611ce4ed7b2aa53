"""Finding passwords and sequences."""

import re
from collections.abc import Iterator

from escape_env.answers import cues
from escape_env.answers.cues import Candidate, Rank
from escape_env.answers.text import blank, plain
from escape_env.answers.words import NUMBERS, ORDINARY
from levels.question import DIGITS, LETTERS, Question

_SPELLED = {word: str(digit) for digit, word in enumerate(NUMBERS[:10])}
_TOKEN = re.compile(r"[^\W_]++(?:'[a-z]{1,2}\b)?")
_GAP = re.compile(
    r"""["')\]]? {0,2}(?:-{0,2}>|=>|[-,;.:/|<→⇒➔➜·])? {0,2}"""
    r"""(?:(?:and |then |followed by |finally ){1,2})?["'(\[]?"""
    r"| {0,2}\n {0,4}(?:[-•] )?"
)
_NOT_A_CODE = re.compile(
    r"\b(?:scene|view|image|picture|photo|step|clue|position|slot|row|column)s?[ _#-]{0,2}"
    r"\d{1,2}\b(?:(?:,| and|, and| or) \d{1,2}\b(?![-,] ?\d)){0,1}"
    rf"|\b(?:\d{{1,2}}|{'|'.join(NUMBERS)})[- ](?:digit|letter|character|symbol|number)s?\b"
    r"|\b\d{1,3}(?:st|nd|rd|th)\b|\b\d{1,3}(?:\.\d{1,4})? ?%|</?\w{1,10}(?<!ans)(?<!answer)>"
    r"|\bconfidence\"?:? ?[\d.]{1,6}|\b[A-Z] (?:to|through) [A-Z]\b",
    re.I,
)
_LIST_NUMBER = re.compile(r"^ {0,4}\d{1,2}[.)] (?=\S)", re.M)
_LABEL = re.compile(r"\b[a-z]{3,10} (?=[A-Z]\b)", re.I)
_TEMPLATE = re.compile(r"X{3,}|N{3,}|ANS|BOXED")
_PHRASE = re.compile(r"""[^\s.!?:="'<>{}()\[\]](?:->|[^\n.!?:="<{}()\[\]])*+""")
_LONGEST = 64


def canonical_code(answer: str) -> str:
    """A code in capitals, without separators. Symbols count only in a code made of nothing else."""
    text = plain(answer).text.upper()
    return re.sub(r"[\W_]", "", text) or re.sub(r"[\s,]", "", text) or answer


def find_codes(text: str, question: Question) -> Iterator[Candidate]:
    text = _LIST_NUMBER.sub(lambda found: "- ".rjust(len(found[0]))[-4:].ljust(len(found[0])), text)
    text = _NOT_A_CODE.sub(lambda found: "~" * len(found[0]), text)
    text = blank(text, re.compile(r"</?ans(?:wer)?>"))
    taken = bytearray(len(text))
    if not question.alphabet.isalnum():
        for phrase in _phrases(text, question):
            taken[phrase.start : phrase.end] = b"\1" * (phrase.end - phrase.start)
            yield phrase
    for run in _runs(text, question):
        if not taken[run[0].start()] and (candidate := _candidate(run, question)):
            yield candidate


def _symbols(token: str) -> str:
    return _SPELLED.get(token.lower(), token.upper())


def _runs(text: str, question: Question) -> Iterator[list[re.Match[str]]]:
    """Tokens, with those that spell out one code ("2-5-3-6", "B, C, D, A") kept together."""
    run: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text):
        if run and token[0].lower() in ("and", "then", "followed", "by", "finally"):
            continue
        if run and _is_label(text, token, run[-1]):
            continue
        if run and not _extends(text, run, token, question):
            yield run
            run = []
        run.append(token)
    if run:
        yield run


def _is_label(text: str, token: re.Match[str], last: re.Match[str]) -> bool:
    """The second "trophy" in "trophy B, trophy C"."""
    label = _LABEL.match(text, token.start())
    return bool(label and cues.before(text, last.start()).lower().endswith(label[0].lower()))


def _extends(text: str, run: list[re.Match[str]], token: re.Match[str], question: Question) -> bool:
    last, new = _symbols(run[-1][0]), _symbols(token[0])
    gap = text[run[-1].end() : token.start()]
    if len(last) == len(new) == 1:
        if last.isdigit() != new.isdigit() and question.alphabet in (DIGITS, LETTERS):
            return False
        # The article in "B, C, D, A, a guess", and the pronoun in "I".
        if token[0] in "aI" and re.match(r" [a-z]{2,}", text[token.end() : token.end() + 3]):
            return run[-1][0].islower() and token[0] == "a"
        if gap == ". " and len(run) > 1 and text[run[-2].end()] != ".":
            return False
        return bool(_GAP.fullmatch(_LABEL.sub("", gap + token[0])[: -len(token[0])]))
    # Groups, as in "25 36", "12:30" and "2,536".
    if not (run[-1][0].isdigit() and token[0].isdigit() and gap in (" ", "-", ":", ",", ".")):
        return False
    size = sum(len(part[0]) for part in run[-_LONGEST:]) + len(new)
    return size <= question.length if question.length else max(len(last), len(new)) <= 3


def _candidate(run: list[re.Match[str]], question: Question) -> Candidate | None:
    value, first = "".join(_symbols(token[0]) for token in run), run[0][0]
    allowed = set(question.alphabet.upper())
    if len(value) > _LONGEST or "'" in value or _TEMPLATE.fullmatch(value):
        return None
    weak = False
    if len(run) == 1 and first.isalpha():
        shuffled = len(value) > 3 and "".join(sorted(value)) == LETTERS[: len(value)]
        if first.lower() in ORDINARY and not (first.isupper() and _could_be(value, question)):
            return None
        if first.lower() in _SPELLED and not value.isdigit():
            return None
        weak = not shuffled and (not first.isupper() or len(value) == 1 or not allowed)
        weak = weak or first.lower() in ORDINARY
    if allowed and not set(value) <= allowed:
        # A slip such as "BCDE" is a wrong answer, but a word is no answer to a keypad of digits.
        if weak or value.isdigit() != question.alphabet.isdigit():
            return None
        return Candidate(value, run[0].start(), run[-1].end(), fits=False)
    fits = len(value) == question.length if question.length else len(value) > 1
    if weak and question.length and not fits:
        return None
    return Candidate(value, run[0].start(), run[-1].end(), fits, weak and not _shouted(first))


def _could_be(value: str, question: Question) -> bool:
    """An everyday word in capitals is a code only if the lock would take it."""
    return len(value) == question.length


def _shouted(token: str) -> bool:
    """Capitals that cannot be prose or an abbreviation such as USB."""
    return token.isupper() and len(token) > 3 and token.lower() not in ORDINARY


def _phrases(text: str, question: Question) -> Iterator[Candidate]:
    """Answers of several words or of symbols ("red, green, blue"), where no keypad is known."""
    for found in _PHRASE.finditer(text):
        stated = re.match(r".{0,60}?\b(?:is|be) '?", found[0])
        start = found.start() + (stated.end() if stated else 0)
        phrase = text[start : found.end()].rstrip(" ',")
        if not phrase or len(phrase) > 2 * _LONGEST or "~" in phrase:
            continue
        words = [word for word in _TOKEN.findall(phrase.lower()) if word not in ("and", "then")]
        if words:
            wordy = len(words) > 1 and all(len(_symbols(word)) > 1 for word in words)
            if not wordy or not all(w.isalpha() and w not in ORDINARY for w in words):
                continue
        elif phrase.isascii() and not set(phrase) <= set(question.alphabet):
            continue
        span = (start, start + len(phrase))
        value = canonical_code("".join(words) or phrase)
        alone = len(text) < 4 * _LONGEST and text.strip(" .\n") == phrase
        if len(value) <= _LONGEST and (alone or cues.rank(text, span) >= Rank.STATED):
            yield Candidate(value, *span)
