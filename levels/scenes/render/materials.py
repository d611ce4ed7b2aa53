"""How much light leaves a surface, worked out for a line of fragments at once."""

import numpy as np

from levels.scenes.render.jit import Array, f32, inline
from levels.scenes.render.light import GLOWING, LAMP, OPEN, SUN
from levels.scenes.render.planes import normalised

# The rows of a line of fragments.
X, Y, Z, NORMAL, ALBEDO, LIGHT, PAINT, FIELDS = 0, 1, 2, 3, 6, 9, 13, 16
# With a fixed stride the compiler sees that the rows do not overlap, and vectorises the light.
LINE = 528


@inline
def light_line(line: Array, count: int, rays: Array, lights: Array, colours: Array) -> None:
    """Turn each fragment's albedo into the light that leaves it."""
    lamp_x, lamp_y, lamp_z = lights[0, 0], lights[0, 1], lights[0, 2]
    sun_x, sun_y, sun_z = lights[1, 0], lights[1, 1], lights[1, 2]
    reach = lights[2, 0]
    (ax, bx, cx), (ay, by, cy), (az, bz, cz) = rays[0], rays[1], rays[2]
    for i in range(count):
        x, y, depth = line[X * LINE + i], line[Y * LINE + i], line[Z * LINE + i]
        nx, ny, nz = normalised(
            line[NORMAL * LINE + i],
            line[(NORMAL + 1) * LINE + i],
            line[(NORMAL + 2) * LINE + i],
        )
        lit, sunlit = line[(LIGHT + LAMP) * LINE + i], line[(LIGHT + SUN) * LINE + i]
        uncovered, glowing = line[(LIGHT + OPEN) * LINE + i], line[(LIGHT + GLOWING) * LINE + i]
        gloss, metal = line[PAINT * LINE + i], line[(PAINT + 1) * LINE + i]
        dx, dy, dz = ax * x + bx * y + cx, ay * x + by * y + cy, az * x + bz * y + cz
        lx, ly, lz = lamp_x - dx * depth, lamp_y - dy * depth, lamp_z - dz * depth
        falloff = f32(3.2) / (f32(1) + (lx * lx + ly * ly + lz * lz) * reach)
        lx, ly, lz = normalised(lx, ly, lz)
        # A lens passes less light towards the corners of a wide picture.
        passed = f32(1.12) / (f32(0.45) + f32(0.55) * (dx * dx + dy * dy + dz * dz))
        dx, dy, dz = normalised(dx, dy, dz)
        facing = -(dx * nx + dy * ny + dz * nz)
        # A shade sends most of the lamp's light down.
        lit *= falloff * min(max(ly * f32(1.6) + f32(0.5), f32(0.2)), f32(1))
        lamp = lit * max(lx * nx + ly * ny + lz * nz, f32(0))
        sun = sunlit * max(sun_x * nx + sun_y * ny + sun_z * nz, f32(0))
        soft = uncovered * (f32(0.26) + f32(0.28) * facing + f32(0.18) * falloff)

        # Highlights of the lamp, and of a soft light over the viewer's left shoulder.
        rx, ry, rz = dx + facing * nx * f32(2), dy + facing * ny * f32(2), dz + facing * nz * f32(2)
        tight = f32(6) + f32(90) * gloss * gloss
        first = f32(1) / (f32(1) + tight * (f32(1) - (rx * lx + ry * ly + rz * lz))) ** 2
        kx, ky, kz = normalised(dz * f32(0.7) - dx, f32(0.8) - dy, -dx * f32(0.7) - dz)
        second = f32(1) / (f32(1) + tight * (f32(1) - (rx * kx + ry * ky + rz * kz))) ** 2
        rim = (f32(1) - min(abs(facing), f32(1))) ** 4 * f32(0.2)
        shine = gloss * (first * lit + (second * f32(0.6) + rim) * uncovered) * (gloss + f32(0.1))
        # Metal mirrors a bright band above the horizon, and a dark floor.
        mirror = uncovered * (f32(0.4) + f32(0.85) / (f32(1) + f32(9) * (ry - f32(0.3)) ** 2))
        line[X * LINE + i] = shine
        line[Y * LINE + i] = metal * (mirror + shine * f32(2.5))
        matt = (f32(1) - metal * f32(0.7)) * passed
        line[LIGHT * LINE + i] = lamp * (f32(0.25) + f32(0.75) * uncovered) * matt
        line[(LIGHT + 1) * LINE + i] = sun * matt
        line[(LIGHT + 2) * LINE + i] = soft * (f32(0.5) + f32(0.5) * ny) * matt
        line[(LIGHT + 3) * LINE + i] = soft * (f32(0.5) - f32(0.5) * ny) * matt
        line[Z * LINE + i] = glowing * matt * f32(1.5)
    for k in range(3):
        lamp, sun, sky, ground, warmth = colours[k]
        for i in range(count):
            light = (
                lamp * line[LIGHT * LINE + i]
                + sun * line[(LIGHT + 1) * LINE + i]
                + sky * line[(LIGHT + 2) * LINE + i]
                + ground * line[(LIGHT + 3) * LINE + i]
                + warmth * line[Z * LINE + i]
                + line[Y * LINE + i]
            )
            glow = line[(PAINT + 2) * LINE + i]
            light = light * max(f32(1) - glow, f32(0)) + glow
            at = np.uint64((ALBEDO + k) * LINE + i)
            line[at] = line[at] * light + line[X * LINE + i]
