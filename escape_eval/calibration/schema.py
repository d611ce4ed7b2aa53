"""The calibration file: rooms explored to the end, with all that a replay of any rule needs.

It is JSON of version 1, up to 512 MB. Infinite scores are spelt out, and null and NaN are refused.
"""

import hashlib
import math
import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, FiniteFloat, JsonValue, model_validator

from agents.backends.base import ModelInfo
from escape_env.pointing import DEFAULT_COORDINATES, Coordinates
from escape_eval.store.families import RoomId
from levels.frozen import Frozen, optional
from levels.suite import Split

COMBINED = "combined"
OWN = "confidence"
"""What a user's function gives. The other scores are log-odds."""


def _ranked(value: float) -> float:
    if math.isnan(value):
        raise ValueError("a score cannot be NaN")
    return value


Score = Annotated[float, AfterValidator(_ranked)]
Share = Annotated[float, Field(ge=0, le=1)]


class Setup(Frozen):
    """All that must be the same in calibration and in play."""

    agent: str
    model: ModelInfo
    captioner: ModelInfo | None = None
    prompts: JsonValue
    order: str
    options: dict[str, JsonValue]
    image_size: int
    max_steps: int | None = None
    zoom: bool | None = optional(None)
    coordinates: Coordinates = optional(DEFAULT_COORDINATES)
    levels: str
    """A suite with its version and dials, or "files" for a user's own levels."""

    @property
    def suite(self) -> dict[str, object]:
        """The name and the version in `levels`, as a run's record has them."""
        found = re.fullmatch(r"([^,]*).* \(version (\d+)\)", self.levels)
        return {"suite": found[1], "version": int(found[2])} if found else {}


class Tokens(Frozen):
    """As the fields of a `Reply`."""

    prompt_tokens: int = Field(ge=0, le=10**12)
    completion_tokens: int = Field(ge=0, le=10**12)
    cached_tokens: Annotated[int, Field(ge=0, le=10**12)] = optional(0)
    cache_write_tokens: Annotated[int, Field(ge=0, le=10**12)] = optional(0)


class RecordedStep(Frozen):
    lock: str
    candidate: str | None
    correct: bool
    scores: dict[str, Score]
    variant_scores: dict[str, tuple[Score, ...]]
    """Each variant's confidence in that same candidate."""
    option_probabilities: dict[str, Share] = Field(default_factory=dict)
    looks: int | None = Field(default=None, ge=0, exclude_if=lambda looks: looks is None)
    """The looks since the step before. By default none for a lock's first step, and then one."""
    tokens: Tokens | None = optional(None)
    """Spent since the rule's last decision, where the model counted them."""


class Ending(Frozen):
    """How the recorded agent itself finished a room."""

    looks: int = Field(ge=0)
    committed: bool
    correct: bool


class Room(RoomId):
    task: str
    seed: int
    steps: tuple[RecordedStep, ...] = ()
    ending: Ending | None = None
    """None if play broke off. The room then counts as a wrong commit at infinite confidence."""
    oracle_step: int | None = Field(default=None, ge=0)
    """The first step at which the needed views had been seen, where the level names them."""
    right_option: str | None = None
    votes: tuple[Share, ...] = ()
    """For `conformal-paper`: every 0/1 prompt's probability of "1"."""


class Combination(Frozen):
    """A logistic model of "the candidate is right", fitted on train rooms."""

    version: Literal[1]
    weights: dict[str, FiniteFloat] = Field(min_length=1)
    bias: FiniteFloat
    fitted_on: tuple[RoomId, ...]


class Calibration(Frozen):
    """A recording of one split. Only that of the calibration split gives a guarantee."""

    version: Literal[1]
    setup: Setup
    split: Split
    score: str
    """The score that rules use unless told another."""
    combination: Combination | None = None
    set_aside: tuple[RoomId, ...] = ()
    """A user's levels in the train and calibration shares: runs leave them out."""
    rooms: tuple[Room, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_be_replayed(self) -> Self:
        if len({room.family for room in self.rooms}) < len(self.rooms):
            raise ValueError("two rooms are of one family, and a family may count only once")
        if self.of_votes:
            return self
        # A whole room may have no lock that takes a code.
        asked = (room for room in self.rooms if room.ending and room.task != "escape")
        if empty := next((room for room in asked if not room.steps), None):
            raise ValueError(f"room {empty.level} has no steps")
        shapes = {
            (*step.scores, *((name, len(row)) for name, row in step.variant_scores.items()))
            for room in self.rooms
            for step in room.steps
        }
        if len(set(map(frozenset, shapes))) != 1:
            raise ValueError("every step needs the same scores and variants, and one step at least")
        if self.combination and (lacking := set(self.combination.weights) - set(self.scores)):
            raise ValueError(f"the combination needs the unrecorded score {min(lacking)!r}")
        return self

    @property
    def of_votes(self) -> bool:
        """Whether it records the paper's votes, and no candidates."""
        return any(r.votes for r in self.rooms) and not any(r.steps for r in self.rooms)

    @property
    def variants(self) -> dict[str, int]:
        """For each measured score, how many prompt variants it has."""
        steps = (step for room in self.rooms for step in room.steps)
        first = next(steps, None)
        return {n: len(first.variant_scores.get(n, ())) for n in first.scores} if first else {}

    @property
    def scores(self) -> list[str]:
        return [*self.variants, *([COMBINED] if self.combination else [])]

    @property
    def errors(self) -> int:
        return sum(room.ending is None for room in self.rooms)

    def digest(self) -> str:
        """A run names its calibration by this. It leaves out tokens, which older files lack."""
        moot = {"rooms": {"__all__": {"steps": {"__all__": {"tokens"}}}}}
        return hashlib.sha256(self.model_dump_json(exclude=moot).encode()).hexdigest()[:20]
