"""What a lock asks (public) and what opens it (secret until the episode ends)."""

from typing import Literal, Self

from pydantic import Field, model_validator

from levels.boxes import SLACK, Box, contains, longer_side
from levels.frozen import Frozen, optional

Task = Literal[
    "password",
    "sequence",
    "choice",
    "true_false",
    "prop_collection",
    "prop_usage",
    "password_clue",
]
# Scored by the items that a reply names (equation 7). The rest need an exact answer (equation 8).
KEYED_TASKS: tuple[Task, ...] = ("prop_collection", "prop_usage", "password_clue")

DIGITS = "0123456789"
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

Synonyms = tuple[str, ...]


class Question(Frozen):
    """All that a player may know about a lock before solving it."""

    task: Task
    text: str = Field(min_length=1)
    options: tuple[str, ...] = ()
    """The labels of a `choice` question."""
    alphabet: str = ""
    """The symbols on the lock's keypad, sorted. Empty if unknown."""
    length: int | None = Field(default=None, ge=1)
    """How many symbols the lock takes, if it shows that."""


class Fact(Frozen):
    """One checkable statement, such as subject "digit 5", attribute "colour", value "red"."""

    subject: str
    attribute: str
    value: str


class KeyStep(Frozen):
    """A step that a full solution must contain."""

    kind: Literal["see", "conclude"]
    text: str
    view: str | None = None
    facts: tuple[Fact, ...] = ()
    """The same statement as data, for judging without a model."""


class Shortcut(Frozen):
    """The wrong answer that a known lazy strategy gives."""

    kind: Literal["one_source", "echo", "decoy"]
    answer: str


class Sighting(Frozen):
    """One way to read a clue: any window on `view` that holds `box` and is at most `span` wide.

    The whole view is the window (0, 0, 1, 1), so a span of 1 or more needs no zoom.
    """

    clue: str
    view: str
    box: Box
    span: float = Field(gt=0)

    def met_by(self, view: str, window: Box) -> bool:
        near_enough = longer_side(window) <= self.span + SLACK
        return view == self.view and near_enough and contains(window, self.box)


class Solution(Frozen):
    """The ground truth of one question."""

    answer: str = ""
    """The exact answer. For a keyed task it is optional: a password that also counts."""
    keys: tuple[Synonyms, ...] = ()
    """The items that a reply to a keyed task must name."""
    other_answers: tuple[str, ...] = ()
    other_keys: tuple[tuple[Synonyms, ...], ...] = ()
    foils: tuple[Synonyms, ...] = ()
    """Things in the room that are no part of the answer. The strict score fails on them."""
    evidence: tuple[tuple[str, ...], ...] = ()
    """The smallest sets of views that settle the question. Empty if unknown."""
    paths: tuple[tuple[KeyStep, ...], ...] = ()
    """Key steps, one tuple for each way of solving it."""
    captions: tuple[str, ...] = ()
    """Reference descriptions of the views, for a model judge."""
    shortcuts: tuple[Shortcut, ...] = ()
    sightings: tuple[Sighting, ...] = optional(())
    """If given, the question is settled once each clue has one sighting met, in any way."""
    labels: tuple[tuple[str, str], ...] = Field(default=(), exclude=True, repr=False)
    """Each scene and its label, by which a reply may name it. A level fills this in."""

    @model_validator(mode="after")
    def _has_an_answer(self) -> Self:
        if not self.answer and not self.keys:
            raise ValueError("a solution needs an answer or keys")
        return self

    def model_reply(self) -> str:
        """A reply that earns full marks."""
        return ", ".join(synonyms[0] for synonyms in self.keys) if self.keys else self.answer
