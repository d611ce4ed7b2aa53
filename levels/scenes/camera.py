"""Cameras: where a view stands, and how points of the room fall on its picture."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from levels.boxes import WHOLE, Box
from levels.scenes.mesh import Floats, Point, rotation


class Lens(NamedTuple):
    """A camera with a picture of so many pixels."""

    eye: Floats
    matrix: Floats
    """From a point less the eye, to its pixel's x and y times its depth, and that depth."""
    width: int
    height: int


class Camera(NamedTuple):
    eye: Point
    turn: float
    """At 0 it looks along -z, at what faces front."""
    pitch: float
    """Degrees below the horizontal."""
    spread: float
    """The side of its square picture, one metre away."""

    def lens(self, size: int = 1, box: Box = WHOLE) -> Lens:
        """For a part of its picture, whose longer side gets `size` pixels."""
        left, top, right, bottom = box
        scale = size / max(right - left, bottom - top)
        across, up, back = rotation(self.turn, -self.pitch).T
        focal = scale / self.spread
        rows = [
            focal * across - (0.5 - left) * scale * back,
            -focal * up - (0.5 - top) * scale * back,
            -back,
        ]
        width, height = (max(1, round(side * scale)) for side in (right - left, bottom - top))
        return Lens(np.array(self.eye, float), np.array(rows), width, height)

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Where points fall, as fractions of the picture, and their depths."""
        eye, matrix, _, _ = _unit_lens(self)
        seen = (points - eye) @ matrix.T
        return seen[..., :2] / np.maximum(seen[..., 2:], 1e-6), seen[..., 2]

    def frames(self, corners: Floats) -> tuple[np.ndarray, np.ndarray, Floats]:
        """For each box: whether it is wholly in the picture, whether partly, and its depth."""
        spots, depths = self.project(corners)
        low, high, ahead = spots.min(1), spots.max(1), depths.min(1) > 0.05
        within = ahead & (low >= 0).all(1) & (high <= 1).all(1)
        return within, ahead & (high > 0).all(1) & (low < 1).all(1), depths.mean(1)


@lru_cache(maxsize=512)
def _unit_lens(camera: Camera) -> Lens:
    return camera.lens()


def box_around(spots: Floats) -> Box:
    """Rounded, so that it is the same on every platform."""
    (left, top), (right, bottom) = (
        np.round(edge, 4).tolist() for edge in (spots.min(0), spots.max(0))
    )
    return left, top, right, bottom
