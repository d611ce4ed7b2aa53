"""Get out of a whole room: chained locks, branches, items and red herrings.

The door takes a code. Every other lock is on a container that holds a part of what opens a later
one, and is of one of these kinds, which the dial `lock` chooses among:

- `code` (3 attempts) and `sequence` (1): a card mechanism, whose clues are marked with the lock's
  name.
- `figures` (1): a letter from each of three figure puzzles, in a booklet that must be taken.
- `sentences` (1): T or F for each of six statements about one picture.
- `key`: the key of the padlock's colour. `halves`: a key made of its head and its blade.
- `prop`: the prop that fits the object on the latch.

Half a clue can leave few enough codes to guess, so a keypad responds only once the containers that
hold its clues are open. `depth` counts the locks on the longest path, and `branches` (0 to 2) the
side locks that join it.
"""

from typing import Self

from pydantic import Field, model_validator

from levels.art import theme_names
from levels.art.themes import ThemeName
from levels.frozen import Frozen
from levels.rooms.blueprint import Blueprint, Kind, draw_blueprint
from levels.rooms.furnish import furnish
from levels.rooms.graph import MAX_BRANCHES, MAX_DEPTH, draw_graph, most_branches
from levels.schema import Level
from levels.suite import Draw, Suite


class Dials(Frozen):
    depth: int | None = Field(default=None, ge=1, le=MAX_DEPTH)
    branches: int | None = Field(default=None, ge=0, le=MAX_BRANCHES)
    lock: Kind | None = None
    decoys: int = Field(default=1, ge=0, le=2)
    distractors: int = Field(default=1, ge=0, le=8)
    theme: ThemeName | None = None

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if self.depth and not self.depths():
            most = most_branches(self.depth)
            raise ValueError(f"at depth {self.depth}, branches is at most {most}")
        if self.lock and self.depth == 1:
            raise ValueError("at depth 1 the only lock is the door, which always takes a code")
        return self

    def depths(self) -> list[int]:
        depths = [self.depth] if self.depth else range(1, MAX_DEPTH + 1)
        return [depth for depth in depths if most_branches(depth) >= (self.branches or 0)]


def blueprint(draw: Draw, dials: Dials) -> tuple[int, Blueprint]:
    """The room's depth, and all that is in it."""
    depth, rng = draw.from_mix(dict.fromkeys(dials.depths(), 1)), draw.rng("graph")
    branches = rng.randint(0, most_branches(depth)) if dials.branches is None else dials.branches
    nodes = draw_graph(rng, depth, branches)
    # Rooms of different depths at one index would otherwise often share the door's code.
    rng = draw.rng(f"locks at depth {depth}")
    return depth, draw_blueprint(rng, nodes, dials.lock, dials.decoys, dials.distractors)


def build(draw: Draw, dials: Dials) -> Level:
    depth, plans = blueprint(draw, dials)
    theme = dials.theme or draw.rng("theme").choice(theme_names())
    views, locks, items = furnish(draw.rng("room"), plans, theme)
    tags = (("theme", theme), ("depth", str(depth)), ("branches", str(len(locks) - depth)))
    return Level(id=draw.id, family=draw.family, views=views, locks=locks, items=items, tags=tags)


SUITE = Suite("rooms", 1, build, Dials, test_size=120)
