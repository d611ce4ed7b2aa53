"""From furniture and stages to a room: the door's lock, props, clutter, and the views of it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from random import Random

import numpy as np

from levels.boxes import WHOLE, Box, contains
from levels.question import Fact
from levels.scenes.art.locks import FACE, lock_plate
from levels.scenes.camera import Camera, box_around
from levels.scenes.clutter import Clearing, clutter
from levels.scenes.furnish import WALLS, Furnished
from levels.scenes.mechanism import Prop, Sight
from levels.scenes.mesh import Surface
from levels.scenes.picture import Shot
from levels.scenes.spec import Place, Pose, Room, Thing
from levels.scenes.stages import Stage, close_up
from levels.scenes.theme import LOCK_AT, Theme
from levels.schema import View

LOCK_VIEW = f"scene{len(WALLS) + 1}"


def one_lock_room(
    rng: Random,
    theme: Theme,
    furnished: Furnished,
    stages: Sequence[Stage],
    shown: Mapping[int, Prop],
    face: Prop | None,
    dials: int,
    density: int,
) -> Room:
    """`shown` has the prop of each stage that has one, and `face` stands on the door's lock."""
    door = furnished.things[furnished.door]
    things = [*furnished.things, *placed(lock_with(face, dials, door.form), *door_lock(furnished))]
    used = [(stages[number], shown[number]) for number in sorted(shown)]
    for stage, prop in used:
        things += placed(prop.things, stage.pose, stage.piece)
    places = [door_place(rng, furnished), *stage_places(stages, 1)]
    return cluttered(rng, theme, furnished, things, places, used, density)


def placed(things: Iterable[Thing], pose: Pose, piece: int) -> list[Thing]:
    return [thing.within(pose)._replace(piece=piece) for thing in things]


def lock_with(face: Prop | None, dials: int, form: int) -> list[Thing]:
    marks = [thing.at(*FACE) for thing in (face.things if face else ())]
    return [Thing(lock_plate, (dials,), form=form), *marks]


def door_lock(furnished: Furnished) -> tuple[Pose, int]:
    """Where the door's lock is, and the door's id."""
    return furnished.things[furnished.door].pose.then(LOCK_AT), furnished.door


def door_place(rng: Random, furnished: Furnished) -> Place:
    lock, door = door_lock(furnished)
    around = product((-0.2, 0.2), (-0.14, 0.14), (0, 0.03))
    camera = close_up(lock.then(turn=rng.randint(-8, 8)), 5, 0.5)
    return Place(LOCK_VIEW, camera, door, tuple(lock.point(*corner) for corner in around))


def close_up_name(number: int) -> str:
    """Counted from 0, which is the door's lock."""
    return f"scene{len(WALLS) + number + 1}"


def stage_places(stages: Sequence[Stage], first: int) -> list[Place]:
    views = [(stage, view) for stage in stages for view in range(len(stage.cameras))]
    return [
        Place(close_up_name(number), stage.cameras[view], stage.piece, stage.corners(view))
        for number, (stage, view) in enumerate(views, first)
    ]


def cluttered(
    rng: Random,
    theme: Theme,
    furnished: Furnished,
    things: Sequence[Thing],
    places: Sequence[Place],
    used: Iterable[tuple[Stage, Prop]],
    density: int,
) -> Room:
    """A room of `things`, with small things wherever the props leave space."""
    clear: dict[tuple[int, Surface], list[Clearing]] = {}
    for stage, prop in used:
        clear.setdefault((stage.piece, stage.surface), []).append(_clearing(stage, prop))
    things, palette, seed = list(things), rng.choice(theme.palettes), rng.getrandbits(32)
    for number, (piece, surface) in enumerate(furnished.surfaces):
        # A stream for each surface, so that a changed prop moves nothing elsewhere.
        kept = clear.get((piece, surface), [])
        found = clutter(Random(seed + number), theme, surface, kept, density)
        things += placed(found, things[piece].pose.then(surface.centre), piece)
    lights = theme.lighting, furnished.lamp, furnished.window
    return Room(tuple(things), palette, *lights, tuple(places))


def cameras_of(room: Room, furnished: Furnished) -> dict[str, Camera]:
    walls = {f"scene{n}": camera for n, camera in enumerate(furnished.cameras, 1)}
    return walls | {place.view: place.camera for place in room.places}


def views_of(
    room: Room, furnished: Furnished, labels: Sequence[str], facts: Mapping[str, tuple[Fact, ...]]
) -> tuple[View, ...]:
    """`labels` are for the close-ups that follow the lock's."""
    names = [*(f"{wall} wall" for wall in WALLS), "door lock", *labels]
    hotspots = {place.view: _hotspot(furnished.cameras[0], place) for place in room.places}
    return tuple(
        View(
            name=name,
            label=label,
            picture=Shot(room=room, camera=camera),
            hotspot=hotspots.get(name),
            facts=facts.get(name, ()),
        )
        for (name, camera), label in zip(cameras_of(room, furnished).items(), names, strict=True)
    )


def facts_of(sight: Sight) -> tuple[Fact, ...]:
    return tuple(Fact(subject=s, attribute=a, value=v) for s, a, v in sight.triples)


def _clearing(stage: Stage, prop: Prop) -> Clearing:
    """Around a prop, with room at its sides for a camera that looks from an angle."""
    ends = [thing.pose.point(*corner) for thing in prop.things for corner in thing.mesh.bounds]
    xs, back = [x for x, _, _ in ends], min(z for _, _, z in ends)
    return stage.x + min(xs) - 0.03, stage.x + max(xs) + 0.03, stage.z + back - 0.012


def _hotspot(camera: Camera, place: Place) -> Box | None:
    spots, depths = camera.project(np.array(place.corners))
    box = box_around(spots)
    return box if depths.min() > 0.05 and contains(WHOLE, box) else None
