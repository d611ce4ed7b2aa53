"""What an agent did and thought at one step, as it goes into the log."""

from typing import Literal

from pydantic import Field

from agents.backends.base import Reply, WholeText
from levels.frozen import Frozen, optional

Reason = Literal["committed", "forced", "gave up"]

REASK = "reask"
"""The purpose of a call that asks for the final answer alone."""
# Older logs name a fallback only by how its note ends.
_FALLBACKS_BY_NOTE = {
    "no action, so one was drawn at random": "random action",
    "no action, so the likeliest was taken": "likeliest action",
    "no one view, so the likeliest was taken": "likeliest view",
    "no one view, so the first was taken": "first view",
}


class Call(Frozen):
    """One request to a model, for one or more prompts after a shared context."""

    purpose: str
    """ "answer", "caption", "vote" and so on."""
    model: str
    context: tuple[WholeText, ...]
    """The context's parts. An image stands as "<image NAME>"."""
    prompts: tuple[WholeText, ...]
    replies: tuple[Reply, ...] = ()
    continuations: tuple[WholeText, ...] = ()
    logprobs: tuple[tuple[float, ...], ...] = ()
    """For a scoring call: a row for each prompt, a column for each continuation."""
    images: int | None = optional(None)
    """How many images each request carried, where `context` holds only what is new."""


class Assessment(Frozen):
    """The prompt variants' replies, pooled into one candidate. Higher scores are surer."""

    lock: str
    task: str
    candidate: str | None
    """The parsed answer with the most support, or None if no reply could be read."""
    reply: WholeText
    """The reply that a commit submits."""
    readings: tuple[str | None, ...]
    """The parsed answer of each reply."""
    scores: dict[str, float]
    """The pooled confidence in the candidate, under each score that was measured."""
    variant_scores: dict[str, tuple[float, ...]]
    """Each variant's confidence in that same candidate."""
    option_probabilities: dict[str, float] = Field(default_factory=dict)
    """For a closed list of answers: the support for each, summing to 1."""


class Verdict(Frozen):
    """A stop rule's decision."""

    commit: bool
    confidence: float
    p_value: float | None = None
    alpha: float | None = None


class Held(Frozen):
    """An answer that was kept from the room, so that the model chose again within the step."""

    assessment: Assessment
    verdict: Verdict | None = None
    calls: int
    """How many of the step's calls had been made by then."""


class Trace(Frozen):
    calls: tuple[Call, ...] = ()
    held: tuple[Held, ...] = optional(())
    assessment: Assessment | None = None
    votes: tuple[float, ...] = ()
    """Each 0/1 prompt's probability of "1" (commit)."""
    verdict: Verdict | None = None
    reason: Reason | None = None
    """Why exploring ended here: the stop rule fired or gave up, or the views or steps ran out."""
    after_decision: bool = False
    """This look only fetches an image for an answer that is already decided on."""
    notes: tuple[WholeText, ...] = ()
    """Anything that a reader should know, such as a context that had to be shortened."""
    fallbacks: tuple[str, ...] = optional(())
    """The kind of each choice that was made for the model, such as "random action"."""

    @property
    def assessments(self) -> list[Assessment]:
        return [*(one.assessment for one in self.held), *filter(None, [self.assessment])]

    def fallback_kinds(self) -> tuple[str, ...]:
        return self.fallbacks or tuple(
            kind
            for note in self.notes
            for ending, kind in _FALLBACKS_BY_NOTE.items()
            if note.endswith(ending)
        )
