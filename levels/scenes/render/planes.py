"""What varies across a triangle, as planes in the picture, and the points that they give."""

import numpy as np

from levels.scenes.mesh import COLOUR, NORMALS, TEXTURE, UVS
from levels.scenes.render.jit import Array, Vector, f32, fast, inline, u32
from levels.scenes.render.raster import ACROSS, SAMPLES

# A plane is a slope in x, a slope in y and an offset. These are where each starts in a row.
NEAR, NX, NY, NZ, U, V = range(0, 18, 3)


@fast
def fit_planes(triangles: Array, nearest: Array, eye: Array, m: Array) -> tuple[Array, Array]:
    """For each visible triangle, its attributes over depth as planes in the picture, and its paint.

    Returns those rows, and the row of each triangle.
    """
    rows = np.zeros(len(triangles) + 1, np.int32)
    for n in nearest.reshape(-1):
        rows[u32(n + 1)] = 1
    planes = np.zeros((rows[1:].sum() + 1, 32), f32)
    # The first row serves samples that show nothing: far away, and black.
    planes[0, NEAR + 2], planes[0, NY + 2], planes[0, TEXTURE], rows[0] = 0.01, 0.01, -1, 0
    corners, edges, row = np.empty((3, 3)), np.empty((3, 3)), 0
    for n in range(len(triangles)):
        if not rows[n + 1]:
            continue
        rows[n + 1] = row = row + 1
        for k in range(3):
            x, y = triangles[n, 3 * k] - eye[0], triangles[n, 3 * k + 1] - eye[1]
            z = triangles[n, 3 * k + 2] - eye[2]
            for i in range(3):
                corners[k, i] = m[i, 0] * x + m[i, 1] * y + m[i, 2] * z
        for k in range(3):
            p, q = (k + 1) % 3, (k + 2) % 3
            for i in range(3):
                a, b = (i + 1) % 3, (i + 2) % 3
                edges[k, i] = corners[p, a] * corners[q, b] - corners[p, b] * corners[q, a]
        volume = edges[0, 0] * corners[0, 0] + edges[0, 1] * corners[0, 1]
        volume += edges[0, 2] * corners[0, 2]
        for i in range(3):
            e, f, g = edges[0, i] / volume, edges[1, i] / volume, edges[2, i] / volume
            planes[row, NEAR + i] = e + f + g
            for k in range(5):
                at, step = (NORMALS + k, 3) if k < 3 else (UVS + k - 3, 2)
                planes[row, NX + 3 * k + i] = (
                    e * triangles[n, at]
                    + f * triangles[n, at + step]
                    + g * triangles[n, at + 2 * step]
                )
        for k in range(COLOUR, 32):
            planes[row, k] = triangles[n, k]
    return planes, rows


@inline
def plane_at(planes: Array, row: int, plane: int, x: float, y: float) -> float:
    return planes[row, plane] * x + planes[row, plane + 1] * y + planes[row, plane + 2]


@inline
def _ray(rays: Array, x: float, y: float) -> Vector:
    return (
        rays[0, 0] * x + rays[0, 1] * y + rays[0, 2],
        rays[1, 0] * x + rays[1, 1] * y + rays[1, 2],
        rays[2, 0] * x + rays[2, 1] * y + rays[2, 2],
    )


@inline
def normalised(x: float, y: float, z: float) -> Vector:
    scale = f32(1) / np.sqrt(x * x + y * y + z * z + f32(1e-20))
    return x * scale, y * scale, z * scale


@inline
def _normal(planes: Array, row: int, x: float, y: float) -> Vector:
    return normalised(
        plane_at(planes, row, NX, x, y),
        plane_at(planes, row, NY, x, y),
        plane_at(planes, row, NZ, x, y),
    )


@fast
def locate(planes: Array, rows: Array, nearest: Array, rays: Array) -> Array:
    """Position less the eye, depth and normal, at every second pixel of every second row."""
    height, width = (len(nearest) // SAMPLES + 1) // 2, (nearest.shape[1] + 1) // 2
    points = np.empty((height, width, 7), f32)
    for i in range(height):
        for j in range(width):
            row = u32(rows[u32(nearest[2 * i * SAMPLES + 3, 2 * j] + 1)])
            x, y = f32(2 * j + ACROSS[3]), f32(2 * i + 3.5 / SAMPLES)
            depth = f32(1) / max(plane_at(planes, row, NEAR, x, y), f32(0.01))
            dx, dy, dz = _ray(rays, x, y)
            points[i, j, 0], points[i, j, 1], points[i, j, 2] = dx * depth, dy * depth, dz * depth
            points[i, j, 3] = depth
            points[i, j, 4], points[i, j, 5], points[i, j, 6] = _normal(planes, row, x, y)
    return points
