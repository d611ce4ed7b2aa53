"""From the triangle at each sample to colours. A pixel shades each of its triangles once."""

import numpy as np
from numpy import float32 as f32

from levels.scenes.mesh import COLOUR, GLOSS, GLOW, METAL, NORMALS, TEXTURE, UVS
from levels.scenes.render.jit import fast, inline
from levels.scenes.render.light import DEPTH, GLOWING, LAMP, OPEN, SUN
from levels.scenes.render.raster import ACROSS, SAMPLES, Array, Vector
from levels.scenes.textures import LEVELS

# A plane is a slope in x, a slope in y and an offset. These are where each starts in a row.
_NEAR, _NX, _NY, _NZ, _U, _V = range(0, 18, 3)
_STEPS = 2048


def _tone_curve() -> Array:
    """From light to bytes: straight up to a shoulder, so that paper in the sun keeps its ink."""
    light = (np.arange(4 * _STEPS) + 0.5) / _STEPS
    toned = np.where(light < 0.6, light, 1 - 0.4 * np.exp((0.6 - light) / 0.4))
    return np.round(255 * np.sqrt(toned)).astype(np.uint8)


TONES = _tone_curve()


@fast
def fit_planes(triangles: Array, nearest: Array, eye: Array, m: Array) -> tuple[Array, Array]:
    """For each visible triangle, its attributes over depth as planes in the picture, and its paint.

    Returns those rows, and the row of each triangle.
    """
    rows = np.zeros(len(triangles) + 1, np.int32)
    for n in nearest.reshape(-1):
        rows[np.uint32(n + 1)] = 1
    planes = np.zeros((rows[1:].sum() + 1, 32), f32)
    # The first row serves samples that show nothing: far away, and black.
    planes[0, _NEAR + 2], planes[0, _NY + 2], planes[0, TEXTURE], rows[0] = 0.01, 0.01, -1, 0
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
            planes[row, _NEAR + i] = e + f + g
            for k in range(5):
                at, step = (NORMALS + k, 3) if k < 3 else (UVS + k - 3, 2)
                planes[row, _NX + 3 * k + i] = (
                    e * triangles[n, at]
                    + f * triangles[n, at + step]
                    + g * triangles[n, at + 2 * step]
                )
        for k in range(COLOUR, 32):
            planes[row, k] = triangles[n, k]
    return planes, rows


@inline
def _at(planes: Array, row: int, plane: int, x: float, y: float) -> float:
    return planes[row, plane] * x + planes[row, plane + 1] * y + planes[row, plane + 2]


@inline
def _ray(rays: Array, x: float, y: float) -> Vector:
    return (
        rays[0, 0] * x + rays[0, 1] * y + rays[0, 2],
        rays[1, 0] * x + rays[1, 1] * y + rays[1, 2],
        rays[2, 0] * x + rays[2, 1] * y + rays[2, 2],
    )


@inline
def _unit(x: float, y: float, z: float) -> Vector:
    scale = f32(1) / np.sqrt(x * x + y * y + z * z + f32(1e-20))
    return x * scale, y * scale, z * scale


@inline
def _normal(planes: Array, row: int, x: float, y: float) -> Vector:
    return _unit(
        _at(planes, row, _NX, x, y), _at(planes, row, _NY, x, y), _at(planes, row, _NZ, x, y)
    )


