"""Combine the clues into an exact answer: a password, or an order of four things."""

from typing import Literal, Self

from pydantic import model_validator

from levels.puzzles.room import PuzzleDials, build_room
from levels.schema import Level
from levels.suite import Draw, Suite
from levels.validity.groups import check_puzzles
from levels.variants import Variant, build_variant

MIX = {"password": 89, "sequence": 60}


class Dials(PuzzleDials):
    task: Literal["password", "sequence"] | None = None

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if not self.mechanisms(self.task):
            raise ValueError(f"{self.mechanism} is not a {self.task} mechanism")
        self.require_space()
        return self


def build(draw: Draw, dials: Dials) -> Level:
    def one(room: Draw, variant: Variant) -> Level:
        fixed: str | None = dials.mechanisms()[0].task if dials.mechanism else dials.task
        return build_room(room, variant, dials, room.from_mix(MIX) if fixed is None else fixed)

    return build_variant(draw, dials.variant, one)


SUITE = Suite("cpvqa", 1, build, Dials, test_size=sum(MIX.values()), checks=check_puzzles)
