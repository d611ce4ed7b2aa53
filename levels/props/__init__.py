"""Props and their targets: the catalogue, and the prop collection and prop usage tasks."""

from levels.props.build import LOOK_ALIKES, MAX_DISTRACTORS, build_level
from levels.props.catalogue import (
    NEUTRALS,
    PAIRS,
    Pair,
    Thing,
    compatible,
    pick_pairs,
    pick_things,
    vocabulary,
)
from levels.props.checks import pixel_problems, problems, solve
from levels.props.pictures import Displayed, icon

__all__ = [
    "LOOK_ALIKES",
    "MAX_DISTRACTORS",
    "NEUTRALS",
    "PAIRS",
    "Displayed",
    "Pair",
    "Thing",
    "build_level",
    "compatible",
    "icon",
    "pick_pairs",
    "pick_things",
    "pixel_problems",
    "problems",
    "solve",
    "vocabulary",
]