@fast
def locate(planes: Array, rows: Array, nearest: Array, rays: Array) -> Array:
    """Position less the eye, depth and normal, at every second pixel of every second row."""
    height, width = (len(nearest) // SAMPLES + 1) // 2, (nearest.shape[1] + 1) // 2
    points = np.empty((height, width, 7), f32)
    for i in range(height):
        for j in range(width):
            row = np.uint32(rows[np.uint32(nearest[2 * i * SAMPLES + 3, 2 * j] + 1)])
            x, y = f32(2 * j + ACROSS[3]), f32(2 * i + 3.5 / SAMPLES)
            depth = f32(1) / max(_at(planes, row, _NEAR, x, y), f32(0.01))
            dx, dy, dz = _ray(rays, x, y)
            points[i, j, 0], points[i, j, 1], points[i, j, 2] = dx * depth, dy * depth, dz * depth
            points[i, j, 3] = depth
            points[i, j, 4], points[i, j, 5], points[i, j, 6] = _normal(planes, row, x, y)
    return points


@inline
def _spread(texel: int) -> int:
    """Three bytes, each moved into a lane wide enough for a weighted sum."""
    return (texel & 0xFF) | (texel & 0xFF00) << 13 | (texel & 0xFF0000) << 26


@inline
def _texel(
    texels: Array, levels: Array, planes: Array, row: int, x: float, y: float, depth: float
) -> Vector:
    """Bilinear, from the mipmap whose texels are about as large as the pixel."""
    texture = np.uint32(planes[row, TEXTURE])
    u, v = _at(planes, row, _U, x, y) * depth, _at(planes, row, _V, x, y) * depth
    wide, high = f32(levels[texture, 0, 1]) * depth, f32(levels[texture, 0, 2]) * depth
    footprint = f32(0)
    for k in range(2):
        du = (planes[row, _U + k] - u * planes[row, _NEAR + k]) * wide
        dv = (planes[row, _V + k] - v * planes[row, _NEAR + k]) * high
        footprint = max(footprint, du * du + dv * dv)
    level = 0
    while footprint > f32(2.6) and level < LEVELS - 1:
        footprint, level = footprint * f32(0.25), level + 1
    start, width, height = (
        levels[texture, level, 0],
        levels[texture, level, 1],
        levels[texture, level, 2],
    )
    s, t = int(np.floor(u * f32(width * 64))) - 32, int(np.floor(v * f32(height * 64))) - 32
    left, right = s >> 6 & width - 1, (s >> 6) + 1 & width - 1
    top = start + (t >> 6 & height - 1) * width
    bottom = start + ((t >> 6) + 1 & height - 1) * width
    s, t = s & 63, t & 63
    upper = _spread(int(texels[np.uint64(top + left)])) * (64 - s)
    upper += _spread(int(texels[np.uint64(top + right)])) * s
    lower = _spread(int(texels[np.uint64(bottom + left)])) * (64 - s)
    lower += _spread(int(texels[np.uint64(bottom + right)])) * s
    mixed, scale = upper * (64 - t) + lower * t, f32(1 / (255 * 64 * 64))
    red, green, blue = f32(mixed & 0x1FFFFF), f32(mixed >> 21 & 0x1FFFFF), f32(mixed >> 42)
    return (red * scale) ** 2, (green * scale) ** 2, (blue * scale) ** 2


# The rows of a line of fragments.
_X, _Y, _Z, _NORMAL, _ALBEDO, _LIGHT, _PAINT, _FIELDS = 0, 1, 2, 3, 6, 9, 13, 16
# With a fixed stride the compiler sees that the rows do not overlap, and vectorises the light.
_LINE = 528


@inline
def _light_line(line: Array, count: int, rays: Array, lights: Array, colours: Array) -> None:
    """Turn each fragment's albedo into the light that leaves it."""
    lamp_x, lamp_y, lamp_z = lights[0, 0], lights[0, 1], lights[0, 2]
    sun_x, sun_y, sun_z = lights[1, 0], lights[1, 1], lights[1, 2]
    reach = lights[2, 0]
    (ax, bx, cx), (ay, by, cy), (az, bz, cz) = rays[0], rays[1], rays[2]
    for i in range(count):
        x, y, depth = line[_X * _LINE + i], line[_Y * _LINE + i], line[_Z * _LINE + i]
        nx, ny, nz = _unit(
            line[_NORMAL * _LINE + i],
            line[(_NORMAL + 1) * _LINE + i],
            line[(_NORMAL + 2) * _LINE + i],
        )
        lit, sunlit = line[(_LIGHT + LAMP) * _LINE + i], line[(_LIGHT + SUN) * _LINE + i]
        uncovered, glowing = line[(_LIGHT + OPEN) * _LINE + i], line[(_LIGHT + GLOWING) * _LINE + i]
        gloss, metal = line[_PAINT * _LINE + i], line[(_PAINT + 1) * _LINE + i]
        dx, dy, dz = ax * x + bx * y + cx, ay * x + by * y + cy, az * x + bz * y + cz
        lx, ly, lz = lamp_x - dx * depth, lamp_y - dy * depth, lamp_z - dz * depth
        falloff = f32(2.3) / (f32(1) + (lx * lx + ly * ly + lz * lz) * reach)
        lx, ly, lz = _unit(lx, ly, lz)
        dx, dy, dz = _unit(dx, dy, dz)
        facing = -(dx * nx + dy * ny + dz * nz)
        # A shade sends most of the lamp's light down.
        lit *= falloff * min(max(ly * f32(1.6) + f32(0.5), f32(0.2)), f32(1))
        lamp = lit * max(lx * nx + ly * ny + lz * nz, f32(0))
        sun = sunlit * max(sun_x * nx + sun_y * ny + sun_z * nz, f32(0))
        soft = uncovered * (f32(0.5) + f32(0.3) * facing + f32(0.25) * falloff)

        # Highlights of the lamp, and of a soft light over the viewer's left shoulder.
        rx, ry, rz = dx + facing * nx * f32(2), dy + facing * ny * f32(2), dz + facing * nz * f32(2)
        tight = f32(6) + f32(90) * gloss * gloss
        first = f32(1) / (f32(1) + tight * (f32(1) - (rx * lx + ry * ly + rz * lz))) ** 2
        kx, ky, kz = _unit(dz * f32(0.7) - dx, f32(0.8) - dy, -dx * f32(0.7) - dz)
        second = f32(1) / (f32(1) + tight * (f32(1) - (rx * kx + ry * ky + rz * kz))) ** 2
        rim = (f32(1) - min(abs(facing), f32(1))) ** 4 * f32(0.2)
        shine = gloss * (first * lit + (second * f32(0.6) + rim) * uncovered) * (gloss + f32(0.1))
        # Metal mirrors a bright band above the horizon, and a dark floor.
        mirror = uncovered * (f32(0.4) + f32(0.85) / (f32(1) + f32(9) * (ry - f32(0.3)) ** 2))
        line[_X * _LINE + i] = shine
        line[_Y * _LINE + i] = metal * (mirror + shine * f32(2.5))
        matt = f32(1) - metal * f32(0.7)
        line[_LIGHT * _LINE + i] = lamp * (f32(0.45) + f32(0.55) * uncovered) * matt
        line[(_LIGHT + 1) * _LINE + i] = sun * matt
        line[(_LIGHT + 2) * _LINE + i] = soft * (f32(0.5) + f32(0.5) * ny) * matt
        line[(_LIGHT + 3) * _LINE + i] = soft * (f32(0.5) - f32(0.5) * ny) * matt
        line[_Z * _LINE + i] = glowing * matt
    for k in range(3):
        lamp, sun, sky, ground, warmth = colours[k]
        for i in range(count):
            light = (
                lamp * line[_LIGHT * _LINE + i]
                + sun * line[(_LIGHT + 1) * _LINE + i]
                + sky * line[(_LIGHT + 2) * _LINE + i]
                + ground * line[(_LIGHT + 3) * _LINE + i]
                + warmth * line[_Z * _LINE + i]
                + line[_Y * _LINE + i]
            )
            glow = line[(_PAINT + 2) * _LINE + i]
            light = light * max(f32(1) - glow, f32(0)) + glow
            at = np.uint64((_ALBEDO + k) * _LINE + i)
            line[at] = line[at] * light + line[_X * _LINE + i]


@inline
def _add_light(line: Array, i: int, light: Array, x: float, y: float, near: float) -> None:
    """Bilinear from half resolution, but only from neighbours at about this depth."""
    s, t = max(x - f32(0.625), f32(0)) * f32(0.5), max(y - f32(0.875), f32(0)) * f32(0.5)
    left, top = int(s), int(t)
    s, t = s - f32(left), t - f32(top)
    total = lit = sunlit = uncovered = glowing = f32(0)
    for k in range(4):
        r = np.uint32(min(top + (k >> 1), light.shape[0] - 1))
        c = np.uint32(min(left + (k & 1), light.shape[1] - 1))
        weight = (s if k & 1 else f32(1) - s) * (t if k >> 1 else f32(1) - t) + f32(0.02)
        weight *= max(f32(1) - abs(light[r, c, DEPTH] * near - f32(1)) * f32(50), f32(1e-3))
        total += weight
        lit += weight * light[r, c, LAMP]
        sunlit += weight * light[r, c, SUN]
        uncovered += weight * light[r, c, OPEN]
        glowing += weight * light[r, c, GLOWING]
    share = f32(1) / total
    line[(_LIGHT + LAMP) * _LINE + i] = lit * share
    line[(_LIGHT + SUN) * _LINE + i] = sunlit * share
    line[(_LIGHT + OPEN) * _LINE + i] = uncovered * share
    line[(_LIGHT + GLOWING) * _LINE + i] = glowing * share


@fast
def shade(
    planes: Array,
    rows: Array,
    nearest: Array,
    light: Array,
    texels: Array,
    levels: Array,
    rays: Array,
    lights: Array,
    colours: Array,
) -> Array:
    """`lights` has the lamp less the eye, the way to the sun, and how fast the lamp fades."""
    height, width = len(nearest) // SAMPLES, nearest.shape[1]
    image = np.empty((height, width, 3), np.uint8)
    line, sums = np.empty(_FIELDS * _LINE, f32), np.empty((width, 3), np.uint16)
    owners, weights = np.empty(_LINE, np.uint32), np.empty(_LINE, np.uint16)
    for top in range(height):
        sums[:] = SAMPLES // 2
        count = 0
        for column in range(width):
            a, b = nearest[SAMPLES * top, column], nearest[SAMPLES * top + 1, column]
            c, d = nearest[SAMPLES * top + 2, column], nearest[SAMPLES * top + 3, column]
            left = 15
            while left:
                k = 0 if left & 1 else 1 if left & 2 else 2 if left & 4 else 3
                n = nearest[SAMPLES * top + k, column]
                same = (a == n) | (b == n) << 1 | (c == n) << 2 | (d == n) << 3
                left &= ~same
                # At an edge the pixel's centre may be off the triangle, but this sample is on it.
                x = f32(column) + (f32(0.5) if same == 15 else f32(ACROSS[k]))
                y = f32(top) + (f32(0.5) if same == 15 else (f32(k) + f32(0.5)) / f32(SAMPLES))
                row, i = np.uint32(rows[np.uint32(n + 1)]), count & 1023
                near = max(_at(planes, row, _NEAR, x, y), f32(0.01))
                depth = f32(1) / near
                red = green = blue = f32(1)
                if planes[row, TEXTURE] >= 0:
                    red, green, blue = _texel(texels, levels, planes, row, x, y, depth)
                line[_X * _LINE + i], line[_Y * _LINE + i], line[_Z * _LINE + i] = x, y, depth
                line[_NORMAL * _LINE + i] = _at(planes, row, _NX, x, y)
                line[(_NORMAL + 1) * _LINE + i] = _at(planes, row, _NY, x, y)
                line[(_NORMAL + 2) * _LINE + i] = _at(planes, row, _NZ, x, y)
                line[_ALBEDO * _LINE + i] = red * planes[row, COLOUR]
                line[(_ALBEDO + 1) * _LINE + i] = green * planes[row, COLOUR + 1]
                line[(_ALBEDO + 2) * _LINE + i] = blue * planes[row, COLOUR + 2]
                line[_PAINT * _LINE + i] = planes[row, GLOSS]
                line[(_PAINT + 1) * _LINE + i] = planes[row, METAL]
                line[(_PAINT + 2) * _LINE + i] = planes[row, GLOW]
                _add_light(line, i, light, x, y, near)
                owners[i], weights[i] = column, (a == n) + (b == n) + (c == n) + (d == n)
                count += 1
            if count > _LINE - SAMPLES or column == width - 1:
                _light_line(line, count, rays, lights, colours)
                for i in range(count):
                    for k in range(3):
                        step = line[np.uint64((_ALBEDO + k) * _LINE + i)] * f32(_STEPS)
                        # Clamped as a whole number, which holds for NaN too.
                        tone = TONES[np.uint32(min(max(int(step), 0), len(TONES) - 1))]
                        sums[owners[i], k] += tone * weights[i]
                count = 0
        for column in range(width):
            for k in range(3):
                image[top, column, k] = sums[column, k] // SAMPLES
    return image
