"""Rooms in which exactly one prop fits exactly one target."""

from typing import Literal, get_args

from levels.art import Exhibit, stage, theme_names
from levels.errors import LevelError
from levels.props.catalogue import PAIRS, THINGS, Drawable, Pair, pick_things
from levels.props.pictures import Displayed
from levels.props.truth import ask, seen_in, solution_of
from levels.schema import Level, Lock
from levels.suite import Draw

Variant = Literal["original", "keep", "change"]
TASKS = ("prop_collection", "prop_usage")
MAX_DISTRACTORS = 8

# Furniture and decor that could pass for an object or a target. The list is the same in every
# room, so that what the main scene lacks is no hint.
LOOK_ALIKES = (
    *(word.lower() for thing in THINGS for word in thing.words),
    *("monitor", "screen", "floor lamp", "sconce", "hanging plant", "vent", "crates"),
)


def build_level(
    draw: Draw,
    task: str,
    theme: str | None = None,
    distractors: int = 3,
    variant: Variant = "original",
) -> Level:
    """A `prop_collection` or `prop_usage` room, with one object in each close-up.

    "keep" has the original's answer among other furniture and distractors. "change" has the
    original's furniture and another answer.
    """
    if task not in TASKS:
        raise LevelError(f"unknown prop task {task!r}; choose {', '.join(TASKS)}")
    if variant not in get_args(Variant):
        raise LevelError(f"unknown variant {variant!r}; choose {', '.join(get_args(Variant))}")
    if not 0 <= distractors <= MAX_DISTRACTORS:
        raise LevelError(f"a prop room takes 0 to {MAX_DISTRACTORS} distractors, not {distractors}")
    theme = theme or draw.rng("theme").choice(theme_names())
    pair, things = _arrange(draw, task, distractors, variant)
    placed = {f"scene{number}": thing for number, thing in enumerate(things, start=2)}
    exhibits = [
        Exhibit(content=Displayed(name=thing.name), facts=(seen_in(view, thing),), mount="stand")
        for view, thing in placed.items()
    ]
    room = draw.rng("other room" if variant == "keep" else "room")
    views = stage(room, theme, exhibits, avoid=LOOK_ALIKES)
    labels = {view.name: view.label for view in views}
    lock = Lock(question=ask(task, pair.prop), solution=solution_of(pair, placed, labels))
    tags = (("theme", theme), ("mechanism", task), ("pair", pair.prop.name))
    return Level(id=draw.id, family=draw.family, views=views, locks=(lock,), tags=tags)


def _arrange(
    draw: Draw, task: str, distractors: int, variant: Variant
) -> tuple[Pair, list[Drawable]]:
    """The pair, and the object of each close-up in order."""
    pair, other_pair = draw.rng("pair").sample(PAIRS, 2)
    # Moving the target changes the answer to the very same question, given somewhere to move it.
    moves = variant == "change" and task == "prop_usage" and distractors > 0
    if variant == "change" and not moves:
        pair = other_pair
    needed = (pair.target, pair.prop) if task == "prop_collection" else (pair.target,)
    rng = draw.rng("other distractors" if variant == "keep" else "distractors")
    things = [*needed, *pick_things(rng, distractors, beside=(pair.prop,))]
    if moves:
        swap = draw.rng("move").randrange(1, len(things))
        things[0], things[swap] = things[swap], things[0]
    draw.rng("places").shuffle(things)
    return pair, things
