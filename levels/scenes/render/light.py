"""Light that changes slowly across a picture: shadows, occlusion and glows, at half resolution.

Each pixel takes a few samples, in a pattern that differs within each block of 4 by 4. A blur that
stays on one surface then pools the block.
"""

import numpy as np

from levels.scenes.render.jit import Array, Vector, f32, fast, inline, u32

# The channels of the result.
LAMP, SUN, OPEN, GLOWING, DEPTH = range(5)


def _spiral(taps: int, power: float) -> Array:
    """For each pixel of a block, its share of points that fill a disc evenly."""
    order = np.array([0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5])
    number = order[:, None] + 16 * np.arange(taps)
    radius, angle = ((number + 0.5) / (16 * taps)) ** power, number * 2.399963
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], -1).astype(f32)


SHADOW_TAPS, OCCLUSION_TAPS = _spiral(2, 0.5), _spiral(7, 1.6)


@inline
def _lit_by_lamp(cube: Array, x: float, y: float, z: float) -> float:
    """From a point less the lamp. The faces are in the order of `CUBE` in world.py."""
    ax, ay, az = abs(x), abs(y), abs(z)
    if ay >= ax and ay >= az:
        face, depth, u, v = 4, ay, x, z
    elif ax >= az:
        face, depth, u, v = (3, ax, z, -y) if x > 0 else (1, ax, -z, -y)
    else:
        face, depth, u, v = (2, az, -x, -y) if z > 0 else (0, az, x, -y)
    half = f32(cube.shape[1] * 0.5)
    scale = (half - f32(0.01)) / depth
    near = cube[face, u32(half + v * scale), u32(half + u * scale)]
    return f32((near * depth < f32(1.002)) | ((face == 4) & (y > 0)))


@inline
def _lit_by_sun(shadows: Array, sun: Array, p: Vector, du: float, dv: float) -> float:
    """`sun` is the rows of its lens' matrix, and then its eye."""
    x, y, z = p[0] - sun[3, 0], p[1] - sun[3, 1], p[2] - sun[3, 2]
    depth = sun[2, 0] * x + sun[2, 1] * y + sun[2, 2] * z
    u = (sun[0, 0] * x + sun[0, 1] * y + sun[0, 2] * z) / depth + du
    v = (sun[1, 0] * x + sun[1, 1] * y + sun[1, 2] * z) / depth + dv
    if depth > 1 and 0 <= u < shadows.shape[1] and 0 <= v < shadows.shape[0]:
        return f32(shadows[u32(v), u32(u)] * depth < f32(1.0005))
    return f32(0)


