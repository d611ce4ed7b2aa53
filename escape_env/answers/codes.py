"""Finding passwords and sequences."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from escape_env.answers import cues
from escape_env.answers.cues import Candidate
from escape_env.answers.text import GLUED, blank, plain
from escape_env.answers.words import NO_ANSWER, NUMBERS, ORDINALS, ORDINARY
from levels.question import DIGITS, LETTERS, Question

Run = list[re.Match[str]]

_LONGEST = 64
_SPELLED = {word: str(digit) for digit, word in enumerate(NUMBERS[:10])}
_LINKS = ("and", "then", "followed", "by", "finally")
_TOKEN = re.compile(rf"[{GLUED}]++|[^\W_{GLUED}]++(?:'[a-z]{{1,2}}\b)?")
_IDEOGRAPH = re.compile(rf"[{GLUED}]")
_GAP = re.compile(
    r"""["')\]]? *+(?:-{0,2}>|=>|[-,;.:/|<→⇒➔➜·])?\s*+(?:[-•] )? *+"""
    r"""(?:(?:and|then|followed by|finally),? ){0,2} *+["'(\[]?"""
)
_NOT_A_CODE = re.compile(
    r"\b(?:scene|view|image|picture|photo|step|clue|position|slot|row|column)s?[ _#-]{0,2}"
    r"\d{1,2}\b(?:(?:,| and|, and| or) \d{1,2}\b(?![-,] ?\d))?"
    rf"|\b(?:\d{{1,2}}|{'|'.join(NUMBERS)})[- ](?:digit|letter|character|symbol|number|place)s?\b"
    r"|\b\d{1,3}(?:st|nd|rd|th)\b|\b\d{1,3}(?:\.\d{1,4})? ?%|</?\w{1,10}(?<!ans)(?<!answer)>"
    r"|\bconfidence\"?:? ?[\d.]{1,6}|\b[A-Z] (?:to|through) [A-Z]\b|\bn/a\b(?!/)"
    # A code with a gap in it, such as 25?6.
    r"|\b\d{1,9}(?:(?:[?_]{1,9}\d{1,9}){1,9}|\?\?)",
    re.I,
)
_LIST_NUMBER = re.compile(r"^ {0,4}\d{1,2}[.)] (?=\S)", re.M)
_ASIDE = re.compile(r"(?<=\b\w) \((?!or |not )[a-z ]{3,20}\)")
_NUMBER_ASIDE = re.compile(r"(?<=\b[A-Z]) \(\d[\w ]{0,12}\)")
_PLACE = re.compile(
    rf"\b(?:the )?(?:({'|'.join(ORDINALS)})|(\d)(?:st|nd|rd|th)|(?:position|digit) (\d)(?=:))"
    r"(?: (?:digit|letter|number))?(?::| is)? (?=\w\b)",
    re.I,
)
_LABEL = re.compile(r"\b[a-z]{3,10} (?=[A-Z]\b)", re.I)
_CALLED_ANSWER = re.compile(r"""["']? is the (?:answer|code|password|(?:hidden |secret )?word)\b""")
_SPELLS = re.compile(r"\b(?:spells?|spelling)(?: out)?(?: the word)?:? \Z")
_TEMPLATE = re.compile(r"X{4,}|N{4,}|BOXED|ANS")
_PHRASE = re.compile(r"""[^\s.!?:="'<>{}()\[\]](?:->|[^\n.!?:="<{}()\[\]])*+""")


def canonical_code(answer: str) -> str:
    """A code in capitals, without separators. Symbols count only in a code made of nothing else."""
    text = plain(answer).text.upper()
    return re.sub(r"[\W_]", "", text) or re.sub(r"[\s,]", "", text) or answer


