"""Confidences from a recording or a live step: a measured score, or the fitted combination."""

import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from agents.stated import STATED, STATED_AGREEMENT
from escape_eval.calibration.schema import COMBINED, OWN, Calibration, Combination
from escape_eval.store.families import identify
from levels.errors import UserError

log = logging.getLogger(__name__)

# A server that leaves log-probabilities out this seldom is taken to do so in play as well.
_MOST_UNMEASURED = 0.02
# Log-odds are cut here before they are combined, so that no one score swamps the others.
_WIDEST = 8.0
_RIDGE = 1.0
_MEANINGS = dict.fromkeys(
    ("probability", "floored"), "the model's mean probability of its answer"
) | {
    "margin": "the mean lead of the answer's tokens over the next best",
    "agreement": "the share of replies that give the same answer",
    "vote": "the mean vote for answering now",
    STATED: "the confidence that the model states",
    STATED_AGREEMENT: "the mean stated confidence, with 0 for a reply that disagrees,",
    COMBINED: "the fitted probability that the answer is right",
}


def _feature(score: float) -> float:
    return max(-_WIDEST, min(_WIDEST, score))


@dataclass(frozen=True)
class Confidence:
    """Picks one number out of a step's scores, in the same way live and in replay."""

    score: str
    combination: Combination | None = None

    @classmethod
    def of(cls, recording: Calibration, score: str | None = None) -> "Confidence":
        score = score or recording.score
        if score not in recording.scores:
            recorded = ", ".join(recording.scores) or "none"
            raise UserError(f"the score {score!r} was not recorded; the recorded ones: {recorded}")
        return cls(score, recording.combination if score == COMBINED else None)

    def __call__(self, candidate: str | None, scores: Mapping[str, float]) -> float:
        if candidate is None:
            return -math.inf
        weights = self.combination.weights if self.combination else {self.score: 1.0}
        if lacking := weights.keys() - scores.keys():
            raise UserError(f"the score {min(lacking)!r} was not measured in this run")
        if any(math.isnan(scores[name]) for name in weights):
            return -math.inf
        if self.combination is None:
            return scores[self.score]
        if all(score == -math.inf for score in scores.values()):
            return -math.inf  # It failed the screen.
        terms = (weight * _feature(scores[name]) for name, weight in weights.items())
        return self.combination.bias + math.fsum(terms)

    def at(self, probability: float) -> float:
        """A probability on this score's scale."""
        return probability if self.score == OWN else math.log(probability / (1 - probability))

    @property
    def likely(self) -> float:
        """A rule that may give up waits for a confidence above this."""
        return self.at(0.5)

    def in_words(self, threshold: float) -> str:
        """When a rule with this threshold commits."""
        if threshold == math.inf:
            return "never commits"
        what = _MEANINGS.get(self.score)
        if threshold == -math.inf:
            least = "is at least 50%" if self.score == "floored" else "is above 0"
            when = f"as soon as {what} {least}" if what else "at any confidence but minus infinity"
            return f"commits {when}, since wrong answers that sure were rare in these rooms"
        if what is None:
            return f"commits at a confidence above {threshold:.6g}"
        doubt = 100 * (1 - math.tanh(threshold / 2)) / 2
        # Enough places to tell 99.97% from 100%.
        places = min(6, max(1, 1 - math.floor(math.log10(max(doubt, 1e-9)))))
        share = f"{100 - doubt:.{places}f}".rstrip("0").rstrip(".")
        tie = "; a draw decides at exactly that" if self.score.startswith(STATED) else ""
        return f"commits when {what} is above {share}% (log-odds {threshold:.3g}){tie}"


def require_measured(recording: Calibration, score: str) -> None:
    """An answer with no log-probabilities, or NaN for them, scores minus infinity.

    If that befell the calibration and not the play, its threshold would let any answer through.
    """
    name = "probability" if score in ("floored", COMBINED) else score
    if name not in ("probability", "margin"):
        return
    backers = [
        measured
        for room in recording.rooms
        for step in room.steps
        for agreed, measured in zip(
            step.variant_scores.get("agreement", ()),
            step.variant_scores.get(name, ()),
            strict=False,
        )
        if agreed > -math.inf
    ]
    if lacking := backers.count(-math.inf):
        fact = f"{lacking} of the calibration's {len(backers)} answers have no measured {name}"
        if lacking > _MOST_UNMEASURED * len(backers):
            raise UserError(
                f"{fact} (log-probabilities were missing or NaN), so its threshold means nothing; "
                "record it again, in another folder and with --no-cache, or use --score agreement"
            )
        log.warning("%s; the guarantee needs that to be no rarer in play", fact)


def require_train(recording: Calibration) -> None:
    if recording.split != "train":
        raise UserError(
            f"scores are fitted and chosen on train rooms only, and these are {recording.split} "
            "rooms: choosing on them would void the guarantee. Record some with --split train"
        )


def fit_combination(train: Calibration) -> Combination:
    """Ridge logistic regression of a step's correctness on its measured scores."""
    from scipy.optimize import minimize
    from scipy.special import expit

    require_train(train)
    names = list(train.variants)
    steps = [step for room in train.rooms for step in room.steps if step.candidate is not None]
    right = np.array([step.correct for step in steps], dtype=np.float64)
    if len(set(right)) < 2:
        raise UserError("a combination needs train rooms with both right and wrong candidates")
    features = np.array([[*(_feature(step.scores[name]) for name in names), 1] for step in steps])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = features @ weights
        value = (np.logaddexp(0, logits) - right * logits).sum() + _RIDGE * weights @ weights / 2
        return value, features.T @ (expit(logits) - right) + _RIDGE * weights

    *weights, bias = minimize(loss, np.zeros(len(names) + 1), jac=True, method="L-BFGS-B").x
    return Combination(
        version=1,
        weights=dict(zip(names, weights, strict=True)),
        bias=bias,
        fitted_on=tuple(map(identify, train.rooms)),
    )
