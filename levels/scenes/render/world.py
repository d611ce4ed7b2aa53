"""A room's triangles in place, and what any camera sees of them: colours, and things' ids."""

import mmap
from collections.abc import Sequence
from functools import cached_property
from threading import Lock, local

import numpy as np
from cachetools import LRUCache, cached
from numpy import float32 as f32
from numpy.typing import NDArray

from levels.scenes.camera import Camera, Lens
from levels.scenes.mesh import Floats, cos_sin, linear, unit
from levels.scenes.render.jit import Array
from levels.scenes.render.light import blur_light, gather_light
from levels.scenes.render.planes import fit_planes, locate
from levels.scenes.render.raster import SAMPLES, pose_things, rasterise
from levels.scenes.render.shade import shade
from levels.scenes.spec import Room
from levels.scenes.textures import LEVELS, Texture, mipmaps

NOTHING = -1
# The turn and pitch of each face of the lamp's shadows. Nothing above the lamp is shadowed.
CUBE = ((0, 0), (90, 0), (180, 0), (270, 0), (0, 90))
_LAMP_TEXELS, _SUN_TEXELS = 512, 256
_KEPT_BYTES = 42 * 2**20


class World:
    """Ids are places in `room.things`."""

    def __init__(self, room: Room) -> None:
        self.room = room
        meshes = [thing.mesh for thing in room.things]
        self.triangles = _joined([mesh.triangles for mesh in meshes])
        counts = [len(mesh.triangles) for mesh in meshes]
        self._starts = np.cumsum([0, *counts], dtype=np.int64)
        self._owners = np.repeat(np.array([*range(len(meshes)), NOTHING], np.int32), [*counts, 1])
        self._textures: dict[Texture, int] = {}
        poses, numbers = [], [0]
        for thing, mesh in zip(room.things, meshes, strict=True):
            poses.append((*thing.pose.at, *cos_sin(thing.pose.turn), len(numbers)))
            numbers += [self._textures.setdefault(t, len(self._textures)) for t in mesh.textures]
        self.bounds: Floats = pose_things(
            self.triangles,
            self._starts,
            np.array(poses, float),
            np.array([linear(thing.tint) for thing in room.things]),
            np.array([linear(colour) for colour in (*room.palette, "#ffffff")]),
            np.array(numbers, np.int64),
        )
        self._glows = np.array(
            [
                (*thing.pose.point(*glow.centre), glow.reach)
                for thing, mesh in zip(room.things, meshes, strict=True)
                for glow in mesh.glows
            ],
            f32,
        ).reshape(-1, 4)

    def corners(self, thing: int) -> NDArray[np.float32]:
        return self.triangles[self._starts[thing] : self._starts[thing + 1], :9].reshape(-1, 3)

    def ids(self, lens: Lens, only: Sequence[int] | None = None) -> NDArray[np.int32]:
        """The thing at the centre of each pixel, or `NOTHING`. `only` leaves all others out."""
        return self._owners[self._draw(lens, 1, only)[1]]

    def colours(self, lens: Lens) -> NDArray[np.uint8]:
        _, nearest = self._draw(lens, SAMPLES)
        planes, rows = fit_planes(self.triangles, nearest, lens.eye, lens.matrix)
        rays = np.ascontiguousarray(np.linalg.inv(lens.matrix), f32)
        points = locate(planes, rows, nearest, rays)
        pixel = 2 * float(np.linalg.norm(rays[:, 0]))
        reach = min(0.11 / pixel, 0.14 * max(points.shape[:2]))
        eye, lamp = lens.eye.astype(f32), np.array(self.room.lamp, f32)
        sun, towards_sun, shadows = self._sun
        glows = self._glows_near(points, eye)
        light = gather_light(points, eye, lamp, self._cube, sun, shadows, glows, reach, pixel)
        light = blur_light(blur_light(light, points, 0, 1, pixel), points, 1, 0, pixel)
        # The lamp fades over the room's own size, so that large rooms are no darker.
        fading = 9 / np.ptp(self.bounds[..., 0]) ** 2
        lights = np.array([lamp - eye, towards_sun, (fading, 0, 0)], f32)
        strengths = [np.multiply(linear(colour), power) for colour, power in self.room.lighting]
        colours = np.ascontiguousarray(np.transpose(strengths), f32)
        return shade(planes, rows, nearest, light, *self._atlas, rays, lights, colours)

    def _draw(
        self, lens: Lens, samples: int, only: Sequence[int] | None = None
    ) -> tuple[Array, Array]:
        shape = lens.height * samples, lens.width
        nearness, nearest = np.zeros(shape, f32), np.full(shape, NOTHING, np.int32)
        things = np.arange(len(self.bounds)) if only is None else np.array(only, np.int64)
        geometry = self.triangles, self._starts, self.bounds
        rasterise(*geometry, things, lens.eye, lens.matrix, samples, nearness, nearest)
        return nearness, nearest

    def _glows_near(self, points: Array, eye: Array) -> Array:
        """Those that can reach what the picture shows."""
        seen = points[::8, ::8, :3].reshape(-1, 1, 3) + eye
        apart = ((seen - self._glows[:, :3]) ** 2).sum(2).min(0)
        return self._glows[apart < self._glows[:, 3] ** 2]

    def _shadows(self, lens: Lens) -> Array:
        casting = [number for number, thing in enumerate(self.room.things) if thing.casts]
        return self._draw(lens, 1, casting)[0]

    @cached_property
    def _cube(self) -> Array:
        lenses = (Camera(self.room.lamp, *way, 2).lens(_LAMP_TEXELS) for way in CUBE)
        return np.stack([self._shadows(lens) for lens in lenses])

    @cached_property
    def _sun(self) -> tuple[Array, Array, Array]:
        """Its lens, the way to it, and its shadows. Its picture is the pane itself."""
        if not self.room.window:
            return np.ones((4, 3), f32), np.zeros(3), np.zeros((0, 0), f32)
        sun, corner, right, below = np.array(self.room.window)
        rays = [(right - corner) / _SUN_TEXELS, (below - corner) / _SUN_TEXELS, corner - sun]
        lens = Lens(sun, np.linalg.inv(np.transpose(rays)).copy(), _SUN_TEXELS, _SUN_TEXELS)
        rows = np.vstack([lens.matrix, sun]).astype(f32)
        return rows, unit(sun - corner), self._shadows(lens)

    @cached_property
    def _atlas(self) -> tuple[Array, Array]:
        maps = [mipmaps(texture) for texture in self._textures]
        levels = np.array([each.levels for each in maps], np.int64).reshape(-1, LEVELS, 3)
        levels[:, :, 0] += np.cumsum([0, *(len(each.texels) for each in maps)])[:-1, None]
        return _joined([np.zeros(0, np.uint32), *(each.texels for each in maps)]), levels


def _joined(parts: Sequence[Array]) -> Array:
    """In pages of its own. On the heap, these would leave holes among the meshes that are kept."""
    shape = sum(map(len, parts)), *parts[0].shape[1:]
    pages = mmap.mmap(-1, max(1, sum(part.nbytes for part in parts)), access=mmap.ACCESS_COPY)
    return np.concatenate(parts, out=np.ndarray(shape, parts[0].dtype, pages))


def _weight(world: World) -> int:
    """Its triangles, and about what its shadows and textures will take. The newest always fits."""
    return min(world.triangles.nbytes + 12 * 2**20, _KEPT_BYTES)


@cached(LRUCache(_KEPT_BYTES, getsizeof=_weight), lock=Lock())
def _recent(room: Room) -> World:
    return World(room)


_thread = local()


def world_of(room: Room) -> World:
    """Each thread holds on to its room, or episodes played at once would rebuild at every view."""
    if getattr(_thread, "room", None) != room:
        _thread.world, _thread.room = _recent(room), room
    world: World = _thread.world
    return world
