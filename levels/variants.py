"""Variants of a room: the same family and split, with the answer kept or changed.

With `variant=all`, levels 3i, 3i + 1 and 3i + 2 are the three versions of room i. The run's summary
then has `consistency`: the share of families with every member right.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, get_args

from levels.schema import Level
from levels.suite import Draw

Variant = Literal["original", "keep", "change"]
VariantDial = Literal["original", "keep", "change", "all"]
VARIANTS: tuple[Variant, ...] = get_args(Variant)

_ANSWER = {"keep": "kept", "change": "changed"}


def build_variant(draw: Draw, dial: VariantDial, build: Callable[[Draw, Variant], Level]) -> Level:
    """Build and tag the variant that a dial asks for.

    With "all", levels 3i, 3i + 1 and 3i + 2 are the three variants of room i. Each has the id
    that it has when asked for alone.
    """
    if dial == "all":
        room, place = divmod(draw.index, len(VARIANTS))
        variant = VARIANTS[place]
        dials = [each for each in draw.dials.split(",") if each != "variant=all"]
        if variant != "original":
            dials.append(f"variant={variant}")
        draw = replace(draw, index=room, dials=",".join(dials))
    else:
        variant = dial
    level = build(draw, variant)
    tags = [("variant", variant), *([("answer", _ANSWER[variant])] if variant in _ANSWER else [])]
    return level.model_copy(update={"tags": (*level.tags, *tags)})
