"""Reading tasks that are answered by naming scenes and things."""

import re
from functools import cache

from escape_env.answers import cues
from escape_env.answers.exact import read_exact
from escape_env.answers.names import Mention, Names, Word, affirmed, is_scene, split_words
from escape_env.answers.text import Reading, plain
from escape_env.answers.words import FURNISHINGS, ORDINARY
from levels.question import Question

_CONCLUSION = re.compile(
    r"<ans(?:wer)?>|\\boxed\{|\b(?:answer|conclusion)[\"']? ?(?::|is\b)|\bin conclusion\b", re.I
)
_VERB = re.compile(
    r"(?:plug|screw|record|stamp|thread|lock|note|trap|fire|pump)s? (?:the|an?|it|into|that)\b",
    re.I,
)
_CALLED_CODE = re.compile(r"(?:code|password|word|order)(?: is|:) \"?\Z", re.I)
_CONCLUSION_END = re.compile(r"</ans(?:wer)?>", re.I)


@cache
def known_things() -> Names[str]:
    """Every thing that can be recognised without the ground truth, by its usual name."""
    from levels.props.catalogue import vocabulary

    props = [(name, synonyms[0].lower()) for synonyms in vocabulary() for name in synonyms]
    return Names([*props, *((word, word) for word in FURNISHINGS)])


def things_in(text: str, words: list[Word]) -> list[Mention[str]]:
    return [
        thing for thing in known_things().find(text, words) if not _VERB.match(text, thing.start)
    ]


def standing_text(text: str) -> str:
    """Hide whatever the reply takes back."""
    start = cues.last_end(cues.RETRACTION, text)
    return " " * start + text[start:]


def conclusion(text: str) -> str:
    """Hide the reasoning around a marked answer. A reply with no such mark is all answer."""
    start = cues.last_end(_CONCLUSION, text)
    closed = _CONCLUSION_END.search(text, start)
    return " " * start + text[start : closed.start() if closed else None]


def scenes_in(words: list[Word]) -> list[Mention[str]]:
    return [Mention(*word) for word in words if is_scene(word.text)]


def is_content(word: Word) -> bool:
    return word.text not in ORDINARY and not is_scene(word.text) and not word.text.isdigit()


def read_password(reply: str, question: Question) -> Reading | None:
    """The password that a reply to a password clue gives, if it gives one."""
    if question.task != "password_clue":
        return None
    reading = read_exact(reply, question.model_copy(update={"task": "password"}))
    if reading is None or len(reading.value) < (question.length or 2):
        return None
    start, end = reading.spans[0]
    # In "Answer: poster" the word is a place to look, so a password needs capitals or its name.
    written, lead = reply[start:end], plain(reply[:start]).text[-20:]
    is_code = not reading.value.isalpha() or written.isupper() or _CALLED_CODE.search(lead)
    return reading if is_code else None


def read_keyed(reply: str, question: Question) -> Reading | None:
    clean = plain(reply)
    standing = standing_text(clean.text)
    password = read_password(reply, question)
    named = _named(conclusion(standing), password) or _named(standing, password)
    parts = sorted({mention.meaning for mention in named})
    spans = clean.original((mention.start, mention.end) for mention in named)
    if password:
        parts.append(f"code: {password.value}")
        spans += password.spans
    return Reading(", ".join(parts), tuple(sorted(set(spans)))) if parts else None


def _named(text: str, password: Reading | None) -> list[Mention[str]]:
    words = split_words(text)
    things, scenes = things_in(text, words), scenes_in(words)
    if not scenes and cues.REFUSAL.search(text):
        return []
    if not things and not password:
        # A user's level may hold things that no list knows, so any telling word stands in.
        things = [Mention(*word) for word in words if is_content(word)]
    return affirmed(text, [*things, *scenes])
