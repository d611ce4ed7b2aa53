"""One puzzle in one room, with the dials that `cvqa` and `cpvqa` share."""

from typing import Self

from pydantic import Field, model_validator

from levels.art import distractors, stage, theme_names
from levels.art.staging import MAX_EXHIBITS
from levels.art.themes import ThemeName
from levels.frozen import Frozen
from levels.puzzles.finding import find_the_clues
from levels.puzzles.mechanism import MAX_CLUES, Mechanism, built_in_mechanisms, get_mechanism
from levels.puzzles.puzzle import make_puzzle
from levels.schema import Level, Lock
from levels.suite import Draw
from levels.variants import Variant, VariantDial

# How often each number of clues is drawn, among those that a mechanism takes.
_CLUE_WEIGHTS = {1: 3, 2: 4, 3: 2, 4: 1}


class PuzzleDials(Frozen):
    mechanism: str | None = None
    clues: int | None = Field(default=None, ge=1, le=MAX_CLUES)
    decoys: int = Field(default=0, ge=0, le=2)
    distractors: int = Field(default=2, ge=0, le=8)
    theme: ThemeName | None = None
    variant: VariantDial = "original"

    @model_validator(mode="after")
    def _suits_the_mechanism(self) -> Self:
        if self.mechanism is not None and not self.mechanisms():
            counts = " or ".join(map(str, get_mechanism(self.mechanism).clues))
            raise ValueError(f"{self.mechanism} takes {counts} clues, not {self.clues}")
        return self

    def mechanisms(self, task: str | None = None) -> list[Mechanism]:
        """Those that the dials leave open, for one task or for any."""
        named = built_in_mechanisms() if self.mechanism is None else [get_mechanism(self.mechanism)]
        return [m for m in named if task in (None, m.task) and self.clues in (None, *m.clues)]

    def require_space(self) -> None:
        """Refuse at once, and not at whichever level first has too many close-ups."""
        clues = self.clues or max(max(mechanism.clues) for mechanism in self.mechanisms())
        if clues + self.decoys + self.distractors > MAX_EXHIBITS:
            raise ValueError(
                f"a room has at most {MAX_EXHIBITS} close-ups, too few for {clues} clues, "
                f"{self.decoys} decoys and {self.distractors} distractors"
            )


def build_room(draw: Draw, variant: Variant, dials: PuzzleDials, task: str) -> Level:
    """A `password`, `sequence` or `password_clue` level.

    "keep" draws new clues for the same answer. "change" alters only what a new answer needs.
    """
    finding = task == "password_clue"
    rng = draw.rng("puzzle")
    mechanism = rng.choice(dials.mechanisms(None if finding else task))
    (clues,) = rng.choices(mechanism.clues, [_CLUE_WEIGHTS[count] for count in mechanism.clues])
    answer = mechanism.draw_answer(rng)
    if variant == "change":
        answer = mechanism.draw_answer(rng, answer)
    look = draw.rng("other look" if variant == "keep" else "look")
    fillers = distractors(look, dials.distractors)
    puzzle = make_puzzle(
        mechanism, look, clues=dials.clues or clues, decoys=dials.decoys, answer=answer
    )

    # Where the clues are is part of a password clue's answer, so there it follows the answer.
    room = draw.rng("other room" if variant == "keep" and not finding else "room")
    exhibits = [*puzzle.clues, *puzzle.decoys, *fillers]
    order = room.sample(range(len(exhibits)), len(exhibits))
    if variant == "change" and finding:
        order = order[1:] + order[:1]
    theme = dials.theme or draw.rng("theme").choice(theme_names())
    views = stage(room, theme, [exhibits[number] for number in order])
    holders = [views[1 + order.index(number)] for number in range(len(puzzle.clues))]
    if finding:
        lock = find_the_clues(puzzle, holders, views)
    else:
        lock = Lock(question=puzzle.question, solution=puzzle.solution([v.name for v in holders]))
    tags = (("theme", theme), ("mechanism", mechanism.name), ("clues", str(len(holders))))
    return Level(id=draw.id, family=draw.family, views=views, locks=(lock,), tags=tags)
