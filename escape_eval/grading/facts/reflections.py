"""Where a reply goes back over its work, and whether that did any good."""

import re
from collections.abc import Sequence

from escape_eval.grading.facts.sentence import Claim, cue
from escape_eval.grading.schema import Reflection

_REFLECTS = re.compile(
    r"^\W*(?:but |oh,? |no,? |hmm+\W+)?(?:wait|actually|hold on|hang on|oops|sorry|correction|"
    r"scratch that|alternatively|checking|verifying|confirming)\b"
    r"|\b(?:double[ -]?check\w*|re-?(?:check|read|count|examin|consider|think|visit|do)\w*|"
    r"second (?:thought|look)s?|closer (?:look|inspection)|on reflection|sanity|"
    r"(?:look|check|read|count|go)\w* (?:[\w']+ ){0,4}(?:again|once more|back|more closely)|"
    r"(?:let me|let's|let us|I should|I need to|I'll|I will|to) (?:just )?"
    r"(?:verify|confirm|make sure|be sure|correct)|mis(?:read|count\w*|take|took)|I was wrong)\b",
    re.I,
)
_PROPOSES = cue(r"let me|let's|let us|should|need to|will|I'll|ought|want to|maybe|perhaps|could")
_REACH = 2


def reflections(
    steps: Sequence[str], claims: Sequence[Sequence[Claim]], final: int | None
) -> tuple[Reflection, ...]:
    """A reflection runs from its cue to its first claims. `final` is the step with the answer."""
    found, done = [], 0
    for number, step in enumerate(steps):
        if number < done or not _REFLECTS.search(step):
            continue
        last = number
        while not claims[last] and last + 1 < min(len(steps), number + _REACH + 1):
            if last + 1 == final:
                break
            last += 1
        done = last + 1
        earlier = [claim for made in claims[:number] for claim in made]
        found.append(_weigh(number, steps[number : last + 1], claims[last], earlier))
    return tuple(found)


def _weigh(
    number: int, steps: Sequence[str], made: Sequence[Claim], earlier: Sequence[Claim]
) -> Reflection:
    if not made:
        # Words after the proposal may be a check that this judge cannot read.
        if len(steps) == 1 and _PROPOSES.search(steps[0]):
            return Reflection(step=number, valid=False, error="incompleteness")
        return Reflection(step=number, valid=None)
    if wrong := [claim for claim in made if not claim.true]:
        same = [old for old in earlier if any(old.about & claim.about for claim in wrong)]
        spoilt = same and all(old.true for old in same)
        return Reflection(
            step=number, valid=False, error="interference" if spoilt else "ineffective"
        )
    known = {told for claim in earlier if claim.true for told in claim.states}
    slips = {term for claim in earlier if not claim.true for term in claim.about}
    if any(set(claim.states) - known or claim.about & slips for claim in made):
        return Reflection(step=number, valid=True)
    return Reflection(step=number, valid=False, error="repetition")
