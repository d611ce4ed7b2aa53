"""Putting a blueprint's containers, locks, clues and items in a furnished room."""

from collections.abc import Iterable, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np

from levels.picture import DEFAULT_SIZE
from levels.scenes.art.containers import TINTS, Container, hasp, latch
from levels.scenes.art.stands import OBJECT_DETAIL, modelled, name_tag, on_display, reading_lamp
from levels.scenes.camera import Camera
from levels.scenes.changing import Changing, Part, Target, corners_of
from levels.scenes.dressing import (
    LOCK_VIEW,
    close_up_name,
    cluttered,
    door_lock,
    door_place,
    lock_with,
    placed,
    stage_places,
)
from levels.scenes.escapes.blueprint import Blueprint, Code, Find, target_of
from levels.scenes.evidence import LEGIBLE
from levels.scenes.furnish import Furnished
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Prop
from levels.scenes.spec import Place, Pose, Thing
from levels.scenes.stages import FIELD, Fixture, Stage, close_up, labels, staged_room, view_centres
from levels.scenes.theme import FORMS, Theme
from levels.schema import EXIT

SWITCH = "lamp switch"
# What a close-up of a container takes in: at most, for a lock's face and a clue; and with neither.
_LOCK, _WIDEST, _WHOLE_PIECE = 0.6, 0.66, 0.86


class Spot(NamedTuple):
    """Where a find is."""

    find: Find
    views: tuple[str, ...]
    behind: tuple[str, ...]
    """The event that opens its container, if it is in one."""


class Staged(NamedTuple):
    room: Changing
    furnished: Furnished
    labels: list[str]
    spots: list[Spot]
    fronts: list[tuple[str, str]]
    """For each container of the blueprint: its view, and the event that opens it."""


def staged(rng: Random, theme: Theme, plans: Blueprint, hard: Difficulty) -> Staged:
    fixtures = [_fixture(rng, plans, number) for number in range(len(plans.containers))]
    long = [find for find in plans.shown if find.views > 1]
    short = [find for find in plans.shown if find.views == 1]
    count = max(len(short), hard.places - 1 - len(fixtures) - sum(find.views for find in long), 1)
    field = max(FIELD, *(code.mechanism.field for code in plans.openers if isinstance(code, Code)))
    boards = [find.views for find in long]
    furnished, stages = staged_room(rng, theme, count, 1, field, fixtures, boards)
    finds: dict[int, Find] = {}
    for group in (long, short):
        fitting = [
            n for n, stage in enumerate(stages) if (len(stage.cameras) > 1) == (group is long)
        ]
        finds |= dict(zip(rng.sample(fitting, len(group)), group, strict=True))
    for number, find in finds.items():
        stages[number] = stages[number].narrowed(_field_of(plans, find))

    # Containers are listed along the walls, so that a view's number tells nothing of the chain.
    order = sorted(range(len(fixtures)), key=furnished.fixtures.__getitem__)
    setter, places = _Setter(plans), [door_place(rng, furnished)]
    setter.set_lock(len(plans.openers) - 1, *door_lock(furnished), rng.randrange(FORMS))
    setter.targets.append(Target(EXIT, LOCK_VIEW, places[0].corners))
    fronts = {}
    for number in order:
        view, body = close_up_name(len(places)), furnished.things[furnished.fixtures[number]]
        shut, opened = map(body.pose.camera, fixtures[number].cameras)
        places.append(Place(view, shut, furnished.fixtures[number], corners_of([body])))
        event = setter.set_container(number, body, view, rng.randrange(FORMS))
        setter.moves[view], fronts[number] = (event, opened), (view, event)
    used: list[tuple[Stage, Prop]] = []
    for number, stage in enumerate(stages):
        places += (own := stage_places([stage], len(places)))
        if number in finds:
            spot = Spot(finds[number], tuple(place.view for place in own), ())
            used.append((stage, setter.set_find(spot, stage.pose, stage.piece)))
    still = cluttered(rng, theme, furnished, furnished.things, places, used, hard.clutter)
    return Staged(
        Changing(still, tuple(setter.parts), tuple(setter.targets), setter.moves),
        furnished,
        [*(plans.containers[number].name for number in order), *labels(furnished, stages)],
        setter.spots,
        [fronts[number] for number in range(len(fixtures))],
    )


def _field_of(plans: Blueprint, find: Find) -> float:
    opener = None if find.lock is None else plans.openers[find.lock]
    return opener.mechanism.field if isinstance(opener, Code) else FIELD


def _widest(things: Iterable[Thing]) -> float:
    """The most that a close-up can take in, with the clues among these legible."""
    details = (thing.detail for thing in things if thing.detail > OBJECT_DETAIL / 2)
    fields = (round(each * DEFAULT_SIZE / (1.15 * LEGIBLE), 3) for each in details)
    return max(FIELD, min([_WIDEST, *fields]))


