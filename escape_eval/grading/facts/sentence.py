"""One step of a reply, prepared for the checks, and the claims that they find in it."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from escape_env.answers.text import plain
from escape_eval.grading.facts.terms import Term, TermAt, mentions, place
from escape_eval.grading.facts.world import CaseFacts
from escape_eval.grading.schema import StepError

MAX_STEP_CHARACTERS = 2000


def cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.I)


NEGATION = re.compile(
    r"n't\b|\b(?:not(?! only)|cannot|never|neither|nor|rather than|instead of|no(?![,.:]))\b", re.I
)
CLAUSE_END = re.compile(
    r"[,;]|\b(?:and|but|while|whereas|so|then|because|since|which|rather than|instead of)\b| - ",
    re.I,
)
# The writer quotes an earlier slip, and does not assert it.
REPORTED = cue(
    r"I(?: had|'d)?(?: \w+ly)? (?:said|wrote|thought|mis\w+|took|called|had|assumed|claimed)"
    r"|misread(?:ing)?|mistook|mistaken for|(?:as|than) I \w+"
)
_SUPPOSED = re.compile(r"\?\W*$|^\W*(?:if|suppose|assum\w+|what if)\b|\bwhether\b", re.I)
_HEDGED = cue("maybe|perhaps|might|could be|possibly|would|either|or|example|e\\.g")
_DISPLAYS = cue(
    "show\\w*|display\\w*|ha(?:s|ve)|contains?|holds?|reads?|says?|sees?|written|printed|lists?"
    "|there (?:is|are)|visible|marked|depicts?|features?|bears?|carries|found|reveals?"
)
_INFERS = cue(
    "so|therefore|thus|hence|using|following|applying|combin\\w+|according|means|gives?|giving"
    "|match\\w*|putting|yields?"
)
_MOVES_ON = re.compile(r"\b(?:while|whereas|another|other)\b|(?:;|\band) the \w+ \w+s\b", re.I)
_LIST_MARK = re.compile(r"^\W*(?:step )?(\d{1,2})[.):]\s+(?=\S)", re.I)
_ARTICLE = re.compile(r"\b(?:an?|the|some) $", re.I)
_BULLET = re.compile(r"[-*•] ")
_HEADING = re.compile(r"\W*scene ?\d+(?: \([^)]{1,30}\))?:?", re.I)
_ARROW = re.compile(r"[-=]+>|[→⇒➔⟶]")


class Claim(NamedTuple):
    true: bool
    seen: bool
    """Whether it is about what a view shows, and not about what follows."""
    states: tuple[Hashable, ...] = ()
    """What it tells, if it is true: atoms or facts."""
    about: frozenset[Hashable] = frozenset()
    relevant: bool = True
    error: StepError | None = None
    yields: tuple[Term, ...] = ()
    """The symbols of the answer that it works out, in the order that it gives them."""


@dataclass
class Sentence:
    text: str
    mentions: list[TermAt]
    scene: str | None
    """The one scene that it names."""
    describes: bool
    """Whether it says what a view shows, and draws no conclusion."""
    supposed: bool

    def gap(self, first: TermAt, second: TermAt) -> str:
        return self.text[first.end : second.start]

    def clause_before(self, position: int) -> str:
        """From the start of the clause. "Rather than" ends one clause and negates the next."""
        ends = list(CLAUSE_END.finditer(self.text, max(0, position - 200), position))
        return self.text[ends[-1].start() if ends else max(0, position - 200) : position]

    def negated(self, position: int) -> bool:
        return bool(NEGATION.search(self.clause_before(position)))

    def reported(self, position: int) -> bool:
        return bool(REPORTED.search(self.clause_before(position)))

    def is_read(self, position: int) -> bool:
        """Whether what stands here is given as seen."""
        return self.describes or bool(self.scene or _DISPLAYS.search(self.clause_before(position)))

    def bound_scene(self, position: int) -> str | None:
        """The scene that a claim here must be true of."""
        named = next((each.end for each in self.mentions if each.term.kind == "scene"), 0)
        between = self.text[min(named, position) : max(named, position)]
        return self.scene if self.describes and not _MOVES_ON.search(between) else None


def prepare_all(steps: Iterable[str], world: CaseFacts) -> Iterator[Sentence]:
    """Bullets under a heading such as "Scene 2:" are about that scene."""
    heading = None
    for step in steps:
        sentence = prepare(step[:MAX_STEP_CHARACTERS], world)
        if not _BULLET.match(step) or sentence.scene:
            heading = sentence.scene if _HEADING.fullmatch(sentence.text) else None
        elif heading:
            sentence.scene, sentence.describes = heading, not _INFERS.search(sentence.text)
        yield sentence


def prepare(step: str, world: CaseFacts) -> Sentence:
    text = _ARROW.sub("→", plain(step).text)
    text = re.sub(r"</?\w{1,10}>", " ", text).strip()
    found = []
    if mark := _LIST_MARK.match(text):
        text = " " * mark.end() + text[mark.end() :]
        if "step" not in mark[0].lower():
            found.append(TermAt(place(int(mark[1])), 0, mark.end(), soft=True))
    hedged = bool(_HEDGED.search(text))
    for mention in mentions(text, world.kinds):
        if mention.term == Term("place", "last"):
            mention = mention._replace(term=place(len(world.answer_ties)))
        # "It screws into the lamp" names no screw.
        absent = mention.term.kind == "thing" and mention.term not in world.terms
        if absent and not _ARTICLE.search(text, max(0, mention.start - 20), mention.start):
            continue
        found.append(mention._replace(soft=mention.soft or hedged))
    scenes = {each.term.value for each in found if each.term.kind == "scene"}
    labelled = re.search(r"scene ?\d+(?: \([^)]{1,30}\))?(?::| -)|^\W*(?:in|on) scene", text, re.I)
    describes = bool(_DISPLAYS.search(text) or labelled) and not _INFERS.search(text)
    scene = scenes.pop() if len(scenes) == 1 else None
    return Sentence(text, found, scene, describes, bool(_SUPPOSED.search(text)))
