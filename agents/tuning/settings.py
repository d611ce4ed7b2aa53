"""All that decides what an adapter learns, apart from the model and the levels."""

import math
from typing import Literal, Self

from pydantic import Field, JsonValue, PositiveInt, field_validator, model_validator

from escape_env.env import MAX_IMAGE_SIZE, MIN_IMAGE_SIZE
from levels.frozen import Frozen, optional
from levels.picture import DEFAULT_SIZE

Style = Literal["direct", "steps", "diacot", "search", "glance"]

_WARM_UP = 0.05


class TuneSettings(Frozen):
    """`escape tune --help` explains each."""

    styles: tuple[Style, ...] = Field(default=("direct",), min_length=1)
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """Options of the agent that shape its requests: `prompts`."""
    all_prompts: bool = False
    image_size: int = Field(default=DEFAULT_SIZE, ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)
    max_steps: PositiveInt | None = optional(None)
    """For the style "search", whose conversations count the steps down."""
    distractor_pool: int | None = Field(default=None, ge=1)
    epochs: int = Field(default=2, ge=1, le=1000)
    batch_size: int = Field(default=4, ge=1, le=4096)
    learning_rate: float = Field(default=5e-4, gt=0, le=1)
    rank: int = Field(default=16, ge=1, le=1024)
    seed: int = Field(default=0, ge=0, lt=2**63)

    @field_validator("options")
    @classmethod
    def _only_prompts(cls, options: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if "style" in options:
            raise ValueError("choose the style with --style")
        if others := set(options) - {"prompts"}:
            raise ValueError(f"tuning takes only the agent option prompts, not {min(others)!r}")
        return options

    @model_validator(mode="after")
    def _limits_a_search(self) -> Self:
        if self.max_steps and "search" not in self.styles:
            raise ValueError("--max-steps is for --style search")
        return self

    def steps(self, levels: int) -> int:
        return math.ceil(self.epochs * levels / self.batch_size)

    def rate(self, step: int, steps: int) -> float:
        """The learning rate of a step, counted from 0: a short rise, then a straight fall."""
        rising = math.ceil(_WARM_UP * steps)
        return self.learning_rate * min((step + 1) / rising, (steps - step) / (steps - rising + 1))