def _fixture(rng: Random, plans: Blueprint, number: int) -> Fixture:
    """With the camera that shows it shut, and the one that shows it open."""
    container, find = plans.containers[number], plans.hidden[number]
    opener = plans.openers[number] if number < len(plans.openers) - 1 else None
    lock, inside, turn = container.lock_pose(False), container.inside(True), rng.randint(3, 8)
    if isinstance(opener, Code):
        field = _widest(opener.design.lock.things if opener.design.lock else ())
        shut = _framing(lock.then(turn=turn), 8, min(field, _LOCK))
    else:
        rise = 0.1 * (container.motion != "door")
        shut = _framing(lock.then((0, rise, 0), turn), 14, _WHOLE_PIECE)
    if container.motion == "drawer":
        opened = _framing(inside.then((0, 0.04, 0.05), turn), 56, 0.72)
    elif find.prop:
        opened = _framing(inside.then((0, 0.14, 0), turn), 12, _widest(find.prop.things))
    else:
        opened = _framing(inside.then((0, 0.14, 0), 2 * turn), 12, _WHOLE_PIECE)
    space = [at.point(x, y, 0) for at in (lock, inside) for x in (-0.2, 0.2) for y in (-0.1, 0.2)]
    leaf = Thing(container.leaf, (True,), container.leaf_pose(True))
    sides = (
        np.linspace(low, high, 5).tolist() for low, high in zip(*leaf.mesh.bounds, strict=True)
    )
    sweep = tuple(leaf.pose.point(*point) for point in product(*sides))
    body = Thing(container.body, tint=rng.choice(TINTS))
    return Fixture(body, (shut, opened), tuple(space), sweep)


def _framing(target: Pose, pitch: float, field: float) -> Camera:
    return close_up(target, pitch, field, round(1.5 * field, 3))


class _Setter:
    """Gathers the parts of a room, and what a click can reach."""

    def __init__(self, plans: Blueprint) -> None:
        self._plans, self._locks = plans, plans.locks
        self._tagged = sum(isinstance(opener, Code) for opener in plans.openers) > 1
        self.parts: list[Part] = []
        self.targets: list[Target] = []
        self.spots: list[Spot] = []
        self.moves: dict[str, tuple[str, Camera]] = {}

    def set_container(self, number: int, body: Thing, view: str, form: int) -> str:
        """Returns the event that opens it."""
        container, piece = self._plans.containers[number], body.piece or 0
        locked = number < len(self._locks) - 1
        event = container.name if locked else f"{container.name} latch"
        for opened in (False, True):
            first = len(self.parts)
            leaf = Thing(container.leaf, (opened,), container.leaf_pose(opened), tint=body.tint)
            self.parts += map(Part, placed([leaf], body.pose, piece))
            if locked:
                pose = body.pose.then(*container.lock_pose(opened))
                self.set_lock(number, pose, piece, form, opened)
            self._only(first, event, opened)
        self.targets.append(Target(event, view, corners_of([body])))
        self._fill(container, Spot(self._plans.hidden[number], (view,), (event,)), body)
        return event

    def set_lock(
        self, number: int, pose: Pose, piece: int, form: int, opened: bool = False
    ) -> None:
        opener = self._plans.openers[number]
        if isinstance(opener, Code):
            things = lock_with(opener.design.lock, len(opener.answer), form)
        elif opener.endswith(" key"):
            padlock = Thing(modelled, (target_of(opener),)).at(0, -0.108, 0.036)
            things = [Thing(hasp), *([] if opened else [padlock])]
        else:
            things = [Thing(latch), Thing(modelled, (target_of(opener),)).at(0, -0.11, 0.09)]
        self.parts += [
            Part(each, owner=self._locks[number]) for each in placed(things, pose, piece)
        ]

    def set_find(self, spot: Spot, pose: Pose, piece: int, lying: bool = False) -> Prop:
        """Returns all that it ever puts there."""
        parts = [*self._item(spot.find.item, lying)] if spot.find.item else self._clue(spot.find)
        for part in parts:
            (thing,) = placed([part.thing], pose, piece)
            self.parts.append(part._replace(thing=thing, hidden_by=(*spot.behind, *part.hidden_by)))
            for name in part.until:
                self.targets.append(Target(name, spot.views[0], corners_of([thing]), spot.behind))
        self.spots.append(spot)
        return Prop([part.thing for part in parts], ())

    def _fill(self, container: Container, spot: Spot, body: Thing) -> None:
        """While it is shut its contents are in it, where nothing but the container hides them."""
        first, piece, (event,) = len(self.parts), body.piece or 0, spot.behind
        shut, opened = (body.pose.then(*container.inside(state)) for state in (False, True))
        self.set_find(spot, opened, piece, container.motion == "drawer")
        if shut != opened:
            shift = [low - high for low, high in zip(shut.at, opened.at, strict=True)]
            stowed = [part._replace(thing=part.thing.at(*shift)) for part in self.parts[first:]]
            self._only(first, event, True)
            self.parts += stowed
            self._only(len(self.parts) - len(stowed), event, False)

    def _only(self, first: int, event: str, happened: bool) -> None:
        """The parts from `first` on are there only after the event, or only before it."""
        self.parts[first:] = [
            part._replace(after=(*part.after, event))
            if happened
            else part._replace(until=(*part.until, event))
            for part in self.parts[first:]
        ]

    def _item(self, name: str, lying: bool) -> Sequence[Part]:
        if lying:
            return [Part(Thing(modelled, (name, 0, True)), until=(name,), owner=name)]
        stand, shown = on_display(name)
        return [Part(stand), Part(shown, until=(name,), owner=name)]

    def _clue(self, find: Find) -> list[Part]:
        assert find.prop and find.lock is not None
        lock, things = self._locks[find.lock], find.prop.things
        parts = [Part(thing, owner=lock) for thing in things]
        if find.in_the_dark:
            x, _, z = things[0].pose.at
            dark, lit = (Thing(reading_lamp, (state,)).at(z=z) for state in (False, True))
            parts = [Part(dark, until=(SWITCH,), owner=lock), Part(lit, (SWITCH,), owner=lock)]
            parts += [Part(mark.at(-x), (SWITCH,), (), lock, (SWITCH,)) for mark in things[1:]]
        tags = [Thing(name_tag, (lock,)).at(x, 0, 0.112) for x in view_centres(find.views)]
        return parts + [Part(tag, owner=lock) for tag in tags if self._tagged]
