"""Furnished three-dimensional rooms, whose clues are things."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, model_validator

from levels.findings import Finding
from levels.frozen import Frozen
from levels.props.build import TASKS as PROP_TASKS
from levels.question import KEYED_TASKS
from levels.rooms.graph import MAX_DEPTH
from levels.scenes.assist import Assist, assisted
from levels.scenes.build import build_scene
from levels.scenes.checks import check_mechanism
from levels.scenes.escapes.build import build_escape
from levels.scenes.escapes.checks import check_escapes
from levels.scenes.finding import as_password_clue, build_props
from levels.scenes.finding_checks import check_password_clues, check_props
from levels.scenes.ladder import (
    MAX_CLUTTER,
    MAX_PLACES,
    MAX_RUNG,
    MAX_TRAPS,
    MAX_UNSAID,
    MIN_PLACES,
    Difficulty,
)
from levels.scenes.mechanisms import BUILT_IN, get_mechanism
from levels.scenes.theme import built_in_themes, get_theme
from levels.scenes.traps import NOTE_FIELD
from levels.schema import Level
from levels.suite import Draw, Suite, SuiteLevels
from levels.validity.groups import Check
from levels.variants import Variant, VariantDial, build_variant

# The rungs of the default mix: every one at first, where models differ most.
RUNGS = (*range(1, 11), 12, 15, 20, 25, 30)


class Dials(Frozen):
    rung: int | None = Field(default=None, ge=1, le=MAX_RUNG)
    mechanism: str | None = None
    task: (
        Literal["password", "sequence", "prop_collection", "prop_usage", "password_clue"] | None
    ) = None
    depth: int | None = Field(default=None, ge=1, le=MAX_DEPTH)
    theme: str | None = None
    assist: Assist | None = None
    variant: VariantDial = "original"
    salt: str | None = Field(default=None, pattern=r"^[\w.-]{1,64}$")
    # Each of these takes the place of what the rung gives.
    places: int | None = Field(default=None, ge=MIN_PLACES, le=MAX_PLACES)
    clutter: int | None = Field(default=None, ge=0, le=MAX_CLUTTER)
    lookalikes: int | None = Field(default=None, ge=0, le=MAX_RUNG + 1)
    fineness: int | None = Field(default=None, ge=0, le=MAX_RUNG)
    clues: int | None = Field(default=None, ge=1, le=MAX_RUNG)
    traps: int | None = Field(default=None, ge=0, le=MAX_TRAPS)
    unsaid: int | None = Field(default=None, ge=0, le=MAX_UNSAID)

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if self.theme is not None:
            get_theme(self.theme)
        keyed = self.task in KEYED_TASKS
        if keyed and self.depth:
            raise ValueError(f"{self.task} is a single question, and takes no depth")
        if (keyed or self.depth) and (self.assist or self.variant != "original"):
            raise ValueError("assist and variant are for a single password or sequence")
        if self.task in PROP_TASKS and self.mechanism:
            raise ValueError(f"{self.task} has no mechanism")
        if self.depth and self.mechanism and get_mechanism(self.mechanism).field < NOTE_FIELD:
            raise ValueError(f"{self.mechanism} is too small to share a room with other locks")
        if not self.mechanisms():
            raise ValueError(f"{self.mechanism} is not a {self.task} mechanism")
        return self

    def mechanisms(self, rung: int = MAX_RUNG) -> list[str]:
        """Rung 1 is a code to find, and each further rung brings five more mechanisms."""
        names = BUILT_IN if self.mechanism is None else (self.mechanism,)
        task = None if self.task in KEYED_TASKS else self.task
        return [n for n in names if task in (None, get_mechanism(n).task)][: 5 * rung - 4]

    def mix(self) -> dict[tuple[int, str, int], int]:
        """Rungs are equally common, and so are the mechanisms of each."""
        rungs = {rung: self.mechanisms(rung) for rung in ([self.rung] if self.rung else RUNGS)}
        turns = max(map(len, rungs.values()))
        # Diagonally, so that a few levels already have several of both. Equal weights keep
        # that order, which is why each turn is an entry of its own.
        return {
            (rung, names[(turn + row) % len(names)], turn): 1
            for turn in range(turns)
            for row, (rung, names) in enumerate(rungs.items())
        }

    def difficulty(self, rung: int) -> Difficulty:
        chosen = self.model_dump(include=set(Difficulty._fields), exclude_none=True)
        return Difficulty.at(rung)._replace(**chosen)


def build(draw: Draw, dials: Dials) -> Level:
    def one(room: Draw, variant: Variant) -> Level:
        rung, mechanism, _ = room.from_mix(dials.mix())
        theme = get_theme(dials.theme or room.rng("theme").choice(built_in_themes()))
        chosen, hard = get_mechanism(mechanism), dials.difficulty(rung)
        if dials.depth:
            # Each lock has a mechanism of its own, so even rung 1 needs those of rung 2.
            others = [get_mechanism(name) for name in Dials().mechanisms(max(rung, 2))]
            level = build_escape(room, dials.depth, chosen, others, hard, theme)
        elif dials.task in PROP_TASKS:
            level = build_props(room, dials.task, hard, theme)
        else:
            level = build_scene(room, variant, chosen, hard, theme)
            level = as_password_clue(level, chosen) if dials.task == "password_clue" else level
        level = level.model_copy(update={"tags": (*level.tags, ("rung", str(rung)))})
        return assisted(level, dials.assist) if dials.assist else level

    return build_variant(replace(draw, salt=dials.salt or ""), dials.variant, one)


def check(levels: SuiteLevels, drawn: int, **of_whole_rooms: Check) -> Iterator[Finding]:
    """The levels are shared out among the mechanisms, tasks and depths that the dials allow."""
    dials = levels.dials
    names = dials.mechanisms(dials.rung or MAX_RUNG)
    known = {one.name: one for one in map(get_mechanism, (*BUILT_IN, *names))}
    every = not (dials.task or dials.depth or dials.mechanism or dials.assist)
    every &= dials.variant == "original"
    tasks = [task for task in KEYED_TASKS if every or task == dials.task]
    depths = [depth for depth in range(1, MAX_DEPTH + 1) if every or depth == dials.depth]
    names = [] if dials.depth or dials.task in KEYED_TASKS else names
    size = -(-len(levels) // (len(names) + len(tasks) + len(depths)))
    share = SuiteLevels(levels.suite, levels.split, size, dials)
    for name in names:
        narrowed = share.narrowed(mechanism=name, assist=None)
        yield from check_mechanism(get_mechanism(name), narrowed, drawn)
    for task in tasks:
        if task in PROP_TASKS:
            yield from check_props(task, share.narrowed(task=task), drawn)
        else:
            yield from check_password_clues(known, share.narrowed(task=task), drawn)
    for depth in depths:
        rooms = share.narrowed(depth=depth)
        yield from check_escapes(f"depth {depth}", known, rooms, drawn, of_whole_rooms)


SUITE = Suite("scenes", 1, build, Dials, test_size=210, checks=check)
