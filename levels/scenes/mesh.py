"""Meshes: painted triangles that can be moved and joined.

Lengths are metres and angles degrees. x runs to the right, y up, and z towards whoever faces the
thing. A thing stands on y = 0.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from levels.scenes.textures import Texture

Point = tuple[float, float, float]
Floats = NDArray[np.float64]

# The columns of a triangle: three corners, their normals, their texture coordinates, its paint.
NORMALS, UVS, COLOUR, ROLE, TEXTURE, GLOSS, METAL, GLOW, COLUMNS = 9, 18, 24, 27, 28, 29, 30, 31, 32
# Colours that a room chooses, so that one mesh serves every room. "tint" is each thing's own.
ROLES = ("wood", "dark wood", "painted", "fabric", "metal", "wall", "floor", "trim", "tint")


class Paint(NamedTuple):
    colour: str = "#ffffff"
    """`#rrggbb`, or one of `ROLES`."""
    texture: Texture | None = None
    gloss: float = 0.1
    metal: float = 0.0
    glow: float = 0.0
    """The share of its colour that it gives off, whatever light falls on it."""
    shade: float = 1.0
    """Multiplies the colour, for lighter and darker parts of one role."""


class Surface(NamedTuple):
    """A clear level rectangle on which things can stand."""

    name: str
    centre: Point
    width: float
    depth: float
    headroom: float


class Glow(NamedTuple):
    """A flame or bulb, which lights what is near it and casts no shadow."""

    centre: Point
    reach: float


@dataclass(frozen=True, eq=False)
class Mesh:
    triangles: NDArray[np.float32]
    textures: tuple[Texture, ...] = ()
    surfaces: tuple[Surface, ...] = ()
    glows: tuple[Glow, ...] = ()

    @property
    def corners(self) -> NDArray[np.float32]:
        return self.triangles[:, :NORMALS].reshape(-1, 3)

    @cached_property
    def bounds(self) -> tuple[Point, Point]:
        """The lowest and the highest corner of its box, to a tenth of a millimetre."""
        corners = self.corners.T.copy()
        return rounded(corners.min(1).tolist()), rounded(corners.max(1).tolist())

    @cached_property
    def size(self) -> Point:
        return rounded(high - low for low, high in zip(*self.bounds, strict=True))

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        """Moved by this much."""
        triangles = self.triangles.copy()
        triangles[:, :NORMALS] += np.array((x, y, z) * 3, np.float32)

        def move(point: Point) -> Point:
            return rounded((point[0] + x, point[1] + y, point[2] + z))

        surfaces = tuple(each._replace(centre=move(each.centre)) for each in self.surfaces)
        glows = tuple(each._replace(centre=move(each.centre)) for each in self.glows)
        return Mesh(triangles, self.textures, surfaces, glows)

    def turned(self, y: float = 0, *, x: float = 0, z: float = 0) -> "Mesh":
        """Turned about the origin, anticlockwise seen from each axis' tip: z, then x, then y."""
        return self._mapped(rotation(y, x, z), rotation(y, x, z))

    def scaled(self, x: float, y: float | None = None, z: float | None = None) -> "Mesh":
        """Stretched about the origin. A negative factor mirrors it."""
        factors = np.array([x, x if y is None else y, x if z is None else z], float)
        mesh = self._mapped(np.diag(factors), np.diag(np.abs(factors).min() / factors))
        return replace(mesh, triangles=rewound(mesh.triangles)) if factors.prod() < 0 else mesh

    def grounded(self) -> "Mesh":
        """Centred over the origin, with its lowest point at y = 0."""
        low, high = self.bounds
        return self.at(-(low[0] + high[0]) / 2, -low[1], -(low[2] + high[2]) / 2)

    def _mapped(self, points: Floats, normals: Floats) -> "Mesh":
        if self.surfaces:
            raise ValueError("a surface can be moved, but not turned or scaled")
        triangles = self.triangles.copy()
        triangles[:, :NORMALS] = (self.corners @ points.T).reshape(-1, 9)
        turned = triangles[:, NORMALS:UVS].reshape(-1, 3) @ normals.T
        triangles[:, NORMALS:UVS] = unit(turned).reshape(-1, 9)
        glows = tuple(each._replace(centre=rounded(points @ each.centre)) for each in self.glows)
        return Mesh(triangles, self.textures, (), glows)


