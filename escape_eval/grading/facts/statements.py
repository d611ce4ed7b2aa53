"""Claims about any other fact, found by the words of its subject, attribute and value."""

import re
from collections import defaultdict
from collections.abc import Iterator

from escape_env.answers.words import NUMBERS, ORDINARY
from escape_eval.grading.facts.phrases import names_of, phrase
from escape_eval.grading.facts.sentence import NEGATION, Claim, Sentence
from escape_eval.grading.facts.world import CaseFacts
from levels.puzzles.marks import COLOURS, SHAPES
from levels.question import Fact

_NUMBER = "|".join((r"\d{1,4}", *NUMBERS, "no", "a single"))
_FAMILIES = (
    (*COLOURS, "white", "grey", "orange", "purple", "brown"),
    (*SHAPES, "pentagon", "hexagon", "cross", "arrow"),
    ("horizontal", "vertical"),
    ("open", "closed"),
)
_PLAIN_COUNTS = ("count", "number", "value")
# What distractors show. They are named by their content, as in "a painting of an orchard".
_BY_CONTENT = ("notice", "chart", "picture", "ornament", "clue")
_BOUNDED = re.compile(r"(?:least|most|than) $|\b(?:statement|claims?|needs?|requires?)\b", re.I)
_TRAILING = re.compile(rf"\b(?:{_NUMBER})\b[^,;:]{{0,60}} (?:in|on) (?:the )?$", re.I)


def _amount(word: str) -> str:
    word = word.lower()
    return {"no": "0", "a single": "1"}.get(word) or (
        str(NUMBERS.index(word)) if word in NUMBERS else word
    )


