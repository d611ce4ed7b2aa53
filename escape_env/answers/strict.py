"""Judging a reply against the items that it should name."""

import re
from itertools import pairwise

from escape_env.answers import cues
from escape_env.answers.keyed import conclusion, is_content, known_things, scenes_in, standing_text
from escape_env.answers.names import Mention, Names, Word, affirmed, split_words
from escape_env.answers.text import plain
from levels.question import Question, Solution, Synonyms
from levels.schema import MAIN_SCENE

Keys = tuple[Synonyms, ...]

_FOIL = -1
# Room for "the computer on the desk by the window", and none for a tour of the room.
_MOST_OTHER_THINGS = 2
_LONGEST_BARE_LIST = 5
_LIST_GAP = re.compile(r"[\s,;/|&•\d.)-]*+(?:(?:and|or) )?(?:(?:the|an?|on|in|with) ){0,2}", re.I)


def keys_named(text: str, keys: Keys) -> set[int]:
    """The keys that some text names, by their places."""
    words = split_words(text)
    return {
        place
        for place, synonyms in enumerate(keys)
        if Names((name, place) for name in synonyms).find(text, words)
    }


def is_strictly_right(reply: str, question: Question, solution: Solution, keys: Keys) -> bool:
    """Whether a cleaned reply names all that the question left open, and little else."""
    judge = _Judge(question, solution, keys)
    whole = standing_text(reply)
    final = conclusion(whole)
    if judge.accepts(final):
        return True
    return bool(keys_named(final, keys) & judge.needed) and judge.accepts(whole)


class _Judge:
    def __init__(self, question: Question, solution: Solution, keys: Keys) -> None:
        asked = plain(question.text).text
        asked_words = split_words(asked)
        self._asked = {word.text for word in asked_words}
        given = keys_named(asked, keys)
        if len({scene.meaning for scene in scenes_in(asked_words)}) > 1:
            # A question that lists the scenes has not said which one matters.
            given = {n for n in given if not scenes_in(split_words(keys[n][0]))}
        self._keys = keys
        self.needed = set(range(len(keys))) - given or set(range(len(keys)))
        right = [name for each in (solution.keys, *solution.other_keys) for k in each for name in k]
        wrong = [name for foil in solution.foils if not keys_named(asked, (foil,)) for name in foil]
        self._names = Names([*((name, 0) for name in right), *((name, _FOIL) for name in wrong)])
        self._evidence = {view for views in solution.evidence for view in views}
        self._echoes = bool(given) and len(given) == len(keys)
        self._asked_things = {thing.meaning for thing in known_things().find(asked, asked_words)}

    def accepts(self, text: str) -> bool:
        words = split_words(text)
        if self._echoes and {word.text for word in words} == self._asked:
            return False
        found = self._names.find(text, words)
        right = [mention for mention in found if mention.meaning != _FOIL]
        covered = {place for mention in right for place in range(mention.start, mention.end)}
        rest = [word for word in words if word.start not in covered]
        things = [t for t in known_things().find(text, rest) if t.meaning not in self._asked_things]
        scenes = [scene for scene in scenes_in(rest) if scene.meaning not in self._evidence]
        everything = [Mention("", start, end) for _, start, end in (*found, *things, *scenes)]
        meant = {mention.start for mention in affirmed(text, _apart(everything))}
        said = ", ".join(text[start:end] for _, start, end in right if start in meant)
        unknown = [w for w in rest if is_content(w) and w.text not in self._asked]
        return (
            self.needed <= keys_named(said, self._keys)
            and not any(m.meaning == _FOIL and m.start in meant for m in found)
            and not any(s.meaning != MAIN_SCENE and s.start in meant for s in scenes)
            and len({t.meaning for t in things if t.start in meant}) <= _MOST_OTHER_THINGS
            and not _offers_alternatives(text, right, [*things, *scenes], meant)
            and not _lists_scenes(text, words, scenes)
            and not _lists_words(text, unknown)
        )


def _apart(mentions: list[Mention[str]]) -> list[Mention[str]]:
    return list({mention.start: mention for mention in reversed(mentions)}.values())


def _offers_alternatives(
    text: str, right: list[Mention[int]], others: list[Mention[str]], meant: set[int]
) -> bool:
    """As in "the computer or the lamp", and "the computer, the lamp and the desk"."""
    row = sorted(
        [(m.start, m.end, True) for m in right]
        + [(m.start, m.end, False) for m in others if m.start in meant]
    )
    for (_, end, was_right), (start, _, is_right) in pairwise(row):
        if was_right != is_right and cues.joined_by_or(text, end, start):
            return True
        if not was_right and not is_right and cues.joined_by_and(text, end, start):
            return True
    return False


def _lists_scenes(text: str, words: list[Word], others: list[Mention[str]]) -> bool:
    """The main scene may be mentioned in passing, but not as one more guess."""
    starts = {scene.start for scene in others}
    return any(
        (first.start in starts) != (second.start in starts)
        and cues.joined_by_and(text, first.end, second.start)
        and not cues.is_negated(text, first.start)
        for first, second in pairwise(scenes_in(words))
    )


def _lists_words(text: str, unknown: list[Word]) -> bool:
    """A string of nouns with no sentence around them, whether or not any list knows them."""
    run = 0.0
    for last, new in pairwise(unknown):
        gap = text[last.end : new.start]
        if gap == " " and new.text.isascii():
            run += 1
        elif re.search(r"[,;/|\n]|\b(?:and|or)\b", gap) and _LIST_GAP.fullmatch(gap):
            run += _LONGEST_BARE_LIST / 2
        else:
            run = 0
        if run > _LONGEST_BARE_LIST:
            return True
    return False
