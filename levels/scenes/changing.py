"""Rooms that change in play: things that come and go with events, and the room at one moment."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from levels.boxes import WHOLE, Box, overlap
from levels.scenes.camera import Camera, box_around
from levels.scenes.mesh import Point
from levels.scenes.spec import Room, Thing


class Part(NamedTuple):
    """A thing that is in the room from one event until another. What moves is two parts."""

    thing: Thing
    after: tuple[str, ...] = ()
    until: tuple[str, ...] = ()
    """Any one of these takes it away."""
    owner: str = ""
    """The lock whose puzzle it belongs to, or the item that it is."""
    hidden_by: tuple[str, ...] = ()
    """The events before which no view may show it. The checks hold the room to this."""

    def is_there(self, events: Set[str]) -> bool:
        return events >= set(self.after) and events.isdisjoint(self.until)


class Target(NamedTuple):
    """Where a click in a close-up means an item, a button or a lock."""

    name: str
    view: str
    corners: tuple[Point, ...]
    after: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Changing:
    still: Room
    """All that never changes, with its cameras as they are at first."""
    parts: tuple[Part, ...]
    targets: tuple[Target, ...]
    moves: Mapping[str, tuple[str, Camera]]
    """For a close-up whose camera moves: the event, and the camera from then on."""
    _moments: dict[frozenset[str], "Moment"] = field(default_factory=dict, repr=False)

    @cached_property
    def digest(self) -> str:
        parts = [(part.thing.name, *part.thing[1:], *part[1:]) for part in self.parts]
        return _hash(self.still.digest, parts, self.targets, sorted(self.moves.items()))

    def at(self, events: Set[str]) -> "Moment":
        if (key := frozenset(events)) not in self._moments:
            self._moments[key] = self._moment(key, [p for p in self.parts if p.is_there(key)], "")
        return self._moments[key]

    def for_lock(self, lock: str, events: Set[str]) -> "Moment":
        """Without the things of other puzzles, so that it is a room with one lock."""
        parts = [p for p in self.parts if p.is_there(events) and p.owner in ("", lock)]
        return self._moment(frozenset(events), parts, lock)

    def events_seen_by(self, cameras: Iterable[Camera]) -> set[str]:
        """Those that add or remove something within the frame of any of these."""
        return {
            event
            for camera in cameras
            for number in np.flatnonzero(camera.frames(self._corners)[1])
            for event in (*self.parts[number].after, *self.parts[number].until)
        }

    @cached_property
    def _corners(self) -> np.ndarray:
        return np.array([corners_of([part.thing]) for part in self.parts])

    def _moment(self, events: frozenset[str], parts: Sequence[Part], only: str) -> "Moment":
        still = self.still
        moved = {view: camera for view, (event, camera) in self.moves.items() if event in events}
        places = tuple(p._replace(camera=moved.get(p.view, p.camera)) for p in still.places)
        things = (*still.things, *(part.thing for part in parts))
        return Moment(
            *(things, still.palette, still.lighting, still.lamp, still.window, places),
            source=self,
            events=events,
            parts=dict(enumerate(parts, len(still.things))),
            only=only,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Moment(Room):
    source: Changing
    events: frozenset[str]
    parts: Mapping[int, Part]
    """By the ids of their things."""
    only: str

    @cached_property
    def digest(self) -> str:
        return _hash(self.source.digest, sorted(self.events), self.only)

    def targets(self, camera: Camera) -> dict[str, Box]:
        views = {place.view for place in self.places if place.camera == camera}
        boxes = {
            name: overlap(box_around(camera.project(np.array(corners))[0]), WHOLE)
            for name, view, corners, after in self.source.targets
            if view in views and name not in self.events and self.events >= set(after)
        }
        return {name: box for name, box in boxes.items() if box}


def corners_of(things: Iterable[Thing]) -> tuple[Point, ...]:
    """Of each one's own box."""
    return tuple(
        thing.pose.point(*corner)
        for thing in things
        for corner in product(*zip(*thing.mesh.bounds, strict=True))
    )


def _hash(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()
