"""Meshes that are kept between rooms, in bounded memory."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from random import Random
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from isal import isal_zlib

from levels.scenes.mesh import Mesh

_MIB, _OVERHEAD = 2**20, 4096


def _built(kind: Callable[..., Mesh], form: int, params: tuple[Hashable, ...]) -> Mesh:
    return kind(Random(f"{kind.__name__}/{form}"), *params)


def _weight(mesh: Mesh) -> int:
    return mesh.triangles.nbytes + _OVERHEAD


@cached(LRUCache(44 * _MIB, lambda packed: len(packed[1]) + _OVERHEAD), lock=Lock())
def _packed(
    kind: Callable[..., Mesh], form: int, params: tuple[Hashable, ...]
) -> tuple[Mesh, bytes]:
    """All the built-in art fits at a fifth of its size, and unpacks far faster than it is built."""
    mesh = _built(kind, form, params)
    hollow = replace(mesh, triangles=mesh.triangles[:0].copy())
    return hollow, isal_zlib.compress(mesh.triangles.tobytes(), 1)


@cached(LRUCache(24 * _MIB, _weight), lock=Lock())
def art_mesh(kind: Callable[..., Mesh], form: int, params: tuple[Hashable, ...]) -> Mesh:
    hollow, data = _packed(kind, form, params)
    rows = np.frombuffer(isal_zlib.decompress(data), hollow.triangles.dtype)
    return replace(hollow, triangles=rows.reshape(-1, hollow.triangles.shape[1]))


# Most clues are used once, and would push out the furniture.
clue_mesh = cached(LRUCache(12 * _MIB, _weight), lock=Lock())(_built)
