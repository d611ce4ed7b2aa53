"""Reading a texture at a pixel."""

import numpy as np

from levels.scenes.mesh import TEXTURE
from levels.scenes.render.jit import Array, Vector, f32, inline, u32
from levels.scenes.render.planes import NEAR, U, V, plane_at
from levels.scenes.textures import LEVELS


@inline
def _spread(texel: int) -> int:
    """Three bytes, each moved into a lane wide enough for a weighted sum."""
    return (texel & 0xFF) | (texel & 0xFF00) << 13 | (texel & 0xFF0000) << 26


@inline
def texel_at(
    texels: Array, levels: Array, planes: Array, row: int, x: float, y: float, depth: float
) -> Vector:
    """Bilinear, from the mipmap whose texels are about as large as the pixel."""
    texture = u32(planes[row, TEXTURE])
    u, v = plane_at(planes, row, U, x, y) * depth, plane_at(planes, row, V, x, y) * depth
    wide, high = f32(levels[texture, 0, 1]) * depth, f32(levels[texture, 0, 2]) * depth
    footprint = f32(0)
    for k in range(2):
        du = (planes[row, U + k] - u * planes[row, NEAR + k]) * wide
        dv = (planes[row, V + k] - v * planes[row, NEAR + k]) * high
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
