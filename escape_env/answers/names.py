"""Finding the names of scenes and things, however they are spaced, cased or pluralised."""

import re
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from escape_env.answers import cues
from escape_env.answers.text import UNSPACED, plain
from escape_env.answers.words import NUMBERS, ORDINALS

T = TypeVar("T")

_NUMBER = rf"(?:\d{{1,4}}|{'|'.join(NUMBERS)})(?![a-z0-9])"
_TOKEN = re.compile(
    rf"\bscenes(?P<several> {_NUMBER}(?:(?:, ?|,? (?:and|or|to|through|&) |[-/]){_NUMBER}){{0,40}})"
    rf"|(?<![a-z])scene(?:[ _#:\"(-]{{0,4}}|(?: number| no\.) )(?P<one>{_NUMBER})"
    rf"(?P<more>(?:(?: or |/)\d{{1,2}}\b){{0,40}})"
    rf"|\b(?P<nth>{'|'.join(ORDINALS)}|main|\d{{1,2}}(?:st|nd|rd|th)) scene\b(?! ?\d)"
    rf"|[{UNSPACED}]|[^\W_{UNSPACED}]++",
    re.I,
)
_SCENE = re.compile(r"scene\d+")
_ENDINGS = (
    *((end, end + "es") for end in ("ss", "x", "ch", "sh", "o", "us")),
    *(("", "s"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("mouse", "mice"), ("foot", "feet")),
)
_PLACED = re.compile(r" (?:in|of|from|at) | \(")
_PLURAL = re.compile(rf"{cues.CLOSE}(?:are|were|do|have|hold|show|contain|look|seem)(?:n't)?\b")
_OPENS_LIST = re.compile(
    r"(?:\A|[.;!(\n]|\b(?:but|while|whereas|others?|rest)\b[,:]?) ?(?:the )?\Z", re.I
)
_LAST_LINK = re.compile(r",? (?:and|nor) ")
_MOST_WORDS = 12


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Mention(NamedTuple, Generic[T]):
    meaning: T
    start: int
    end: int


def is_scene(word: str) -> bool:
    return bool(_SCENE.fullmatch(word))


def split_words(text: str) -> list[Word]:
    """Lower-case words. Every spelling of a scene becomes one word, such as "scene3"."""
    return [word for found in _TOKEN.finditer(text) for word in _words_of(found)]


def _words_of(found: re.Match[str]) -> Iterator[Word]:
    if nth := (found["nth"] or "").casefold():
        place = ORDINALS.index(nth) + 1 if nth in ORDINALS else re.sub(r"\D", "", nth) or 1
        yield Word(f"scene{place}", *found.span())
    elif found["several"] or found["one"]:
        first = found.start("several" if found["several"] else "one")
        numbers = re.compile(rf"(?:(?<=scene)|(?<![a-z])){_NUMBER}", re.I)
        for nth_found, number in enumerate(numbers.finditer(found.string, first, found.end())):
            word = number[0].casefold()
            name = f"scene{NUMBERS.index(word) if word in NUMBERS else word.lstrip('0') or 0}"
            yield Word(name, number.start() if nth_found else found.start(), number.end())
    else:
        yield Word(found[0].casefold(), *found.span())


def _forms(name: str) -> set[str]:
    """A name without its spaces, in the singular and the plural."""
    words = [word.text for word in split_words(plain(name).text)]
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        del words[0]
    joined = "".join(words)
    forms = {joined, joined + "s"}
    for one, many in _ENDINGS:
        if joined.endswith(one):
            forms.add(joined.removesuffix(one) + many)
        if joined.endswith(many) and len(joined) > 3 and not joined.endswith("ss"):
            forms.add(joined.removesuffix(many) + one)
    return forms if joined else set()


class Names(Generic[T]):
    """Finds names in text. Where two overlap, as "key" and "key card" do, the longer wins."""

    def __init__(self, meanings: Iterable[tuple[str, T]]) -> None:
        pairs = list(meanings)
        self._meanings: dict[str, T] = {}
        # A name as it is written outranks the plural of another.
        for name, meaning in pairs:
            exact = "".join(word.text for word in split_words(plain(name).text))
            self._meanings.setdefault(exact, meaning)
        for name, meaning in pairs:
            for form in _forms(name):
                self._meanings.setdefault(form, meaning)
        self._starts = {form[:size] for form in self._meanings for size in range(1, len(form) + 1)}

    def find(self, text: str, words: list[Word]) -> list[Mention[T]]:
        found: list[Mention[T]] = []
        for place, first in enumerate(words):
            if first.text not in self._starts or (found and first.start < found[-1].end):
                continue
            joined, end, longest = "", first.start, None
            for word in words[place : place + _MOST_WORDS]:
                joined += word.text
                if joined not in self._starts or text[end : word.start].strip(" -_'/&"):
                    break
                end = word.end
                if joined in self._meanings:
                    longest = Mention(self._meanings[joined], first.start, end)
            if longest:
                found.append(longest)
        return found


def affirmed(text: str, mentions: list[Mention[T]]) -> list[Mention[T]]:
    """Drop what the reply rules out, as in "not the lamp or the desk in scene2"."""
    groups: list[list[Mention[T]]] = []
    for mention in sorted(mentions, key=lambda mention: mention.start):
        end = groups[-1][-1].end if groups else 0
        if groups and (
            _PLACED.fullmatch(text, end, mention.start)
            or cues.joined_by_or(text, end, mention.start)
        ):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    out = {place for run in _runs(text, groups) for place in _ruled_out(text, groups, run)}
    return [mention for place, group in enumerate(groups) if place not in out for mention in group]


def _runs(text: str, groups: list[list[Mention[T]]]) -> list[list[int]]:
    """The places of groups, with those of one list ("scene2, scene4 and scene5") together."""
    runs: list[list[int]] = []
    for place, group in enumerate(groups):
        if place and cues.joined_by_and(text, groups[place - 1][-1].end, group[0].start):
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs


def _ruled_out(text: str, groups: list[list[Mention[T]]], run: list[int]) -> list[int]:
    start, end = groups[run[0]][0].start, groups[run[-1]][-1].end
    if _PLURAL.match(text, end) and cues.is_dismissed(text, end):
        # In "It is in scene3, and scene2 and scene4 are decoys" the first ends another clause.
        return run if _OPENS_LIST.search(cues.before(text, start)) else run[len(run) > 1 :]
    # "Not scene2, scene3" is a correction, so a list that is ruled out needs its "and".
    whole = len(run) > 1 and _LAST_LINK.match(text, groups[run[-2]][-1].end)
    if whole and cues.is_negated(text, start) and cues.ends_clause(text, end):
        return run
    return [
        place
        for place in run
        if cues.is_negated(text, groups[place][0].start)
        or cues.is_dismissed(text, groups[place][-1].end)
    ]
