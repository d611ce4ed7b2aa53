"""A view of a room: one camera in it."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from PIL import Image
from pydantic import InstanceOf, PlainSerializer

from levels.boxes import WHOLE, Box, centred, contains, overlap, within
from levels.picture import DEFAULT_SIZE, Outline, Picture, Spot
from levels.question import Sighting
from levels.scenes import evidence, floor
from levels.scenes.camera import Camera, box_around
from levels.scenes.changing import Moment
from levels.scenes.render.world import NOTHING, world_of
from levels.scenes.spec import Place, Room


class Shot(Picture):
    room: Annotated[InstanceOf[Room], PlainSerializer(lambda room: room.digest)]
    camera: Camera
    window: Box = WHOLE
    """The square of the camera's picture that it shows."""
    clickable: bool = True

    def draw(self, size: int) -> Image.Image:
        return self.draw_part(WHOLE, size)

    def draw_part(self, box: Box, size: int) -> Image.Image:
        return Image.fromarray(
            world_of(self.room).colours(self.camera.lens(size, within(self.window, box)))
        )

    def identity(self) -> str:
        return f"Shot{self.model_dump_json()}"

    def floor_plan(self) -> tuple[Outline, ...]:
        return floor.outlines(self.room)

    def standpoint(self) -> tuple[Spot, Spot]:
        return floor.standpoint(self.room, self.camera)

    def ids(self, size: int, box: Box = WHOLE) -> np.ndarray:
        """For each pixel, the place in `room.things` of what it shows."""
        return world_of(self.room).ids(self.camera.lens(size, within(self.window, box)))

    def places(self) -> Mapping[str, Box]:
        """Those that a click in the middle of the box would reach."""
        return {
            place.view: box
            for place, box in (self._boxes() if self.clickable else {}).items()
            if self._reached((box[0] + box[2]) / 2, (box[1] + box[3]) / 2) is place
        }

    def targets(self) -> Mapping[str, Box]:
        return self.room.targets(self.camera) if isinstance(self.room, Moment) else {}

    def place_at(self, x: float, y: float) -> str | None:
        place = self._reached(x, y) if self.clickable else None
        return place.view if place and place.camera != self.camera else None

    def leads(self) -> tuple[str, ...]:
        ids = self.ids(DEFAULT_SIZE)
        clues = [number for number, thing in enumerate(self.room.things) if thing.detail]
        pixels = np.flatnonzero(np.isin(ids, clues))
        _, firsts = np.unique(ids.flat[pixels], return_index=True)
        rows, columns = (np.array(np.divmod(pixels[firsts], DEFAULT_SIZE)) + 0.5) / DEFAULT_SIZE
        found = {self.place_at(x, y) for x, y in zip(columns, rows, strict=True)}
        return tuple(place.view for place in self.room.places if place.view in found)

    def details(self, view: str) -> tuple[Sighting, ...]:
        cameras = {view: self.camera} if self.window == WHOLE else {}
        return tuple(evidence.sightings(world_of(self.room), cameras, lookalikes=True))

    def _boxes(self) -> dict[Place, Box]:
        """Of the other places that reach into the picture."""
        others = [place for place in self.room.places if place.camera != self.camera]
        spots, depths = self.camera.project(np.array([place.corners for place in others]))
        near = (depths.min(1) > 0.05) & (spots.max(1) > 0).all(1) & (spots.min(1) < 1).all(1)
        boxes = {others[n]: overlap(box_around(spots[n]), WHOLE) for n in np.flatnonzero(near)}
        return {place: box for place, box in boxes.items() if box}

    def _reached(self, x: float, y: float) -> Place | None:
        """The nearest place on the furniture that is there. Bare wall counts within a box."""
        thing = int(self.ids(1, centred((x, y, x, y), 1e-3, 1e-3))[0, 0])
        piece = None if thing == NOTHING else self.room.things[thing].piece
        places = [place for place in self.room.places if piece in (None, place.piece)]
        if not places:
            return None
        spots, depths = self.camera.project(np.array([place.corners for place in places]))
        away = np.abs(np.clip((x, y), spots.min(1), spots.max(1)) - (x, y)).sum(1)
        away += 0.01 * np.abs(spots.mean(1) - (x, y)).sum(1) + (depths.min(1) <= 0.05) * 1e9
        best = int(away.argmin())
        inside = contains(box_around(spots[best]), (x, y, x, y))
        return places[best] if piece is not None or inside else None
