"""One puzzle in one furnished room."""

import math
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from levels.puzzles.puzzle import conclusions
from levels.question import DIGITS, LETTERS, KeyStep, Question, Solution
from levels.scenes import evidence
from levels.scenes.camera import Camera
from levels.scenes.dressing import LOCK_VIEW, cameras_of, facts_of, one_lock_room, views_of
from levels.scenes.ladder import MAX_PLACES, Difficulty
from levels.scenes.mechanism import Design, Mechanism, Prop, Sight
from levels.scenes.render.world import world_of
from levels.scenes.spec import Room
from levels.scenes.stages import Stage, labels, staged_room
from levels.scenes.swaps import draw_swaps, swapped
from levels.scenes.theme import Theme
from levels.scenes.traps import NOTE_FIELD, with_traps
from levels.schema import Level, Lock
from levels.suite import Draw
from levels.variants import Variant


def build_scene(
    draw: Draw, variant: Variant, mechanism: Mechanism, hard: Difficulty, theme: Theme
) -> Level:
    """The variant "keep" has new clues in a new room, and "change" the same room."""
    rng, answers = draw.rng("answer"), mechanism.answers(hard)
    answer = answers.draw(rng)
    if variant == "change":
        answer = answers.draw(rng, answer)
    other = "other " if variant == "keep" else ""
    streams = draw.rng(f"{other}look"), draw.rng(f"{other}traps")
    design = designed(mechanism, answer, hard, *streams, mechanism.views(hard))

    rng = draw.rng(f"{other}room")
    count = _stage_count(mechanism.views(hard), design, hard.places)
    furnished, stages = staged_room(rng, theme, count, mechanism.views(hard), mechanism.field)
    props = sorted(design.props, key=lambda prop: not prop.needed)
    shown = dict(zip(rng.sample(range(count), count), props, strict=False))
    face = design.lock
    room = one_lock_room(rng, theme, furnished, stages, shown, face, len(answer), hard.clutter)

    sights = {view: each for view, each in _sights(room, stages, shown, face) if each}
    facts = {view: facts_of(sight) for view, sight in sights.items()}
    views = views_of(room, furnished, labels(furnished, stages), facts)
    question = question_of(mechanism, design, hard)
    solution = solution_of(room, cameras_of(room, furnished), sights, design, answer, question)
    tags = {"theme": theme.name, "mechanism": mechanism.name, **hard._asdict()}
    return Level(
        id=draw.id,
        family=draw.family,
        views=views,
        locks=(Lock(question=question, solution=solution, view=LOCK_VIEW),),
        tags=tuple((name, str(value)) for name, value in tags.items()),
        pointing=True,
    )


def designed(
    mechanism: Mechanism, answer: str, hard: Difficulty, look: Random, traps: Random, views: int
) -> Design:
    """The puzzle with its traps, whose notes are for stages of so many `views`."""
    swaps = draw_swaps(traps, len(answer), hard.traps if mechanism.field >= NOTE_FIELD else 0)
    before = swapped(answer, reversed(swaps))
    design = mechanism.design(before, hard, look)
    if not swaps:
        return design
    return with_traps(design, before, swaps, hard, views, mechanism.field, traps)


def _stage_count(views: int, design: Design, places: int) -> int:
    """The next whole number of stages, and no fewer than the puzzle needs."""
    wanted = min(math.ceil((places - 1) / views), (MAX_PLACES - 1) // views)
    return max(wanted, sum(prop.needed for prop in design.props))


def _sights(
    room: Room, stages: Sequence[Stage], shown: Mapping[int, Prop], face: Prop | None
) -> Iterator[tuple[str, Sight | None]]:
    if face:
        yield LOCK_VIEW, face.sights[0]
    for number, prop in sorted(shown.items()):
        first = 1 + number * len(stages[number].cameras)
        yield from zip((place.view for place in room.places[first:]), prop.sights, strict=False)


def question_of(mechanism: Mechanism, design: Design, hard: Difficulty) -> Question:
    symbols, length, _ = mechanism.answers(hard)
    if mechanism.task == "sequence":
        text = f"Which order of the letters A to {symbols[-1]} opens the door?"
    else:
        # The keypad is the same for all, so that it does not tell the mechanism.
        symbols = DIGITS if set(symbols) <= set(DIGITS) else LETTERS
        text = f"What is the {length}-digit code?"
    help_given = (design.rule, f"The door's lock and the {mechanism.things} will tell.", "")
    text = design.question or f"{text} {help_given[hard.unsaid]}".strip()
    return Question(task=mechanism.task, text=text, alphabet=symbols, length=length)


def solution_of(
    room: Room,
    cameras: Mapping[str, Camera],
    sights: Mapping[str, Sight],
    design: Design,
    answer: str,
    question: Question,
) -> Solution:
    world = world_of(room)
    found = tuple(evidence.sightings(world, cameras))
    needed = evidence.smallest_sets(world, found, [place.view for place in room.places])
    seen = [
        KeyStep(kind="see", text=f"{view} shows {sight.text}.", view=view, facts=facts_of(sight))
        for view, sight in sights.items()
        if view in needed[0]
    ]
    return Solution(
        answer=answer,
        evidence=needed,
        paths=((*seen, *conclusions(question.task, answer, design.reason)),),
        captions=tuple(step.text for step in seen),
        shortcuts=tuple(dict.fromkeys(s for s in design.shortcuts if s.answer != answer)),
        sightings=found,
    )
