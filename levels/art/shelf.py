"""Rasterised drawings on disk, so that a new process need not draw the furniture again.

Plain files, renamed into place: many processes share them, also over a network, where a database's
locks fail. The shelf only saves time, so a fault in it is never an error.
"""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from levels.cache_folder import cache_folder

LIMIT = 64 * 2**20
_DIGEST_BYTES = 32


def recall(key: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gave for this key, in this process or an earlier one."""
    try:
        folder = cache_folder() / "art"
    except RuntimeError:  # An account with no home folder.
        return make()
    path = folder / hashlib.sha256(key.encode()).hexdigest()
    with suppress(OSError):
        stored = path.read_bytes()
        if _digest(path, data := stored[_DIGEST_BYTES:]) == stored[:_DIGEST_BYTES]:
            return data
    data = make()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        _trim(folder)
        handle, draft = tempfile.mkstemp(dir=folder, prefix=path.name)
        with os.fdopen(handle, "wb") as file:
            file.write(_digest(path, data) + data)
        Path(draft).replace(path)
    return data


def _digest(path: Path, data: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + data).digest()


@cache  # Once a process: it adds no more than the furniture at a few sizes.
def _trim(folder: Path) -> None:
    """Delete the oldest entries beyond the limit, and no file that is not ours."""
    entries = [(path.stat(), path) for path in folder.glob("[0-9a-f]" * 2 * _DIGEST_BYTES + "*")]
    used = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        used += status.st_size
        if used > LIMIT:
            path.unlink(missing_ok=True)
