"""Claims about any other fact, found by the words of its subject, attribute and value."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from escape_env.answers.words import NUMBERS, ORDINALS, ORDINARY
from escape_eval.grading.facts.sentence import Claim, Sentence, cue
from escape_eval.grading.facts.world import World
from levels.puzzles.marks import COLOURS, SHAPES
from levels.question import Fact

_NUMBER = "|".join((r"\d{1,4}", *NUMBERS, "no", "a single"))
_FAMILIES = (
    (*COLOURS, "white", "grey", "gray", "orange", "purple", "brown"),
    (*SHAPES, "pentagon", "hexagon", "cross", "arrow"),
    ("clockwise", "anticlockwise", "counterclockwise"),
    ("open", "closed"),
)
_PLAIN_COUNTS = ("count", "number", "value")
_SIDES = {"left": 1, "middle": 2, "right": 3}
_WHOLE = r"in total|in all|overall|altogether|total|all three \w+"
# What distractors show. They are named by their content, as in "a painting of an orchard".
_BY_CONTENT = ("notice", "chart", "picture", "ornament", "clue")
_BOUNDED = cue("at least|at most|more than|fewer than|less than|statement|claim\\w*|needs?|requires?")


@lru_cache(maxsize=4096)
def _phrase(words: str) -> str:
    """A pattern for these words, singular or plural."""
    parts = re.findall(r"[^\W_]+", words)
    stems = [re.sub(r"(?<=\w{3})s$|(?<=x)es$", "", part) for part in parts]
    joined = r"\W{0,3}".join(re.escape(s) + ("(?:e?s)?" if len(s) > 2 else "") for s in stems)
    joined = re.sub(r"(?:item|block)(?=\()", "(?:item|block|object|shape|thing)", joined)
    return rf"(?<!\w){joined}(?!\w)" if parts else "(?!)"


def _names(subject: str) -> str:
    names, (first, _, rest) = [_phrase(subject)], subject.partition(" ")
    if first in _SIDES and rest in ("box", "tower"):
        nth, noun = _SIDES[first], "(?:box|tower|panel)"
        side = "(?:middle|cent(?:er|re))" if first == "middle" else f"{first}(?:most)?"
        names.append(rf"\b(?:(?:{side}|{ORDINALS[nth - 1]}) (?:{noun}|one)|{noun} {nth})\b")
    elif rest.isdigit() and 1 <= int(rest) <= len(ORDINALS):
        names.append(_phrase(f"{ORDINALS[int(rest) - 1]} {first}"))
    elif subject == "picture":
        names = [rf"\b(?:{_WHOLE}|in the picture)\b"]
    return "|".join(names)


def _amount(word: str) -> str:
    word = word.lower()
    return {"no": "0", "a single": "1"}.get(word) or (str(NUMBERS.index(word)) if word in NUMBERS else word)


class Statements:
    def __init__(self, world: World) -> None:
        self._world = world
        self._views: defaultdict[Fact, set[str | None]] = defaultdict(set)
        self._facts: defaultdict[str, list[Fact]] = defaultdict(list)
        self._contents: list[Fact] = []
        for view, fact in world.others:
            if fact not in self._views:
                by_content = fact.subject in _BY_CONTENT and not fact.value.isdigit()
                (self._contents if by_content else self._facts[fact.subject]).append(fact)
            self._views[fact].add(view)
        self._subjects = {name: re.compile(_names(name), re.I) for name in self._facts}

    def claims(self, sentence: Sentence) -> Iterator[Claim]:
        yield from self._content_claims(sentence)
        text = sentence.text
        found = [(m.span(), s) for s, names in self._subjects.items() for m in names.finditer(text)]
        found.sort(key=lambda each: (each[0][0], -each[0][1]))
        found = [f for n, f in enumerate(found) if not n or f[0][0] >= found[n - 1][0][1]]
        # In "2 squares in the left box, 1 in the right box", what is said precedes each subject.
        trailing = bool(found and re.search(rf"\b(?:{_NUMBER})\b.* (?:in|on) (?:the )?$", text[: found[0][0][0]], re.I))
        for number, ((start, end), subject) in enumerate(found):
            previous = found[number - 1][0][1] if number else 0
            following = found[number + 1][0][0] if number + 1 < len(found) else len(text)
            left = previous if trailing or len(found) == 1 else end
            right = start if trailing and len(found) > 1 else following
            part = " " * left + text[left:start] + " " * (end - max(left, start)) + text[end:right]
            part = part if left < end else " " * left + text[left:right]
            yield from self._counts(sentence, part, subject)
            yield from self._values(sentence, part, subject)

    def _claim(self, fact: Fact, true: bool, negated: bool) -> Claim:
        views = self._views[fact]
        seen = views != {None}
        states = (fact,) if true and not negated else ()
        relevant = any(map(self._world.matters, views))
        about = frozenset([(fact.subject, fact.attribute)])
        error = "visual perception" if seen else "visual reasoning"
        return Claim(true != negated, seen, states, about, relevant, error)

    def _counts(self, sentence: Sentence, part: str, subject: str) -> Iterator[Claim]:
        counted = [fact for fact in self._facts[subject] if fact.value.isdigit()]
        for fact in sorted(counted, key=lambda fact: -len(fact.attribute)):
            what = _phrase(fact.attribute)
            forms = [rf"\b({_NUMBER}) {what}(?! touch| on| at| with)", rf"(?:^\W*|of |[,;:] ){what}(?: \w+)?(?: is|:| =) ({_NUMBER})\b"]
            if fact.attribute in _PLAIN_COUNTS and len(counted) == 1:
                forms.append(rf"(?:\b(?:has|is|shows|contains|with)|:) (?:not |exactly |only )?({_NUMBER})\b")
            for form in forms:
                for found in re.finditer(form, part, re.I):
                    at = found.start(1)
                    if not (_BOUNDED.search(sentence.clause_before(at)) or sentence.reported(at)):
                        yield self._claim(fact, _amount(found[1]) == fact.value, sentence.negated(at))
                part = re.sub(form, lambda found: " " * len(found[0]), part, flags=re.I)

    def _values(self, sentence: Sentence, part: str, subject: str) -> Iterator[Claim]:
        facts = [fact for fact in self._facts[subject] if not fact.value.isdigit()]
        held = " ".join(fact.value for fact in facts)
        for fact in facts:
            exact = re.I if len(fact.value) > 1 else re.NOFLAG
            if found := re.search(_phrase(fact.value), part, exact):
                yield self._claim(fact, True, sentence.negated(found.start()))
                continue
            for rival in self._rivals(fact):
                found = re.search(_phrase(rival), part, exact)
                if found and not re.search(_phrase(rival), held, re.I):
                    if not sentence.reported(found.start()):
                        yield self._claim(fact, False, sentence.negated(found.start()))
                    break

    def _rivals(self, fact: Fact) -> list[str]:
        """Values that the attribute could have had."""
        family = next((family for family in _FAMILIES if fact.value.lower() in family), ())
        alike = (other.value for other in self._views if other.attribute == fact.attribute)
        spelling = {"grey": "gray", "gray": "grey", "anticlockwise": "counterclockwise"}
        return [v for v in dict.fromkeys((*family, *alike)) if v != spelling.get(fact.value) and not v.isdigit()]

    def _content_claims(self, sentence: Sentence) -> Iterator[Claim]:
        for fact in self._contents:
            heading, _, body = fact.value.partition(": ")
            found = re.search(_phrase(heading), sentence.text, re.I)
            words = [w for w in re.findall(r"\w{3,}", body.lower()) if w not in ORDINARY]
            quoted = [m for w in words if (m := re.search(_phrase(w), sentence.text, re.I))]
            found = found or (quoted[0] if len(quoted) > 1 else None)
            if found and (sentence.scene or fact.value != "void"):
                there = sentence.scene in (None, *self._views[fact])
                claim = self._claim(fact, there, sentence.negated(found.start()))
                yield claim._replace(relevant=claim.relevant or fact.value == "void")
