"""What one run plays: one agent, its models, and some levels."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, NonNegativeInt, field_validator, model_validator

from agents.backends import ModelSpec
from agents.catalog import agent_class
from agents.options import ModelOptions
from agents.shots import Shots
from escape_env.env import MAX_IMAGE_SIZE, MIN_IMAGE_SIZE, EscapeRoomEnv
from escape_env.pointing import DEFAULT_COORDINATES, Coordinates
from escape_eval.store.held_out import HeldOut
from escape_eval.store.rungs import EveryRung
from escape_eval.store.shots import choose_shots
from escape_eval.store.tuning import read_record
from levels.errors import LevelError
from levels.frozen import Frozen, optional
from levels.picture import DEFAULT_SIZE
from levels.schema import Level
from levels.source import Source
from levels.suite import load_suite

MAX_EPISODES = 10_000_000


def absolute(path: str) -> str:
    """A path as a config stores it, so that it is found again from any folder."""
    return str(Path(path).expanduser().absolute())


class CalibrationSettings(Frozen):
    """Where an agent with a stop rule gets it."""

    file: str | None = None
    """From `escape calibrate`. Without one, the run calibrates first, into its own folder."""
    rooms: int | None = Field(default=None, ge=1, le=MAX_EPISODES)
    """How many rooms to calibrate on, if there is no file."""
    alpha: float = Field(default=0.1, gt=0, lt=1)
    rule: str = "episode"
    score: str | None = None
    """Which of the recorded scores the rule reads. By default, the calibration's own."""
    delta: float = Field(default=0.1, gt=0, lt=1)
    give_up: Annotated[float, Field(gt=0, lt=1)] | None = optional(None)
    """The share of solvable rooms that the rule may give up."""
    allow_shift: bool = False
    """Play although the file does not match the run. The guarantee is then void."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if self.file is not None and self.rooms is not None:
            raise ValueError("give a calibration file or a number of rooms, not both")
        return self


class PlaySettings(Frozen):
    """What all cells of a grid share."""

    episodes: int | None = Field(default=None, ge=1, le=MAX_EPISODES)
    """Play the first so many levels. A suite grows to fit."""
    seed: int = 0
    image_size: int = Field(default=DEFAULT_SIZE, ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)
    max_steps: int | None = Field(default=None, ge=1)
    look_cost: float = Field(default=0.0, ge=0, allow_inf_nan=False)
    hints: bool = False
    zoom: bool | None = optional(None)
    """Whether zoom and click are on. With None each level decides."""
    coordinates: Coordinates = optional(DEFAULT_COORDINATES)
    calibration: CalibrationSettings | None = Field(default_factory=CalibrationSettings)
    """Only for agents with a stop rule. With None they explore each room to the end."""


class RunConfig(PlaySettings):
    """One cell of a grid."""

    agent: str
    options: dict[str, JsonValue] = Field(default_factory=dict)
    model: ModelSpec | None = None
    captioner: ModelSpec | None = None
    source: Source
    indices: tuple[NonNegativeInt, ...] | None = Field(default=None, min_length=1)
    """Play only these levels of the source."""
    label: str | None = Field(default=None, min_length=1)
    """What tables call the agent. By default, its name and options."""
    guided: bool = False
    """Set while whole rooms are recorded for a calibration: the true codes are entered."""
    rated: bool = optional(False)
    """Set by a rating, whose episodes each have a rung of their own."""
    inherited_reask: bool | None = Field(default=None, exclude=True, repr=False)
    """Set from a stored run or calibration: the option `reask`, unless `options` names it."""

    @field_validator("model", "captioner", mode="before")
    @classmethod
    def _accept_name(cls, model: object) -> object:
        return {"name": model} if isinstance(model, str) else model

    @property
    def specs(self) -> list[ModelSpec]:
        return [spec for spec in (self.model, self.captioner) if spec is not None]

    @property
    def agent_label(self) -> str:
        settings = (f"{name}={value}" for name, value in sorted(self.options.items()))
        label = self.label or " ".join([self.agent, *settings])
        return f"{label} (given the true codes)" if self.guided else label

    @property
    def pointing(self) -> dict[str, Any]:
        return {"zoom": self.zoom, "coordinates": self.coordinates}

    def as_stored(self, described: Mapping[str, object]) -> Self:
        """With the suite's version that a stored result names."""
        return self.model_copy(update={"source": self.source.as_stored(described)})

    def open_levels(self) -> Sequence[Level]:
        """Any index can be opened in a suite: its size only says how many are played by default."""
        if self.source.suite is None:
            return self.source.open()
        levels = load_suite(self.source.suite, self.source.split, MAX_EPISODES)
        return EveryRung(levels) if self.rated else levels

    def planned(self, levels: Sequence[Level], free: Sequence[int] | None = None) -> Sequence[int]:
        """The indices to play, in order, among the `levels` that `open_levels` gave.

        `free` holds those of a user's own levels that a calibration has left for testing.
        """
        held = self.held_out(levels)
        if self.indices is not None:
            if max(self.indices) >= len(levels):
                raise LevelError(f"there is no level {max(self.indices)} among {len(levels)}")
            free = list(dict.fromkeys(self.indices))
        elif self.source.suite is None:
            free = held.unseen(range(len(levels)) if free is None else free)
        else:
            free = range(self.episodes or len(self.source.open()))
        return held.playable(free, self.episodes)

    def shots(self, levels: Sequence[Level]) -> Shots | None:
        """None for a run with no examples."""
        if not self.options.get("shots"):
            return None
        options = agent_class(self.agent).Options.model_validate(self.options)
        if isinstance(options, ModelOptions) and options.shots:
            return choose_shots(options, self.source, levels)
        return None

    def held_out(self, levels: Sequence[Level]) -> HeldOut:
        folders = {spec.options.get("adapter") or spec.adapter for spec in self.specs}
        found = (read_record(Path(str(folder)).expanduser()) for folder in folders if folder)
        split = self.source.suite and self.source.split
        return HeldOut(levels, split, self.shots(levels), list(filter(None, found)))

    def make_env(self, levels: Sequence[Level]) -> EscapeRoomEnv:
        return EscapeRoomEnv(
            levels=levels,
            image_size=self.image_size,
            max_steps=self.max_steps,
            look_cost=self.look_cost,
            hints=self.hints,
            **self.pointing,
        )
