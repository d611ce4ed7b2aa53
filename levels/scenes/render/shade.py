"""From the triangle at each sample to colours. A pixel shades each of its triangles once."""

import numpy as np

from levels.scenes.mesh import COLOUR, GLOSS, GLOW, METAL, TEXTURE
from levels.scenes.render.jit import Array, f32, fast, inline, u32
from levels.scenes.render.light import DEPTH, GLOWING, LAMP, OPEN, SUN
from levels.scenes.render.materials import (
    ALBEDO,
    FIELDS,
    LIGHT,
    LINE,
    NORMAL,
    PAINT,
    X,
    Y,
    Z,
    light_line,
)
from levels.scenes.render.planes import NEAR, NX, NY, NZ, plane_at
from levels.scenes.render.raster import ACROSS, SAMPLES
from levels.scenes.render.texels import texel_at

_STEPS = 2048


def _tone_curve() -> Array:
    """From light to bytes: straight up to a shoulder, so that paper in the sun keeps its ink."""
    light = (np.arange(4 * _STEPS) + 0.5) / _STEPS
    toned = np.where(light < 0.6, light, 1 - 0.4 * np.exp((0.6 - light) / 0.4))
    return np.round(255 * np.sqrt(toned)).astype(np.uint8)


TONES = _tone_curve()


@inline
def _add_light(line: Array, i: int, light: Array, x: float, y: float, near: float) -> None:
    """Bilinear from half resolution, but only from neighbours at about this depth."""
    s, t = max(x - f32(0.625), f32(0)) * f32(0.5), max(y - f32(0.875), f32(0)) * f32(0.5)
    left, top = int(s), int(t)
    s, t = s - f32(left), t - f32(top)
    total = lit = sunlit = uncovered = glowing = f32(0)
    for k in range(4):
        r = u32(min(top + (k >> 1), light.shape[0] - 1))
        c = u32(min(left + (k & 1), light.shape[1] - 1))
        weight = (s if k & 1 else f32(1) - s) * (t if k >> 1 else f32(1) - t) + f32(0.02)
        weight *= max(f32(1) - abs(light[r, c, DEPTH] * near - f32(1)) * f32(50), f32(1e-3))
        total += weight
        lit += weight * light[r, c, LAMP]
        sunlit += weight * light[r, c, SUN]
        uncovered += weight * light[r, c, OPEN]
        glowing += weight * light[r, c, GLOWING]
    share = f32(1) / total
    line[(LIGHT + LAMP) * LINE + i] = lit * share
    line[(LIGHT + SUN) * LINE + i] = sunlit * share
    line[(LIGHT + OPEN) * LINE + i] = uncovered * share
    line[(LIGHT + GLOWING) * LINE + i] = glowing * share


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
    line, sums = np.empty(FIELDS * LINE, f32), np.empty((width, 3), np.uint16)
    owners, weights = np.empty(LINE, np.uint32), np.empty(LINE, np.uint16)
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
                row, i = u32(rows[u32(n + 1)]), count & 1023
                near = max(plane_at(planes, row, NEAR, x, y), f32(0.01))
                depth = f32(1) / near
                red = green = blue = f32(1)
                if planes[row, TEXTURE] >= 0:
                    red, green, blue = texel_at(texels, levels, planes, row, x, y, depth)
                line[X * LINE + i], line[Y * LINE + i], line[Z * LINE + i] = x, y, depth
                line[NORMAL * LINE + i] = plane_at(planes, row, NX, x, y)
                line[(NORMAL + 1) * LINE + i] = plane_at(planes, row, NY, x, y)
                line[(NORMAL + 2) * LINE + i] = plane_at(planes, row, NZ, x, y)
                line[ALBEDO * LINE + i] = red * planes[row, COLOUR]
                line[(ALBEDO + 1) * LINE + i] = green * planes[row, COLOUR + 1]
                line[(ALBEDO + 2) * LINE + i] = blue * planes[row, COLOUR + 2]
                line[PAINT * LINE + i] = planes[row, GLOSS]
                line[(PAINT + 1) * LINE + i] = planes[row, METAL]
                line[(PAINT + 2) * LINE + i] = planes[row, GLOW]
                _add_light(line, i, light, x, y, near)
                owners[i], weights[i] = column, (a == n) + (b == n) + (c == n) + (d == n)
                count += 1
            if count > LINE - SAMPLES or column == width - 1:
                light_line(line, count, rays, lights, colours)
                for i in range(count):
                    for k in range(3):
                        step = line[np.uint64((ALBEDO + k) * LINE + i)] * f32(_STEPS)
                        # Clamped as a whole number, which holds for NaN too.
                        tone = TONES[u32(min(max(int(step), 0), len(TONES) - 1))]
                        sums[owners[i], k] += tone * weights[i]
                count = 0
        for column in range(width):
            for k in range(3):
                image[top, column, k] = sums[column, k] // SAMPLES
    return image