def find_codes(text: str, question: Question, stressed: Callable[[int], bool]) -> list[Candidate]:
    """`stressed` tells whether bold type or the like starts at a place in the text."""
    text = _codes_only(blank(text, _NUMBER_ASIDE, " ") if question.alphabet.isalpha() else text)
    found = [] if question.alphabet.isalnum() else list(_phrases(text, question))
    taken = {place for phrase in found for place in range(phrase.start, phrase.end)}
    for run in _runs(text, question):
        candidate = None if run[0].start() in taken else _candidate(run, question)
        if candidate and candidate.weak and _is_worked_out(text, candidate, stressed):
            candidate = replace(candidate, weak=False)
        if candidate and (not candidate.weak or _word_counts(text, candidate, found)):
            found.append(candidate)
    if any(candidate.fits and not candidate.value.isalpha() for candidate in found):
        # Beside a number, a word in capitals is more likely a sign on the wall.
        return [
            replace(c, fits=False) if c.value.isalpha() and not cues.is_named(text, c.start) else c
            for c in found
        ]
    return found


def _codes_only(text: str) -> str:
    """Hide numbering, labels and counts. The rest keeps its place."""
    places = [
        ORDINALS.index(place[1].lower()) + 1 if place[1] else int(place[2] or place[3])
        for place in _PLACE.finditer(text)
    ]
    if len(places) > 2 and places == list(range(1, len(places) + 1)):
        text = blank(text, _PLACE, " ")
    text = blank(blank(text, _LIST_NUMBER, " "), _ASIDE, " ")
    return _NOT_A_CODE.sub(lambda found: "~" * len(found[0]), text)


def _is_worked_out(text: str, word: Candidate, stressed: Callable[[int], bool]) -> bool:
    """A word that a sentence arrives at and sets off, as in "we get Mars" or 'it spells "mars"'."""
    written, quoted = text[word.start : word.end], text[word.start - 1 : word.start] in ('"', "'")
    if written.lower() in ORDINARY or written.lower() in _SPELLED or _IDEOGRAPH.match(written):
        return False
    marked, lead = quoted or stressed(word.start), cues.before(text, word.start)
    if _CALLED_ANSWER.match(text, word.end):
        return marked or written.istitle()
    if not (cues.is_derived(text, word.start) and cues.ends_clause(text, word.end)):
        return False
    # "The picture is **dark**" stresses a word too.
    plainly = re.search(r"(?:\bis|\bbe|'s) \Z", lead)
    return written.istitle() or (marked and not plainly) or bool(_SPELLS.search(lead))


def _word_counts(text: str, word: Candidate, earlier: list[Candidate]) -> bool:
    """An ordinary word is a code only if it is called one, or is the whole reply."""
    if (
        earlier
        and earlier[-1].value.isalpha()
        and cues.joined_by_or(text, earlier[-1].end, word.start)
    ):
        return True
    named = cues.ends_clause(text, word.end) and cues.is_named(text, word.start)
    return named or _is_alone(text, word.start, word.end)


def _is_alone(text: str, start: int, end: int) -> bool:
    return len(text) < 8 * _LONGEST and not (text[:start] + text[end:]).strip(" .!\n\"'")


def _symbols(token: str) -> str:
    return _SPELLED.get(token.lower(), token.upper())


def _runs(text: str, question: Question) -> Iterator[Run]:
    """Tokens, with those that spell out one code ("2-5-3-6", "B, C, D, A") kept together."""
    run: Run = []
    for token in _TOKEN.finditer(text):
        if run and (token[0].lower() in _LINKS or _is_label(text, token, run[-1])):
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


