"""A bounded JSON store on disk that threads and processes can share."""

import hashlib
import json
import logging
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import diskcache

from levels.errors import UserError

FORMAT_VERSION = 1
"""Part of every key, so entries in another format miss and are never misread."""

logger = logging.getLogger("agents.backends")

T = TypeVar("T")
_ABSENT = object()
# Damage to diskcache's own columns and settings surfaces as any of these.
_FAILURES = (sqlite3.Error, OSError, ArithmeticError, LookupError, TypeError, ValueError)


def _as_it_is(value: Any) -> Any:
    return value


def make_key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps([FORMAT_VERSION, *parts], sort_keys=True).encode()).hexdigest()


class _TextDisk(diskcache.Disk):
    """Never unpickles, and touches no file that an entry names: people pass caches around."""

    def remove(self, file_path: str) -> None:
        pass

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> str | None:
        return value if isinstance(value, str) else None


class Store:
    """Past `max_bytes`, the oldest entries go first.

    A damaged entry is a miss: one that fails its checksum, or for which `parse` raises ValueError.
    """

    def __init__(
        self,
        folder: Path,
        max_bytes: int = 2**30,
        distrusted: Callable[[Any], bool] = lambda _: False,
    ) -> None:
        """`distrusted` picks out entries without a checksum that are to be misses as well."""
        self._distrusted = distrusted
        self._folder = folder
        # Threads queue here, because SQLite makes those that collide sleep.
        self._lock = threading.Lock()
        self._warned: set[str] = set()
        try:
            self._cache = diskcache.Cache(
                str(folder), disk=_TextDisk, size_limit=max_bytes, disk_min_file_size=2**30
            )
        except _FAILURES as error:
            raise UserError(
                f"cannot use {folder} as a reply cache ({error}); delete it or choose another"
            ) from error

    def get(self, key: str, parse: Callable[[Any], T] = _as_it_is) -> T | None:
        """The value under `key`, or None."""
        with self._lock:
            return self._read(key, parse)

    def setdefault(self, key: str, value: Any, parse: Callable[[Any], T] = _as_it_is) -> T:
        """Store `value` unless another writer was first, and return the one that stands."""
        ours, text = parse(value), json.dumps(value)
        with self._lock:
            try:
                with self._cache.transact(retry=True):
                    if (earlier := self._read(key, parse)) is not None:
                        return earlier
                    self._cache.set(key, text, tag=_checksum(key, text))
            except _FAILURES as error:
                self._fail(error)
            return ours

    def close(self) -> None:
        self._cache.close()

    def _read(self, key: str, parse: Callable[[Any], T]) -> T | None:
        try:
            text, checksum = self._cache.get(key, _ABSENT, tag=True, retry=True)
        except _FAILURES as error:
            self._fail(error)
            return None
        if text is _ABSENT:
            return None
        try:
            # The first entries of this format have no checksum.
            if text is None or checksum not in (None, _checksum(key, text)):
                raise ValueError("not as it was written")
            value = json.loads(text)
            return None if checksum is None and self._distrusted(value) else parse(value)
        except (ValueError, RecursionError):
            self._warn("has damaged entries; the model is asked again for them")
            return None

    def _fail(self, error: Exception) -> None:
        # A full disk must not cost the user a reply that is already paid for.
        self._warn("fails", f" ({error!s:.100}); going on without it")

    def _warn(self, news: str, detail: str = "") -> None:
        if news not in self._warned:
            self._warned.add(news)
            logger.warning("the cache in %s %s%s", self._folder, news, detail)


def _checksum(key: str, text: str) -> str:
    return hashlib.sha256(f"{key}{text}".encode()).hexdigest()[:16]
