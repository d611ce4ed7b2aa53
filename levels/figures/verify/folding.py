"""Folding a drawn net, and comparing the result with each option."""

import math
from collections.abc import Iterator

import numpy as np

from levels.figures.geometry import CENTRE, Point, bearing, middle
from levels.figures.marks import Panel
from levels.figures.sheet import Sheet


def cube(sheet: Sheet) -> Iterator[list[bool]]:
    faces = _symbols(sheet.panels[0])
    side = min(math.dist(a, b) for a in faces for b in faces if a != b)
    # Each face's right, up and outward directions once folded, found by walking over the net.
    reached = [next(iter(faces))]
    frames = {reached[0]: tuple(np.eye(3))}
    for here in reached:
        right, up, out = frames[here]
        beyond = {
            (1, 0): (-out, up, right),
            (-1, 0): (out, up, -right),
            (0, -1): (right, -out, up),
            (0, 1): (right, out, -up),
        }
        for there in faces:
            step = round((there[0] - here[0]) / side), round((there[1] - here[1]) / side)
            if there not in frames and step in beyond:
                frames[there] = beyond[step]
                reached.append(there)
    normals = {faces[centre]: frame[2] for centre, frame in frames.items()}
    if len({tuple(normal) for normal in normals.values()}) != 6:
        return

    def folds(option: Panel) -> bool:
        seen = _symbols(option)
        clockwise = [seen[at] for at in sorted(seen, key=lambda at: bearing(CENTRE, at))]
        # Seen from outside, the normals of a corner's faces are left-handed in clockwise order.
        return all(symbol in normals for symbol in clockwise) and bool(
            np.linalg.det([normals[symbol] for symbol in clockwise]) < -0.5
        )

    yield [folds(option) for option in sheet.options]


def net(sheet: Sheet) -> Iterator[list[bool]]:
    """Match corners and edges, which tell every prism and pyramid apart."""
    faces = sheet.panels[0]
    edges = sum(len(face.points) for face in faces) / 2
    wanted = (2 + edges - len(faces), edges)
    yield [
        (len({point for edge in option for point in edge.points}), len(option)) == wanted
        for option in sheet.options
    ]


def _symbols(panel: Panel) -> dict[Point, object]:
    """The look of the symbol at the middle of each face. A slant changes neither part of it."""
    return {
        middle(mark.points): (mark.fill, len(mark.points)) for mark in panel if mark.fill != "light"
    }
