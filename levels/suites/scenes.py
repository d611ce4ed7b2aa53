"""Furnished three-dimensional rooms, whose clues are things."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field, model_validator

from levels.findings import Finding
from levels.frozen import Frozen
from levels.scenes.build import build_scene
from levels.scenes.checks import check_mechanism
from levels.scenes.ladder import MAX_PLACES, MIN_PLACES, TOP_RUNG, Rung
from levels.scenes.mechanisms import BUILT_IN, get_mechanism
from levels.scenes.theme import built_in_themes, get_theme
from levels.schema import Level
from levels.suite import Draw, Suite, SuiteLevels
from levels.variants import Variant, VariantDial, build_variant


class Dials(Frozen):
    rung: int | None = Field(default=None, ge=1, le=TOP_RUNG)
    mechanism: str | None = None
    task: Literal["password", "sequence"] | None = None
    theme: str | None = None
    places: int | None = Field(default=None, ge=MIN_PLACES, le=MAX_PLACES)
    variant: VariantDial = "original"

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if self.theme is not None:
            get_theme(self.theme)
        if not self.mechanisms():
            raise ValueError(f"{self.mechanism} is not a {self.task} mechanism")
        return self

    def mechanisms(self) -> list[str]:
        names = BUILT_IN if self.mechanism is None else (self.mechanism,)
        return [name for name in names if self.task in (None, get_mechanism(name).task)]

    def mix(self) -> dict[tuple[int, str, int], int]:
        """Rungs are equally common, and so are mechanisms, but rung 1 is a code to find."""
        rungs = range(1, TOP_RUNG + 1) if self.rung is None else [self.rung]
        names, mix = self.mechanisms(), dict[tuple[int, str, int], int]()
        # Diagonally, so that a few levels already have several of both. Equal weights keep
        # that order, which is why each turn is an entry of its own.
        for turn in range(len(names)):
            for rung in rungs:
                name = names[(turn + rung) % len(names)]
                mix[rung, BUILT_IN[0] if rung == 1 and BUILT_IN[0] in names else name, turn] = 1
        return mix


def build(draw: Draw, dials: Dials) -> Level:
    def one(room: Draw, variant: Variant) -> Level:
        number, mechanism, _ = room.from_mix(dials.mix())
        theme = get_theme(dials.theme or room.rng("theme").choice(built_in_themes()))
        rung = Rung(number)
        places = dials.places or rung.places
        return build_scene(room, variant, get_mechanism(mechanism), rung, theme, places)

    return build_variant(draw, dials.variant, one)


def check(levels: SuiteLevels, drawn: int) -> Iterator[Finding]:
    """The levels are shared out among the mechanisms, since each takes a tenth of a second."""
    names = levels.dials.mechanisms()
    share = SuiteLevels(levels.suite, levels.split, -(-len(levels) // len(names)), levels.dials)
    for name in names:
        yield from check_mechanism(get_mechanism(name), share.narrowed(mechanism=name), drawn)


SUITE = Suite("scenes", 1, build, Dials, test_size=210, checks=check)
