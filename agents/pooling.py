"""From several replies to one candidate and its confidence, with no use of the ground truth."""

import math
from collections.abc import Sequence
from statistics import fmean

from agents.backends.base import Reply, Token
from agents.reading import usable_text
from agents.trace import Assessment
from escape_env.answers import read_answer
from escape_env.answers.text import Reading
from levels.question import KEYED_TASKS, Question

# Keeps log-odds finite: plus infinity in a calibration means a room that failed.
_EDGE = 1e-12
FLOOR = 0.5


def log_odds(probability: float) -> float:
    """Spreads out probabilities near 1, where rounding would make ties."""
    if probability <= 0:
        return -math.inf
    probability = min(probability, 1 - _EDGE)
    return math.log(probability) - math.log1p(-probability)


def answer_tokens(reply: Reply, reading: Reading) -> list[Token]:
    """The tokens that spell the answer, without the words around it, if all were measured."""
    found, start = [], 0
    for token in reply.tokens or ():
        end = start + len(token.text)
        if any(start < last and first < end for first, last in reading.spans):
            found.append(token)
        start = end
    return found if all(math.isfinite(token.logprob) for token in found) else []


def _margin(token: Token) -> float:
    return token.margin if token.margin and math.isfinite(token.margin) else 0.0


def pool(
    lock: str, question: Question, replies: Sequence[Reply], variants: int, logprobs: bool
) -> Assessment:
    """Pool replies that come grouped by prompt variant.

    The candidate is the parsed answer with the most support. A reply that gives another answer,
    or none, adds nothing to any score of the candidate.
    """
    readings = [read_fitting(reply, question) for reply in replies]
    values = tuple(reading.value if reading else None for reading in readings)
    measures = {"agreement": [float(value is not None) for value in values]}
    if logprobs:
        spelt = [
            answer_tokens(reply, reading) if reading else []
            for reply, reading in zip(replies, readings, strict=True)
        ]
        measures["probability"] = [
            math.exp(min(0, sum(token.logprob for token in tokens))) if tokens else 0.0
            for tokens in spelt
        ]
        measures["margin"] = [fmean(map(_margin, tokens)) if tokens else 0.0 for tokens in spelt]
    weights = measures["probability" if logprobs else "agreement"]
    support: dict[str, float] = {}
    for value, weight in zip(values, weights, strict=True):
        if value is not None:
            support[value] = support.get(value, 0.0) + weight
    candidate = max(support, key=support.__getitem__, default=None)

    backers = [at for at, value in enumerate(values) if value == candidate]
    per_variant = len(replies) // variants
    scores, variant_scores = {}, {}
    for name, measured in measures.items():
        backing = [measured[at] if at in backers else 0.0 for at in range(len(replies))]
        scores[name] = log_odds(fmean(backing))
        variant_scores[name] = tuple(
            log_odds(fmean(backing[at : at + per_variant]))
            for at in range(0, len(replies), per_variant)
        )
    if logprobs:
        # Where real errors are rare, a calibrated rule spends what is left of alpha on wild
        # guesses. This score takes them out of its reach.
        likely = scores["probability"] >= log_odds(FLOOR)
        scores["floored"] = scores["probability"] if likely else -math.inf
        variant_scores["floored"] = (
            variant_scores["probability"] if likely else (-math.inf,) * variants
        )
    return Assessment(
        lock=lock,
        task=question.task,
        candidate=candidate,
        reply=usable_text(replies[max(backers, key=weights.__getitem__)]),
        readings=values,
        scores=scores,
        variant_scores=variant_scores,
        option_probabilities=_spread(question, values, weights),
    )


def read_fitting(reply: Reply, question: Question) -> Reading | None:
    """A code that is too long or short for the lock cannot be right, so it is no candidate."""
    reading = read_answer(usable_text(reply), question)
    exact = question.task not in KEYED_TASKS
    if reading and exact and question.length not in (None, len(reading.value)):
        return None
    return reading


def add_votes(assessment: Assessment, votes: Sequence[float]) -> Assessment:
    """Add the 0/1 prompts as one more score. With no candidate there is nothing to commit."""
    votes = [vote if assessment.candidate is not None else 0.0 for vote in votes]
    return assessment.model_copy(
        update={
            "scores": assessment.scores | {"vote": log_odds(fmean(votes))},
            "variant_scores": assessment.variant_scores | {"vote": tuple(map(log_odds, votes))},
        }
    )


def _spread(
    question: Question, values: Sequence[str | None], weights: Sequence[float]
) -> dict[str, float]:
    """A distribution over a closed list: what a reply does not give its choice goes to the rest."""
    options = ("true", "false") if question.task == "true_false" else question.options
    if len(options) < 2:
        return {}

    def share(option: str, value: str | None, weight: float) -> float:
        if value not in options:
            return 1 / len(options)
        return weight if option == value else (1 - weight) / (len(options) - 1)

    return {
        option: fmean(share(option, *reply) for reply in zip(values, weights, strict=True))
        for option in options
    }