def join(*parts: Mesh | Iterable[Mesh]) -> Mesh:
    """One mesh of many, given singly or in lists."""
    meshes = [mesh for part in parts for mesh in ([part] if isinstance(part, Mesh) else part)]
    triangles = np.concatenate([_NOTHING, *(mesh.triangles for mesh in meshes)])
    textures: dict[Texture, int] = {}
    start = 0
    for mesh in meshes:
        end = start + len(mesh.triangles)
        numbers = [textures.setdefault(texture, len(textures)) for texture in mesh.textures]
        if numbers != list(range(len(numbers))):
            column = triangles[start:end, TEXTURE]
            column[:] = np.array([*numbers, -1])[column.astype(int)]
        start = end
    surfaces = tuple(each for mesh in meshes for each in mesh.surfaces)
    glows = tuple(each for mesh in meshes for each in mesh.glows)
    return Mesh(triangles, tuple(textures), surfaces, glows)


def painted(corners: Floats, normals: Floats, uvs: Floats, paint: Paint) -> Mesh:
    """From arrays with a row of three corners for each triangle, anticlockwise from outside."""
    triangles = np.empty((len(corners), COLUMNS), np.float32)
    triangles[:, :NORMALS] = corners.reshape(-1, 9)
    triangles[:, NORMALS:UVS] = normals.reshape(-1, 9)
    triangles[:, UVS:COLOUR] = uvs.reshape(-1, 6)
    role = ROLES.index(paint.colour) if paint.colour in ROLES else -1
    colour = [part * paint.shade for part in linear("#ffffff" if role >= 0 else paint.colour)]
    texture = 0 if paint.texture else -1
    triangles[:, COLOUR:] = (*colour, role, texture, paint.gloss, paint.metal, paint.glow)
    return Mesh(triangles, (paint.texture,) if paint.texture else ())


def surface(name: str, width: float, depth: float, headroom: float = 1.0) -> Mesh:
    """Join it to furniture, moved to the middle of a top or shelf, for things to be put there."""
    return Mesh(_NOTHING, surfaces=(Surface(name, (0, 0, 0), *rounded((width, depth, headroom))),))


def glow(reach: float) -> Mesh:
    """Join it to a thing, moved to its flame or bulb."""
    return Mesh(_NOTHING, glows=(Glow((0, 0, 0), reach),))


def rewound(triangles: NDArray[np.float32]) -> NDArray[np.float32]:
    """The same triangles with their corners in the other order."""
    return np.ascontiguousarray(triangles[:, _REWIND])


@lru_cache(maxsize=4096)
def linear(colour: str) -> Point:
    """A colour as amounts of light, with a gamma of 2."""
    red, green, blue = ((part / 255) ** 2 for part in ImageColor.getrgb(colour)[:3])
    return red, green, blue


@lru_cache(maxsize=4096)
def rotation(y: float, x: float = 0, z: float = 0) -> Floats:
    (cy, sy), (cx, sx), (cz, sz) = cos_sin(y), cos_sin(x), cos_sin(z)
    return np.array(
        [
            [cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx],
            [cx * sz, cx * cz, -sx],
            [cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx],
        ]
    )


def cos_sin(degrees: float) -> tuple[float, float]:
    """Rounded, since platforms disagree on the last bit."""
    angle = math.radians(degrees)
    return round(math.cos(angle), 9), round(math.sin(angle), 9)


def rounded(values: Iterable[float]) -> Point:
    # The nudge keeps the halves that round numbers give away from a tie, and -0.0 out of specs.
    x, y, z = (round(float(value) + 1.234e-6, 4) + 0.0 for value in values)
    return x, y, z


def unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True) + 1e-30)


_NOTHING = np.empty((0, COLUMNS), np.float32)
_REWIND = np.r_[0:3, 6:9, 3:6, 9:12, 15:18, 12:15, 18:20, 22:24, 20:22, COLOUR:COLUMNS]
