"""Name the scenes and things that belong together: props, their targets, a password's clues.

Setting `mechanism`, `clues` or `decoys` selects the task `password_clue`.
"""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field, model_validator

from levels.findings import Finding
from levels.props import checks as props
from levels.props.build import MAX_DISTRACTORS, build_level
from levels.puzzles.room import PuzzleDials, build_room
from levels.schema import Level
from levels.suite import Draw, Suite, SuiteLevels
from levels.validity.groups import Check, check_group, check_puzzles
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


def check(levels: SuiteLevels, drawn: int) -> Iterator[Finding]:
    checks: dict[str, Check] = {"solving": props.problems, "pixels": props.pixel_problems}
    for task in ("prop_collection", "prop_usage"):
        if levels.dials.only_task() in (None, task):
            yield from check_group(task, levels.narrowed(task=task), drawn, checks, props.guesses)
    yield from check_puzzles(levels, drawn)


SUITE = Suite("cvqa", 1, build, Dials, test_size=sum(MIX.values()), checks=check)
