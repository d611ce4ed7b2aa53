"""The link between an agent and a stop rule."""

from dataclasses import dataclass
from typing import Protocol

from agents.trace import Assessment, Verdict
from conformal import StopRule
from levels.errors import UserError


class Rule(Protocol):
    def decide(self, assessment: Assessment, seed: int) -> Verdict:
        """`seed` is the episode's, so a rule that breaks ties draws once for all its steps."""


@dataclass(frozen=True)
class ScoreRule:
    """A `conformal.StopRule`, applied to the score that it was fitted on."""

    rule: StopRule
    score: str = "probability"

    def decide(self, assessment: Assessment, seed: int) -> Verdict:
        if self.score not in assessment.scores:
            measured = ", ".join(assessment.scores)
            raise UserError(f"the score {self.score!r} was not measured; choose {measured}")
        confidence = assessment.scores[self.score]
        return Verdict(
            commit=bool(self.rule.should_commit(confidence)),
            confidence=confidence,
            p_value=float(self.rule.p_value(confidence)),
            alpha=self.rule.alpha,
        )
