"""A confidence that the model states in words: a score that needs no log-probabilities."""

import random
import re
from collections.abc import Sequence
from statistics import fmean

from agents.backends.base import ImagePart, Reply
from agents.backends.thinking import cut_tokens
from agents.pooling import log_odds
from agents.reading import usable_text
from agents.trace import Assessment

STATED, STATED_AGREEMENT = "stated", "stated-agreement"
STATED_TOKENS = 12
# In log-odds: far less than lies between any two confidences that a model would state.
_TIE_WIDTH = 1e-6
_STATEMENT = re.compile(
    r"[*_\"(\[]{0,3}\bconfidence(?: level| score)?[*_\"]{0,3} ?(?:[:=]|is\b|(?=\d))(.*)", re.I
)
_NUMBER = re.compile(r"([0-9]{1,3}(\.[0-9]{1,9})?) ?(%|percent|/ ?100)?")


def split_stated(reply: Reply) -> tuple[Reply, float]:
    """The reply without its statements of confidence, and that confidence from 0 to 1.

    It is 0 unless there is a statement, and all of them give the same one number in range.
    """
    text = usable_text(reply)
    found = list(_STATEMENT.finditer(text))
    if not found:
        return reply, 0.0
    edges = [0, *(edge for each in found for edge in each.span()), len(text)]
    spans = list(zip(edges[::2], edges[1::2], strict=True))
    rest = {
        "text": "".join(text[start:end] for start, end in spans),
        "tokens": reply.tokens and cut_tokens(reply.tokens, spans),
        "finish": "stop",
    }
    shares = {read_share(each[1]) for each in found}
    return reply.model_copy(update=rest), shares.pop() if len(shares) == 1 else 0.0


def read_share(text: str) -> float:
    """From "85", "85%" or "0.85". Anything else is 0."""
    found = _NUMBER.fullmatch(text.lstrip(' *_"\t').rstrip(' *_"\t\r\n.,)]}'))
    if not found or (number := float(found[1])) > 100:
        return 0.0
    return number if found[2] and not found[3] and number <= 1 else number / 100


def add_stated(assessment: Assessment, shares: Sequence[float], variants: int) -> Assessment:
    """`shares` has one for each reply. Those that give another answer lower only one score."""
    candidate = assessment.candidate
    backing = [
        share if candidate is not None and reading == candidate else None
        for share, reading in zip(shares, assessment.readings, strict=True)
    ]
    size = len(backing) // variants
    groups = [backing[at : at + size] for at in range(0, len(backing), size)]
    scores, variant_scores = dict(assessment.scores), dict(assessment.variant_scores)
    for name, mean in ((STATED, _among_backers), (STATED_AGREEMENT, _among_all)):
        scores[name] = log_odds(mean(backing))
        variant_scores[name] = tuple(log_odds(mean(group)) for group in groups)
    return assessment.model_copy(update={"scores": scores, "variant_scores": variant_scores})


def _among_backers(backing: Sequence[float | None]) -> float:
    return fmean([share for share in backing if share is not None] or [0.0])


def _among_all(backing: Sequence[float | None]) -> float:
    return fmean(share or 0.0 for share in backing)


def untied(assessment: Assessment, seed: int, first: ImagePart) -> Assessment:
    """Models state round numbers, and a rule cannot commit at one that wrong answers share.

    So each episode's stated scores are lowered by one tiny random amount. The first picture is in
    the draw, so that it differs between rooms also in a loop that always gives the same seed.
    """
    less = _TIE_WIDTH * random.Random(f"stated/{seed}/{first.digest}").random()
    names = [name for name in (STATED, STATED_AGREEMENT) if name in assessment.scores]
    scores = {name: assessment.scores[name] - less for name in names}
    variants = {n: tuple(score - less for score in assessment.variant_scores[n]) for n in names}
    return assessment.model_copy(
        update={
            "scores": assessment.scores | scores,
            "variant_scores": assessment.variant_scores | variants,
        }
    )
