"""A room whose clues need zooms, in pictures that tell which part of them is shown."""

import numpy as np
from PIL import Image

from levels import Frozen, Level, Picture, Sighting, Suite, View
from tests.fakes import code_lock


class Ramp(Picture):
    """Red grows from left to right, and green from top to bottom."""

    blue: int
    shows: tuple[tuple[str, tuple[float, float, float, float]], ...] = ()

    def draw(self, size):
        ramp = np.round((np.arange(size) + 0.5) / size * 255).astype(np.uint8)
        red, green = np.meshgrid(ramp, ramp)
        return Image.fromarray(np.dstack([red, green, np.full_like(red, self.blue)]))

    def places(self):
        return dict(self.shows)


def where(image):
    """The window on a `Ramp` that an image shows."""
    pixels = np.asarray(image)
    return (*(pixels[0, 0, :2] / 255), *(pixels[-1, -1, :2] / 255))


def far_room(span=0.5, views=4, name="far"):
    """Clue a is in scene2, or in a deep zoom on scene1. Clue b needs a zoom on scene3."""
    lock = code_lock(evidence=(("scene2", "scene3"),))
    sightings = (
        Sighting(clue="a", view="scene1", box=(0.18, 0.18, 0.22, 0.22), span=0.1),
        Sighting(clue="a", view="scene2", box=(0.3, 0.3, 0.7, 0.7), span=1),
        Sighting(clue="b", view="scene3", box=(0.6, 0.6, 0.7, 0.65), span=span),
    )
    solution = lock.solution.model_copy(update={"sightings": sightings})
    shows = {1: (("scene2", (0.1, 0.1, 0.3, 0.3)),), 4: (("scene3", (0.6, 0.1, 0.9, 0.4)),)}
    return Level(
        id=name,
        family=name,
        views=tuple(
            View(name=f"scene{n}", picture=Ramp(blue=5 * n, shows=shows.get(n, ())))
            for n in range(1, views + 1)
        ),
        locks=(lock.model_copy(update={"solution": solution}),),
        pointing=True,
    )


FAR = Suite("far", 1, lambda draw, dials: far_room(name=draw.id), Frozen, test_size=2)
