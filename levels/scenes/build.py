"""One puzzle in one furnished room."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from random import Random

import numpy as np

from levels.boxes import WHOLE, Box, contains
from levels.puzzles.puzzle import conclusions
from levels.question import DIGITS, LETTERS, Fact, KeyStep, Question, Solution
from levels.scenes import evidence
from levels.scenes.art.locks import FACE, lock_plate
from levels.scenes.camera import Camera, box_around
from levels.scenes.clutter import Clearing, clutter
from levels.scenes.furnish import WALLS, Furnished
from levels.scenes.ladder import MAX_PLACES, Difficulty
from levels.scenes.mechanism import Design, Mechanism, Prop, Sight
from levels.scenes.mesh import Surface
from levels.scenes.picture import Shot
from levels.scenes.render.world import world_of
from levels.scenes.spec import Place, Room, Thing
from levels.scenes.stages import Stage, close_up, labels, staged_room
from levels.scenes.theme import LOCK_AT, Theme
from levels.scenes.traps import NOTE_FIELD, draw_swaps, swapped, with_traps
from levels.schema import Level, Lock, View
from levels.suite import Draw
from levels.variants import Variant

LOCK_VIEW = f"scene{len(WALLS) + 1}"


def build_scene(
    draw: Draw, variant: Variant, mechanism: Mechanism, hard: Difficulty, theme: Theme
) -> Level:
    """The variant "keep" has new clues in a new room, and "change" the same room."""
    rng, answers = draw.rng("answer"), mechanism.answers(hard)
    answer = answers.draw(rng)
    if variant == "change":
        answer = answers.draw(rng, answer)
    other = "other " if variant == "keep" else ""
    rng = draw.rng(f"{other}traps")
    swaps = draw_swaps(rng, len(answer), hard.traps if mechanism.field >= NOTE_FIELD else 0)
    before = swapped(answer, reversed(swaps))
    design = mechanism.design(before, hard, draw.rng(f"{other}look"))
    if swaps:
        design = with_traps(design, before, swaps, hard, mechanism.views(hard), rng)

    rng = draw.rng(f"{other}room")
    count = _stage_count(mechanism.views(hard), design, hard.places)
    furnished, stages = staged_room(rng, theme, count, mechanism.views(hard), mechanism.field)
    props = sorted(design.props, key=lambda prop: not prop.needed)
    shown = dict(zip(rng.sample(range(count), count), props, strict=False))
    room = _room(rng, theme, furnished, stages, shown, design.lock, len(answer), hard.clutter)

    cameras = {f"scene{n}": camera for n, camera in enumerate(furnished.cameras, 1)}
    cameras |= {place.view: place.camera for place in room.places}
    names = [*(f"{wall} wall" for wall in WALLS), "door lock", *labels(furnished, stages)]
    sights = {view: each for view, each in _sights(room, stages, shown, design.lock) if each}
    hotspots = {place.view: _hotspot(furnished.cameras[0], place) for place in room.places}
    views = tuple(
        View(
            name=name,
            label=label,
            picture=Shot(room=room, camera=camera),
            hotspot=hotspots.get(name),
            facts=_facts(sights[name]) if name in sights else (),
        )
        for (name, camera), label in zip(cameras.items(), names, strict=True)
    )
    question = _question(mechanism, design, hard)
    solution = _solution(room, cameras, sights, design, answer, question)
    tags = {"theme": theme.name, "mechanism": mechanism.name, **hard._asdict()}
    return Level(
        id=draw.id,
        family=draw.family,
        views=views,
        locks=(Lock(question=question, solution=solution, view=LOCK_VIEW),),
        tags=tuple((name, str(value)) for name, value in tags.items()),
        pointing=True,
    )


def _stage_count(views: int, design: Design, places: int) -> int:
    """The next whole number of stages, and no fewer than the puzzle needs."""
    wanted = min(math.ceil((places - 1) / views), (MAX_PLACES - 1) // views)
    return max(wanted, sum(prop.needed for prop in design.props))


def _room(
    rng: Random,
    theme: Theme,
    furnished: Furnished,
    stages: Sequence[Stage],
    shown: Mapping[int, Prop],
    face: Prop | None,
    dials: int,
    density: int,
) -> Room:
    things, door = list(furnished.things), furnished.door
    lock = things[door].pose.then(LOCK_AT)
    on_lock = [
        Thing(lock_plate, (dials,), form=things[door].form),
        *(t.at(*FACE) for t in (face.things if face else ())),
    ]
    things += [thing.within(lock)._replace(piece=door) for thing in on_lock]
    around = product((-0.2, 0.2), (-0.14, 0.14), (0, 0.03))
    camera = close_up(lock.then(turn=rng.randint(-8, 8)), 5, 0.5)
    places = [Place(LOCK_VIEW, camera, door, tuple(lock.point(*corner) for corner in around))]

    clear: dict[tuple[int, Surface], list[Clearing]] = {}
    for number, stage in enumerate(stages):
        for view, camera in enumerate(stage.cameras):
            name = f"scene{len(WALLS) + len(places) + 1}"
            places.append(Place(name, camera, stage.piece, stage.corners(view)))
        if prop := shown.get(number):
            things += [each.within(stage.pose)._replace(piece=stage.piece) for each in prop.things]
            clear.setdefault((stage.piece, stage.surface), []).append(_clearing(stage, prop))
    palette, seed = rng.choice(theme.palettes), rng.getrandbits(32)
    for number, (piece, surface) in enumerate(furnished.surfaces):
        pose = things[piece].pose.then(surface.centre)
        # A stream for each surface, so that a changed prop moves nothing elsewhere.
        kept = clear.get((piece, surface), [])
        found = clutter(Random(seed + number), theme, surface, kept, density)
        things += [thing.within(pose)._replace(piece=piece) for thing in found]
    lights = theme.lighting, furnished.lamp, furnished.window
    return Room(tuple(things), palette, *lights, tuple(places))


def _clearing(stage: Stage, prop: Prop) -> Clearing:
    """Around a prop, with room at its sides for a camera that looks from an angle."""
    ends = [thing.pose.point(*corner) for thing in prop.things for corner in thing.mesh.bounds]
    xs, back = [x for x, _, _ in ends], min(z for _, _, z in ends)
    return stage.x + min(xs) - 0.03, stage.x + max(xs) + 0.03, stage.z + back - 0.012


def _sights(
    room: Room, stages: Sequence[Stage], shown: Mapping[int, Prop], face: Prop | None
) -> Iterator[tuple[str, Sight | None]]:
    if face:
        yield LOCK_VIEW, face.sights[0]
    for number, prop in sorted(shown.items()):
        first = 1 + number * len(stages[number].cameras)
        yield from zip((place.view for place in room.places[first:]), prop.sights, strict=False)


def _hotspot(camera: Camera, place: Place) -> Box | None:
    spots, depths = camera.project(np.array(place.corners))
    box = box_around(spots)
    return box if depths.min() > 0.05 and contains(WHOLE, box) else None


def _facts(sight: Sight) -> tuple[Fact, ...]:
    return tuple(Fact(subject=s, attribute=a, value=v) for s, a, v in sight.triples)


def _question(mechanism: Mechanism, design: Design, hard: Difficulty) -> Question:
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


def _solution(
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
        KeyStep(kind="see", text=f"{view} shows {sight.text}.", view=view, facts=_facts(sight))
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
