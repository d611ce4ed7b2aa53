"""The link between an agent and a stop rule."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from agents.base import Agent
from agents.trace import Assessment, Verdict
from conformal import StopRule
from levels.errors import UserError


class Rule(Protocol):
    def decide(self, assessment: Assessment, seed: int) -> Verdict:
        """`seed` is the episode's, so a rule that breaks ties draws once for all its steps.

        If the rule has a true `abstains`, the agent gives no answer where it never commits.
        If it has `gives_up(assessments)`, that is asked about all of the lock's steps so far.
        """


def checked(rule: Rule | None) -> Rule | None:
    if rule is not None and not hasattr(rule, "decide"):
        raise UserError("rule needs a `decide` method: wrap a StopRule in agents.ScoreRule")
    return rule


def gives_up(rule: Rule | None, assessments: Sequence[Assessment]) -> bool:
    ask = getattr(rule, "gives_up", None)
    return bool(ask and ask(assessments))


def calibrates_on(agent: type[Agent]) -> str | None:
    """What the agent states. One that only takes a `rule` is assumed to record assessments."""
    takes = (inspect.signature(kind.__init__).parameters for kind in agent.__mro__)  # type: ignore[misc]
    return agent.calibrates_on or ("assessments" if any("rule" in t for t in takes) else None)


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
