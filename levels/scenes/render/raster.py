"""Which triangle is nearest at each sample of a picture.

Edges are planes through the eye, so a triangle that passes behind the camera needs no clipping.
"""

import numpy as np

from levels.scenes.mesh import COLOUR, NORMALS, ROLE, TEXTURE, UVS
from levels.scenes.render.jit import Array, Vector, exact, inline

# With anti-aliasing a pixel is four rows of one sample, each this far across: a rotated grid.
SAMPLES = 4
ACROSS = (0.375, 0.875, 0.125, 0.625)


@exact
def pose_things(
    triangles: Array, starts: Array, poses: Array, tints: Array, palette: Array, textures: Array
) -> Array:
    """Move each thing's triangles into the room and settle their paint. Returns things' boxes.

    A pose is x, y, z, cosine, sine, and where the thing's part of `textures` starts.
    """
    bounds = np.empty((len(poses), 2, 3))
    for thing in range(len(poses)):
        x, y, z, cos, sin, first_texture = poses[thing]
        left = bottom = back = np.inf
        right = top = front = -np.inf
        palette[-1] = tints[thing]
        for n in range(starts[thing], starts[thing + 1]):
            for k in range(0, NORMALS, 3):
                a, b, c = triangles[n, k], triangles[n, k + 1], triangles[n, k + 2]
                a, b, c = x + cos * a + sin * c, y + b, z - sin * a + cos * c
                triangles[n, k], triangles[n, k + 1], triangles[n, k + 2] = a, b, c
                left, bottom, back = min(left, a), min(bottom, b), min(back, c)
                right, top, front = max(right, a), max(top, b), max(front, c)
            for k in range(NORMALS, UVS, 3):
                a, c = triangles[n, k], triangles[n, k + 2]
                triangles[n, k], triangles[n, k + 2] = cos * a + sin * c, cos * c - sin * a
            if triangles[n, ROLE] >= 0:
                for k in range(3):
                    triangles[n, COLOUR + k] *= palette[int(triangles[n, ROLE]), k]
            if triangles[n, TEXTURE] >= 0:
                triangles[n, TEXTURE] = textures[int(first_texture + triangles[n, TEXTURE])]
        bounds[thing, 0, 0], bounds[thing, 0, 1], bounds[thing, 0, 2] = left, bottom, back
        bounds[thing, 1, 0], bounds[thing, 1, 1], bounds[thing, 1, 2] = right, top, front
    return bounds


@inline
def _project(m: Array, eye: Array, x: float, y: float, z: float) -> Vector:
    x, y, z = x - eye[0], y - eye[1], z - eye[2]
    return (
        m[0, 0] * x + m[0, 1] * y + m[0, 2] * z,
        m[1, 0] * x + m[1, 1] * y + m[1, 2] * z,
        m[2, 0] * x + m[2, 1] * y + m[2, 2] * z,
    )


@inline
def _beyond(p: Vector, width: int, height: int) -> int:
    """A bit for each side of the picture that a point lies beyond."""
    x, y, z = p
    return (x < 0) | (x > width * z) << 1 | (y < 0) << 2 | (y > height * z) << 3 | (z <= 0) << 4


@inline
def _cross(p: Vector, q: Vector) -> Vector:
    return p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]


@inline
def _limits(edge: Vector) -> tuple[float, float, float, float]:
    """An edge as the lowest and the highest x inside it, each a slope and an offset in y."""
    a, b, c = edge
    a = a if abs(a) > 1e-30 else 1e-30
    return (-b / a, -c / a, 0.0, 1e30) if a > 0 else (0.0, -1e30, -b / a, -c / a)


@exact
def rasterise(
    triangles: Array,
    starts: Array,
    bounds: Array,
    things: Array,
    eye: Array,
    m: Array,
    samples: int,
    nearness: Array,
    nearest: Array,
) -> None:
    """Draw `things` into `nearness` (one over depth) and `nearest` (a triangle's number)."""
    rows, width = nearness.shape
    height = rows // samples
    depths, numbers = nearness.reshape(-1), nearest.reshape(-1)
    for thing in things:
        beyond = 31
        for k in range(8):
            x, y, z = (
                bounds[thing, k & 1, 0],
                bounds[thing, k >> 1 & 1, 1],
                bounds[thing, k >> 2, 2],
            )
            beyond &= _beyond(_project(m, eye, x, y, z), width, height)
        if beyond:
            continue
        for n in range(starts[thing], starts[thing + 1]):
            p = _project(m, eye, triangles[n, 0], triangles[n, 1], triangles[n, 2])
            q = _project(m, eye, triangles[n, 3], triangles[n, 4], triangles[n, 5])
            r = _project(m, eye, triangles[n, 6], triangles[n, 7], triangles[n, 8])
            e, f, g = _cross(r, q), _cross(p, r), _cross(q, p)
            volume = e[0] * p[0] + e[1] * p[1] + e[2] * p[2]
            if volume <= 0 or (
                _beyond(p, width, height) & _beyond(q, width, height) & _beyond(r, width, height)
            ):
                continue
            first, last = 0, rows - 1
            if min(p[2], q[2], r[2]) > 1e-4:
                heights = p[1] / p[2], q[1] / q[2], r[1] / r[2]
                first = max(first, int(np.ceil(min(heights) * samples - 0.5)))
                last = min(last, int(np.floor(max(heights) * samples - 0.5)))
            if first > last:
                continue
            a, b = (e[0] + f[0] + g[0]) / volume, (e[1] + f[1] + g[1]) / volume
            c = (e[2] + f[2] + g[2]) / volume
            u, v, w = _limits(e), _limits(f), _limits(g)
            number, slope = np.int32(n), np.float32(a)
            for row in range(first, last + 1):
                y = (row + 0.5) / samples
                across = ACROSS[row & 3] if samples > 1 else 0.5
                low = max(u[0] * y + u[1], v[0] * y + v[1], w[0] * y + w[1]) - across
                high = min(u[2] * y + u[3], v[2] * y + v[3], w[2] * y + w[3]) - across
                low, high = max(np.ceil(low), 0.0), min(np.floor(high), width - 1.0)
                if low > high:
                    continue
                start = np.uint64(row * width + int(low))
                level = np.float32(a * (low + across) + b * y + c)
                # Unsigned places and no branch, so that the loop is vectorised.
                for step in range(int(high - low) + 1):
                    at = start + np.uint64(step)
                    near, old = level + slope * np.float32(np.int32(step)), depths[at]
                    numbers[at] = number if near > old else numbers[at]
                    depths[at] = near if near > old else old
