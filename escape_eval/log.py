"""The record of an episode: one line of `episodes.jsonl`.

It holds the ground truth too, so scores, diagnoses and grades need neither level nor model.
"""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field, FiniteFloat, ValidationInfo, field_validator

from agents.backends.base import WholeText
from agents.reader import Extraction
from agents.trace import Call, Reason, Trace
from escape_env.engine import Attempt, Outcome
from escape_env.evidence import route, settled_at
from escape_env.pointing import Look
from levels.boxes import WHOLE, Box
from levels.frozen import Frozen, optional
from levels.question import Fact
from levels.schema import Lock, labelled


class Step(Frozen):
    view: str
    """What was in front of the player when it chose the action."""
    window: Box = optional(WHOLE)
    """The part of it, after a zoom."""
    seen: tuple[str, ...]
    action: str
    message: str
    """The environment's response."""
    invalid: bool = False
    reward: FiniteFloat = 0.0
    attempt: Attempt | None = None
    trace: Trace = Trace()
    extraction: Extraction | None = optional(None)
    """From `escape score --reader`. The attempt's marks are then for this text."""


class Episode(Frozen):
    version: Literal[1]
    index: int
    """The level's place in the run's source."""
    level: str
    family: str
    fingerprint: str
    task: str
    tags: dict[str, str]
    seed: int
    error: WholeText | None = None
    """Set if play broke off. Such an episode has no outcome, and is never a wrong answer."""
    outcome: Outcome | None = None
    score: FiniteFloat = 0.0
    strict: int = 0
    looks: int = 0
    """Inspections, zooms and clicks before the agent decided to answer."""
    images: int = 0
    """Different views and zooms consumed in all, the main scene included."""
    hints: int = 0
    steps: tuple[Step, ...] = ()
    labels: dict[str, str] = optional({})
    """The scenes' labels, where an answer names scenes."""
    locks: tuple[Lock, ...] = ()
    scenes: tuple[str, ...] = ()
    facts: dict[str, tuple[Fact, ...]] = Field(default_factory=dict)
    """What each view displays."""
    shortest: int | None = None
    """Steps in the shortest solution, where it is known."""
    seconds: float = 0.0
    extent: int | None = optional(None)
    """Where zoom and click were on: their coordinates ran from 0 to this."""

    def looks_by(self, step: int) -> list[Look]:
        """All that the player had seen when it chose that step's action, in order."""
        return list(dict.fromkeys(Look(one.view, one.window) for one in self.steps[: step + 1]))

    @field_validator("locks")
    @classmethod
    def _know_labels(cls, locks: tuple[Lock, ...], info: ValidationInfo) -> tuple[Lock, ...]:
        return labelled(locks, info.data.get("labels", {}))

    def with_labels(self, labels: dict[str, str]) -> Self:
        return self.model_copy(update={"labels": labels, "locks": labelled(self.locks, labels)})

    @property
    def fewest_looks(self) -> int | None:
        """The oracle's, zooms included. None in a whole room, or if none are known to settle it."""
        solution = self.locks[0].solution if self.locks and self.task != "escape" else None
        if not (solution and self.scenes):
            return None
        tour = route(solution, self.scenes, zoom=bool(self.extent))
        return len(tour) if settled_at(solution, [self.scenes[0], *tour]) else None

    @property
    def attempts(self) -> list[Attempt]:
        return [step.attempt for step in self.steps if step.attempt]

    @property
    def calls(self) -> Iterator[Call]:
        return (call for step in self.steps for call in step.trace.calls)

    @property
    def tokens(self) -> int:
        replies = (reply for call in self.calls for reply in call.replies)
        return sum(reply.prompt_tokens + reply.completion_tokens for reply in replies)

    @property
    def reason(self) -> Reason | None:
        """Why the agent last stopped exploring, if it has a stop rule."""
        reasons = [step.trace.reason for step in self.steps if step.trace.reason]
        return reasons[-1] if reasons else None

    @property
    def wrong_commit(self) -> bool:
        """Whether the stop rule committed a wrong answer: the event that alpha bounds."""
        reason = None
        for step in self.steps:
            reason = step.trace.reason or reason
            if step.attempt:
                if reason == "committed" and not step.attempt.strict:
                    return True
                reason = None
        return False