@fast
def gather_light(
    points: Array,
    eye: Array,
    lamp: Array,
    cube: Array,
    sun: Array,
    shadows: Array,
    glows: Array,
    reach: float,
    pixel: float,
) -> Array:
    """`points` has each pixel's position less the eye, depth, and normal.

    Occlusion is sought within `reach` pixels, each of which is `pixel` wide at a depth of 1.
    """
    height, width, _ = points.shape
    light = np.empty((height, width, 5), f32)
    radius, span = f32(reach), f32(reach * pixel * 2.2)
    for row in range(height):
        for column in range(width):
            x, y, z = points[row, column, 0], points[row, column, 1], points[row, column, 2]
            depth = points[row, column, 3]
            nx, ny, nz = points[row, column, 4], points[row, column, 5], points[row, column, 6]
            pattern = (row & 3) * 4 + (column & 3)

            covered, fade = f32(0), f32(1) / (span * depth) ** 2
            for tap in range(OCCLUSION_TAPS.shape[1]):
                i = f32(row + 0.5) + OCCLUSION_TAPS[pattern, tap, 1] * radius
                j = f32(column + 0.5) + OCCLUSION_TAPS[pattern, tap, 0] * radius
                i, j = min(max(i, f32(0)), f32(height - 1)), min(max(j, f32(0)), f32(width - 1))
                r, c = u32(i), u32(j)
                dx, dy, dz = points[r, c, 0] - x, points[r, c, 1] - y, points[r, c, 2] - z
                apart = dx * dx + dy * dy + dz * dz + f32(1e-10)
                rise = (dx * nx + dy * ny + dz * nz) / np.sqrt(apart) - f32(0.12)
                # What lies up and to the left counts most, as if a soft light came from there.
                aside = f32(column) - j + f32(1.3) * (f32(row) - i)
                weight = f32(1.5) if aside > 0 else f32(0.6)
                covered += weight * max(rise, f32(0)) * max(f32(1) - apart * fade, f32(0))

            x, y, z = x + eye[0], y + eye[1], z + eye[2]
            lx, ly, lz = x - lamp[0], y - lamp[1], z - lamp[2]
            blur = f32(0.0075) * np.sqrt(lx * lx + ly * ly + lz * lz)
            # Samples lie in the surface's own plane, lifted by about a texel of the shadows.
            tx, ty, tz = (nz, f32(0), -nx) if abs(ny) < f32(0.7) else (ny, -nx, f32(0))
            bx, by, bz = ny * tz - nz * ty, nz * tx - nx * tz, nx * ty - ny * tx
            lift, lit, sunlit = blur * f32(0.5), f32(0), f32(0)
            above = x + nx * f32(0.012), y + ny * f32(0.012), z + nz * f32(0.012)
            for tap in range(SHADOW_TAPS.shape[1]):
                u, v = SHADOW_TAPS[pattern, tap, 0], SHADOW_TAPS[pattern, tap, 1]
                lit += _lit_by_lamp(
                    cube,
                    lx + nx * lift + (tx * u + bx * v) * blur,
                    ly + ny * lift + (ty * u + by * v) * blur,
                    lz + nz * lift + (tz * u + bz * v) * blur,
                )
                sunlit += _lit_by_sun(shadows, sun, above, u * f32(2), v * f32(2))

            glowing = f32(0)
            for glow in range(len(glows)):
                dx, dy, dz = glows[glow, 0] - x, glows[glow, 1] - y, glows[glow, 2] - z
                apart = dx * dx + dy * dy + dz * dz + f32(1e-6)
                if apart < glows[glow, 3] ** 2:
                    apart = np.sqrt(apart)
                    facing = (dx * nx + dy * ny + dz * nz) / apart * f32(0.7) + f32(0.3)
                    glowing += max(facing, f32(0)) * (f32(1) - apart / glows[glow, 3]) ** 2

            light[row, column, LAMP] = lit / f32(SHADOW_TAPS.shape[1])
            light[row, column, SUN] = sunlit / f32(SHADOW_TAPS.shape[1])
            light[row, column, OPEN] = max(f32(1) - covered * f32(0.5), f32(0))
            light[row, column, GLOWING] = min(glowing, f32(1))
            light[row, column, DEPTH] = depth
    return light


@fast
def blur_light(light: Array, points: Array, down: int, across: int, pixel: float) -> Array:
    """Average over one period of the sample pattern, in one direction, within each surface."""
    height, width, _ = light.shape
    blurred = light.copy()
    for row in range(height):
        for column in range(width):
            x, y, z = points[row, column, 0], points[row, column, 1], points[row, column, 2]
            nx, ny, nz = points[row, column, 4], points[row, column, 5], points[row, column, 6]
            slack = f32(pixel * 1.5) * points[row, column, 3]
            total = lit = sunlit = uncovered = f32(0)
            for step in range(-2, 3):
                r = u32(min(max(row + step * down, 0), height - 1))
                c = u32(min(max(column + step * across, 0), width - 1))
                dx, dy, dz = points[r, c, 0] - x, points[r, c, 1] - y, points[r, c, 2] - z
                alike = points[r, c, 4] * nx + points[r, c, 5] * ny + points[r, c, 6] * nz
                same = (abs(dx * nx + dy * ny + dz * nz) <= slack) & (alike > f32(0.5))
                # A moulding too thin to have neighbours of its own takes the light around it.
                same |= dx * dx + dy * dy + dz * dz < f32(9) * slack * slack
                weight = f32(same | (step == 0)) * f32(0.5 if abs(step) == 2 else 1)
                total += weight
                lit += weight * light[r, c, LAMP]
                sunlit += weight * light[r, c, SUN]
                uncovered += weight * light[r, c, OPEN]
            share = f32(1) / total
            blurred[row, column, LAMP] = lit * share
            blurred[row, column, SUN] = sunlit * share
            blurred[row, column, OPEN] = uncovered * share
    return blurred