class Statements:
    def __init__(self, world: CaseFacts) -> None:
        self._world = world
        self._views: defaultdict[Fact, set[str | None]] = defaultdict(set)
        for view, fact in world.others:
            self._views[fact].add(view)
        self._contents = [fact for fact in self._views if _is_content(fact)]
        # By subject, then attribute. Two views may each have a "panel 1".
        self._facts: dict[str, dict[str, list[Fact]]] = {}
        # Those that bear on the question come first, and win a name that others share.
        for fact in sorted(self._views, key=lambda f: not any(map(world.matters, self._views[f]))):
            if not _is_content(fact) and fact.attribute != "rule" and fact.subject != "answer":
                self._facts.setdefault(fact.subject, {}).setdefault(fact.attribute, []).append(fact)
        self._subjects = {name: re.compile(names_of(name), re.I) for name in self._facts}

    def claims(self, sentence: Sentence) -> Iterator[Claim]:
        yield from self._content_claims(sentence)
        for subject, part in self._parts(sentence.text):
            yield from self._counts(sentence, part, subject)
            yield from self._values(sentence, part, subject)

    def _parts(self, text: str) -> Iterator[tuple[str, str]]:
        """Each subject named, and the text with all but what is said of it blanked out."""
        found = [(m, name) for name, names in self._subjects.items() for m in names.finditer(text)]
        named: list[tuple[re.Match[str], str]] = []
        for match, name in sorted(found, key=lambda each: (each[0].start(), -each[0].end())):
            if not named or match.start() >= named[-1][0].end():
                named.append((match, name))
        edges = [0, *(edge for match, _ in named for edge in match.span()), len(text)]
        # In "2 squares in the left box, 1 in the right box", what is said precedes its subject.
        trailing = _TRAILING.search(text[: edges[1]])
        for number, (_, name) in enumerate(named):
            previous, start, end, following = edges[2 * number : 2 * number + 4]
            before = text[previous:start] if trailing or len(named) == 1 else ""
            after = text[end:following] if not trailing or len(named) == 1 else ""
            yield name, before.rjust(start).ljust(end) + after

    def _claim(self, facts: list[Fact], said: str | None, negated: bool) -> Claim:
        """That the attribute of `facts` has the value `said`."""
        true = [fact for fact in facts if fact.value == said]
        views = {view for fact in true or facts for view in self._views[fact]}
        seen = views != {None}
        return Claim(
            bool(true) != negated,
            seen,
            () if negated else tuple(true),
            frozenset([(facts[0].subject, facts[0].attribute)]),
            any(map(self._world.matters, views)),
            "visual perception" if seen else "visual reasoning",
        )

    def _counts(self, sentence: Sentence, part: str, subject: str) -> Iterator[Claim]:
        counted = {a: f for a, f in self._facts[subject].items() if f[0].value.isdigit()}
        for attribute in sorted(counted, key=len, reverse=True):
            what = re.sub("item|block", "(?:item|block|object|shape|thing)", phrase(attribute))
            forms = [
                rf"(?:^\W*|of |[,;:] |shows ){what}(?: \w+)?(?: is|:| =) ({_NUMBER})\b",
                rf"\b({_NUMBER}) {what}(?! (?:not )?touch| on top| at the| with at)",
            ]
            if attribute in _PLAIN_COUNTS and len(counted) == 1:
                forms.append(
                    rf"(?:\b(?:has|is|shows|contains|with)|:) (?:not |only )?({_NUMBER})\b"
                )
            for form in forms:
                for found in re.finditer(form, part, re.I):
                    at = found.start(1)
                    if not (_BOUNDED.search(sentence.clause_before(at)) or sentence.reported(at)):
                        negated = bool(
                            NEGATION.search(
                                part[max(0, at - 16) : at].rpartition(" and ")[2].rpartition(",")[2]
                            )
                        )
                        yield self._claim(counted[attribute], _amount(found[1]), negated)
                part = re.sub(form, lambda found: " " * len(found[0]), part, flags=re.I)

    def _values(self, sentence: Sentence, part: str, subject: str) -> Iterator[Claim]:
        worded = {a: f for a, f in self._facts[subject].items() if not f[0].value.isdigit()}
        held = " ".join(fact.value for facts in worded.values() for fact in facts)
        for attribute, facts in worded.items():
            own = [fact.value for fact in facts]
            rivals = [value for value in self._rivals(facts[0]) if value not in own]
            start, end = 0, len(part)
            if named := re.search(rf"{phrase(attribute)}", part, re.I):
                others = "|".join(
                    [";", *(phrase(a) for a in self._facts[subject] if a != attribute)]
                )
                stop = re.compile(others, re.I).search(part, named.end())
                stretch = (named.end(), stop.start() if stop else end)
                start, end = stretch if _find([*own, *rivals], part, *stretch) else (start, end)
            if not start:
                # Another attribute may account for the word.
                rivals = [value for value in rivals if not _find([value], held, 0, len(held))]
            found = _find(own, part, start, end) or _find(rivals, part, start, end)
            if found and not sentence.reported(found[1]):
                yield self._claim(facts, found[0], sentence.negated(found[1]))

    def _rivals(self, fact: Fact) -> list[str]:
        """Values that the attribute could have had."""
        family = next((family for family in _FAMILIES if fact.value.lower() in family), ())
        alike = (other.value for other in self._views if other.attribute == fact.attribute)
        return [value for value in dict.fromkeys((*family, *alike)) if not value.isdigit()]

    def _content_claims(self, sentence: Sentence) -> Iterator[Claim]:
        text = sentence.text
        for fact in self._contents:
            heading, _, body = fact.value.partition(": ")
            words = [w for w in re.findall(r"\w{3,}", body.lower()) if w not in ORDINARY]
            quoted = [m for word in words if (m := re.search(phrase(word), text, re.I))]
            found = re.search(phrase(heading), text, re.I) or (quoted[0] if quoted[1:] else None)
            if found and (sentence.scene or fact.value != "void"):
                there = sentence.scene in (None, *self._views[fact])
                claim = self._claim(
                    [fact], fact.value if there else None, sentence.negated(found.start())
                )
                yield claim._replace(relevant=claim.relevant or fact.value == "void")


def _is_content(fact: Fact) -> bool:
    return fact.subject in _BY_CONTENT and not fact.value.isdigit() and fact.attribute != "rule"


def _find(values: list[str], text: str, start: int, end: int) -> tuple[str, int] | None:
    """The longest of the values that stands in a stretch of text, and where."""
    for value in sorted(values, key=len, reverse=True):
        pattern = re.compile(phrase(value), re.I if len(value) > 1 else re.NOFLAG)
        if found := pattern.search(text, start, end):
            return value, found.start()
    return None
