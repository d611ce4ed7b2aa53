"""All that decides what an adapter learns, apart from the model and the levels."""

import math
from typing import Literal

from pydantic import Field, JsonValue, field_validator

from escape_env.env import MAX_IMAGE_SIZE, MIN_IMAGE_SIZE
from levels.frozen import Frozen
from levels.picture import DEFAULT_SIZE

Style = Literal["direct", "steps", "diacot"]

_WARM_UP = 0.05


class TuneSettings(Frozen):
    """docs/tuning.md explains each."""

    styles: tuple[Style, ...] = Field(default=("direct",), min_length=1)
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """Options of the agent that shape its requests: `prompts`."""
    all_prompts: bool = False
    image_size: int = Field(default=DEFAULT_SIZE, ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)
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

    def steps(self, levels: int) -> int:
        return math.ceil(self.epochs * levels / self.batch_size)

    def rate(self, step: int, steps: int) -> float:
        """The learning rate of a step, counted from 0: a short rise, then a straight fall."""
        rising = math.ceil(_WARM_UP * steps)
        return self.learning_rate * min((step + 1) / rising, (steps - step) / (steps - rising + 1))
