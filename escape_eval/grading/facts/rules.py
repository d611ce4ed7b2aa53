"""Claims about a figure puzzle's rule. Its fact holds keywords: "number of dots", "by 1"."""

import re
from collections.abc import Iterator

from escape_eval.grading.facts.phrases import phrase
from escape_eval.grading.facts.sentence import Claim, Sentence, cue
from escape_eval.grading.facts.world import CaseFacts

_OPPOSITES = (
    (
        cue(r"(?:go\w*|went) up|increas\w+|ris\w+|grow\w*"),
        cue(r"(?:go\w*|went) down|decreas\w+|drop\w*|falls?"),
    ),
    (cue(r"(?<!-)clockwise"), cue(r"(?:anti|counter)-?clockwise")),
)
_ONE_PANEL = cue(r"(?:panel|row|option|piece) (?:\d|(?-i:[A-H]))")
_AMOUNT = re.compile(r"\d+")


def rule_claims(sentence: Sentence, world: CaseFacts) -> Iterator[Claim]:
    text = sentence.text
    for fact, wording in world.rules:
        words = fact.subject.removeprefix("number of ").split()
        # "Panel 1 has 1 group" is a description and no rule.
        bare = _ONE_PANEL.search(text)
        if bare or not all(re.search(phrase(word), text, re.I) for word in words):
            continue
        stated = re.search(phrase(fact.value), text, re.I)
        # The same words with another number, such as "by 2" for "by 1".
        form = _AMOUNT.sub("0", fact.value)
        if stated or (len(form) > 1 and re.search(phrase(form), _AMOUNT.sub("0", text), re.I)):
            true = bool(stated) and not _reverses(text, wording)
            negated = bool(stated and sentence.negated(stated.start())) and not re.search(
                r"not|never", wording
            )
            states = (fact,) if true and not negated else ()
            yield Claim(true != negated, False, states, frozenset([fact]), error="visual reasoning")


def _reverses(text: str, wording: str) -> bool:
    return any(
        right.search(wording) and wrong.search(text) and not right.search(text)
        for pair in _OPPOSITES
        for right, wrong in (pair, pair[::-1])
    )
