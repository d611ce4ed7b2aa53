"""A bounded JSON store on disk that threads and processes can share."""

import hashlib
import json
import logging
import sqlite3
import threading
from pathlib import Path
from typing import Any

import diskcache

from levels.errors import UserError

FORMAT_VERSION = 1
"""Part of every key, so entries in another format miss and are never misread."""

logger = logging.getLogger("agents.backends")


def make_key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps([FORMAT_VERSION, *parts], sort_keys=True).encode()).hexdigest()


class _TextDisk(diskcache.Disk):
    """Never unpickles: people pass caches around."""

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> str | None:
        return value if isinstance(value, str) else None


class Store:
    """Past `max_bytes`, the oldest entries go first."""

    def __init__(self, folder: Path, max_bytes: int = 2**30) -> None:
        self._folder = folder
        # Threads queue here, because SQLite makes those that collide sleep.
        self._lock = threading.Lock()
        self._warned = False
        try:
            self._cache = diskcache.Cache(
                str(folder), disk=_TextDisk, size_limit=max_bytes, disk_min_file_size=2**30
            )
        except (OSError, sqlite3.Error) as error:
            raise UserError(
                f"cannot use {folder} as a reply cache ({error}); delete it or choose another"
            ) from error

    def get(self, key: str) -> Any:
        """The value under `key`, or None."""
        with self._lock:
            try:
                return self._read(key)
            except sqlite3.Error as error:
                self._warn(error)
                return None

    def setdefault(self, key: str, value: Any) -> Any:
        """Store `value` unless another writer was first, and return the one that stands."""
        with self._lock:
            try:
                with self._cache.transact(retry=True):
                    if (earlier := self._read(key)) is not None:
                        return earlier
                    self._cache.set(key, json.dumps(value))
            except sqlite3.Error as error:
                self._warn(error)
            return value

    def close(self) -> None:
        self._cache.close()

    def _read(self, key: str) -> Any:
        try:
            return json.loads(self._cache.get(key, retry=True) or "null")
        except ValueError:
            return None

    def _warn(self, error: sqlite3.Error) -> None:
        # A full disk must not cost the user a reply that is already paid for.
        if not self._warned:
            self._warned = True
            logger.warning("the cache in %s fails (%s); going on without it", self._folder, error)