def _extends(text: str, run: Run, token: re.Match[str], question: Question) -> bool:
    last, new = _symbols(run[-1][0]), _symbols(token[0])
    gap = text[run[-1].end() : token.start()]
    if len(gap) > _LONGEST or bool(_IDEOGRAPH.match(last)) != bool(_IDEOGRAPH.match(new)):
        return False
    if len(last) == len(new) == 1:
        if last.isdigit() != new.isdigit() and question.alphabet in (DIGITS, LETTERS):
            return False
        if len(run) > 1 and _starts_prose(text, run, token):
            return False
        return bool(_GAP.fullmatch(_LABEL.sub("", gap + token[0])[: -len(token[0])]))
    if not (run[-1][0].isdigit() and token[0].isdigit()):
        return False
    if question.task == "sequence" and max(len(last), len(new)) == 2:
        return bool(_GAP.fullmatch(gap))
    # Groups, as in "25 36", "12:30" and "2,536".
    size = sum(len(part[0]) for part in run[-_LONGEST:]) + len(new)
    short = size <= question.length if question.length else max(len(last), len(new)) <= 3
    return short and gap in (" ", "-", ":", ",", ".")


def _starts_prose(text: str, run: Run, token: re.Match[str]) -> bool:
    """The last symbol of "B, C, D, A. A is last", and the words "a", "I" and "one"."""
    gap, usual = text[run[-1].end() : token.start()], text[run[-2].end() : run[-1].start()]
    if any(mark in gap and mark not in usual for mark in (".", "\n")):
        return True
    unlike = (token[0][1:] == "") != (run[-1][0][1:] == "") or token[0].islower() != run[-1][
        0
    ].islower()
    wordy = re.match(r" [a-z]{2}", text[token.end() : token.end() + 3])
    return bool(wordy) and (unlike or (token[0] == "I" and gap != usual))


def _candidate(run: Run, question: Question) -> Candidate | None:
    word = run[0][0] if len(run) == 1 and run[0][0].isalpha() else ""
    value = word.upper() or "".join(_symbols(token[0]) for token in run)
    if len(value) > _LONGEST or "'" in value or _TEMPLATE.fullmatch(value):
        return None
    allowed = set(question.alphabet.upper())
    fits = len(value) == question.length if question.length else len(value) > 1
    weak = False
    if word:
        everyday = word.lower() in ORDINARY or word.lower() in _SPELLED
        if everyday and not word.isupper():
            return None
        if word.lower() in NO_ANSWER and len(value) != question.length:
            return None
        shuffled = len(value) > 3 and "".join(sorted(value)) == LETTERS[: len(value)]
        # Short capitals, such as USB, stand out only when the lock takes that many letters.
        shouted = word.isupper() and len(word) > (1 if allowed and fits else 3)
        weak = everyday or not (shuffled or shouted)
    if allowed and not set(value) <= allowed:
        # A slip such as "BCDE" is a wrong answer, but a word is no answer to a keypad of digits.
        if weak or value.isdigit() != question.alphabet.isdigit():
            return None
        fits = False
    if weak and question.length and not fits:
        return None
    return Candidate(value, run[0].start(), run[-1].end(), fits, weak)


def _phrases(text: str, question: Question) -> Iterator[Candidate]:
    """Answers of several words or of symbols ("red, green, blue"), where no keypad is known."""
    for found in _PHRASE.finditer(text):
        stated = re.match(r".{0,60}?\b(?:is|be|(get|gives|spells?)) '?", found[0])
        start = found.start() + (stated.end() if stated else 0)
        phrase = text[start : found.end()].rstrip(" ',")
        if not phrase or len(phrase) > 2 * _LONGEST or "~" in phrase:
            continue
        words = [word for word in _TOKEN.findall(phrase.lower()) if word not in _LINKS]
        if words:
            wordy = all(w.isalpha() and len(_symbols(w)) > 1 and w not in ORDINARY for w in words)
            # "ABCD -> BCDA" is two orders.
            if not wordy or len({"".join(sorted(word)) for word in words}) < 2:
                continue
        elif phrase.isascii() and not set(phrase) <= set(question.alphabet):
            continue
        end, value = start + len(phrase), canonical_code("".join(words) or phrase)
        derived = stated and stated[1] and phrase.istitle()
        put_forward = derived or _is_alone(text, start, end) or cues.is_named(text, start)
        if len(value) <= _LONGEST and put_forward:
            yield Candidate(value, start, end)
