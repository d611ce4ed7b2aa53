"""Judging a reply against the items that it should name."""

import re
from itertools import pairwise

from escape_env.answers import cues
from escape_env.answers.keyed import conclusion, is_content, scenes_in, standing_text, things_in
from escape_env.answers.names import Mention, Names, Word, affirmed, split_words
from escape_env.answers.text import plain
from escape_env.answers.words import DESCRIPTIVE
from levels.question import Question, Solution, Synonyms
from levels.schema import MAIN_SCENE

Keys = tuple[Synonyms, ...]

# Room for "the computer on the desk by the window", and none for a tour of the room.
_OTHER_THINGS_A_SCENE = 2
# Nouns that no vocabulary knows, in a row with a key, and in a row of their own.
_STRANGERS_BESIDE_A_KEY, _STRANGERS_IN_A_ROW = 2, 7
# What a clue displays: a letter, a Roman numeral, or a place such as "2nd".
_SYMBOL = re.compile(r"[a-z]|[ivx]{2,4}|\d{1,2}(?:st|nd|rd|th)")
_LIST_GAP = re.compile(r"[\s,;/|&•\d.)-]*+(?:(?:and|or) )?(?:(?:the|an?) )?", re.I)


def keys_named(text: str, keys: Keys) -> set[int]:
    """The places of the keys that a text names. "CD player" does not also name the key "CD"."""
    words = split_words(text)
    found = [Names((name, 0) for name in synonyms).find(text, words) for synonyms in keys]
    longest = {*Names((name, 0) for synonyms in keys for name in synonyms).find(text, words)}
    return {place for place, mentions in enumerate(found) if longest.intersection(mentions)}


def is_strictly_right(reply: str, question: Question, solution: Solution, keys: Keys) -> bool:
    """Whether a cleaned reply names all that the question left open, and little else."""
    judge = _Judge(question, solution, keys)
    whole = standing_text(reply)
    final = conclusion(whole)
    if judge.accepts(final):
        return True
    return final != whole and bool(keys_named(final, keys) & judge.needed) and judge.accepts(whole)


class _Judge:
    def __init__(self, question: Question, solution: Solution, keys: Keys) -> None:
        asked = plain(question.text).text
        asked_words = split_words(asked)
        self._asked = {word.text for word in asked_words}
        scene_keys = {n for n, synonyms in enumerate(keys) if scenes_in(split_words(synonyms[0]))}
        given = keys_named(asked, keys)
        if len({scene.meaning for scene in scenes_in(asked_words)}) > 1:
            # A question that lists the scenes has not said which one matters.
            given -= scene_keys
        self._keys, self._all_given = keys, len(given) == len(keys)
        self.needed = set(range(len(keys))) - given or given
        right = [name for each in (solution.keys, *solution.other_keys) for k in each for name in k]
        wrong = [name for foil in solution.foils if not keys_named(asked, (foil,)) for name in foil]
        self._names = Names([*((name, True) for name in right), *((name, False) for name in wrong)])
        self._evidence = {view for views in solution.evidence for view in views}
        told = ", ".join([asked, *right, *(step.text for path in solution.paths for step in path)])
        told_words = split_words(told)
        self._relevant = {thing.meaning for thing in things_in(told, told_words)}
        self._expected = DESCRIPTIVE | {word.text for word in told_words}
        self._most_others = _OTHER_THINGS_A_SCENE * max(1, len(scene_keys))

    def accepts(self, text: str) -> bool:
        words = split_words(text)
        if self._all_given and {word.text for word in words} == self._asked:
            return False
        found = self._names.find(text, words)
        rest = _outside(words, found)
        things, scenes = things_in(text, rest), scenes_in(rest)
        mentions = [Mention("", start, end) for _, start, end in (*found, *things, *scenes)]
        meant = {mention.start for mention in affirmed(text, mentions)}
        right = [Word("", m.start, m.end) for m in found if m.meaning and m.start in meant]
        said = ", ".join(text[start:end] for _, start, end in right)
        others = [t for t in things if t.start in meant and t.meaning not in self._relevant]
        elsewhere = [s for s in scenes if s.start in meant and s.meaning not in self._evidence]
        strangers = [
            word
            for word in _outside(rest, things)
            if is_content(word) and word.text not in self._expected and not _is_symbol(word)
        ]
        return (
            self.needed <= keys_named(said, self._keys)
            and all(m.meaning or m.start not in meant for m in found)
            and all(scene.meaning == MAIN_SCENE for scene in elsewhere)
            and len({thing.meaning for thing in others}) <= self._most_others
            and not _lists_scenes(text, words, elsewhere)
            and not _hedges(text, right, [*strangers, *map(Word._make, others + elsewhere)])
            and not _lists_things(text, right, strangers, [*map(Word._make, others)])
        )


def _outside(words: list[Word], mentions: list[Mention[bool]] | list[Mention[str]]) -> list[Word]:
    covered = {place for mention in mentions for place in range(mention.start, mention.end)}
    return [word for word in words if word.start not in covered]


def _is_symbol(word: Word) -> bool:
    return bool(_SYMBOL.fullmatch(word.text))


def _in_order(*groups: list[Word]) -> list[Word]:
    return sorted((word for group in groups for word in group), key=lambda word: word.start)


def _hedges(text: str, right: list[Word], others: list[Word]) -> bool:
    """As in "the computer or the lamp". Right names have no text, which tells them apart."""
    return any(
        bool(first.text) != bool(second.text)
        and re.search(r"\bor\b|/", text[first.end : second.start])
        and cues.joined_by_or(text, first.end, second.start)
        for first, second in pairwise(_in_order(right, others))
    )


def _lists_scenes(text: str, words: list[Word], elsewhere: list[Mention[str]]) -> bool:
    """The main scene may be mentioned in passing, but not as one more guess."""
    starts = {scene.start for scene in elsewhere}
    return any(
        (first.start in starts) != (second.start in starts)
        and cues.joined_by_and(text, first.end, second.start)
        for first, second in pairwise(scenes_in(words))
    )


def _lists_things(text: str, right: list[Word], strangers: list[Word], known: list[Word]) -> bool:
    """As in "the computer, the lamp and the desk", or nouns with no sentence around them."""
    heavy = {thing.start for thing in known}
    keyed, listed, length, end = False, 0.0, 0, 0
    for word in _in_order(right, strangers, known):
        gap = text[end : word.start]
        if not gap or not _LIST_GAP.fullmatch(gap) or re.match(r"\. ", gap):
            keyed, listed, length = False, 0, 0
        elif gap.strip(" -").lower() not in ("", "the", "a", "an") or word.start in heavy:
            listed += 1.5 if word.start in heavy else bool(word.text)
        keyed, length, end = keyed or not word.text, length + bool(word.text), word.end
        if (keyed and listed > _STRANGERS_BESIDE_A_KEY) or length >= _STRANGERS_IN_A_ROW:
            return True
    return False
