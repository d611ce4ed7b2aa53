"""Name the scenes and things that belong together: props, their targets, a password's clues."""

from typing import Literal, Self

from pydantic import Field, model_validator

from levels.props.build import MAX_DISTRACTORS, build_level
from levels.puzzles.room import PuzzleDials, build_room
from levels.schema import Level
from levels.suite import Draw, Suite
from levels.variants import Variant, build_variant

MIX = {"prop_collection": 26, "prop_usage": 55, "password_clue": 146}


class Dials(PuzzleDials):
    task: Literal["prop_collection", "prop_usage", "password_clue"] | None = None
    distractors: int = Field(default=3, ge=0, le=MAX_DISTRACTORS)

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if self.task in (None, "password_clue"):
            self.require_space()
        elif self.mechanism or self.clues or self.decoys:
            raise ValueError(f"mechanism, clues and decoys are for password_clue, not {self.task}")
        return self

    def only_task(self) -> str | None:
        """The task that the dials ask for, outright or by setting one of its own dials."""
        return "password_clue" if self.mechanism or self.clues or self.decoys else self.task


def build(draw: Draw, dials: Dials) -> Level:
    def one(room: Draw, variant: Variant) -> Level:
        task = dials.only_task() or room.from_mix(MIX)
        if task == "password_clue":
            return build_room(room, variant, dials, task)
        return build_level(room, task, dials.theme, dials.distractors, variant)

    return build_variant(draw, dials.variant, one)


SUITE = Suite("cvqa", 1, build, Dials, test_size=sum(MIX.values()))
