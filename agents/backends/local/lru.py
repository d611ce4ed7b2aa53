"""Tensors, or things that hold them, kept up to a budget of bytes."""

import threading
from collections import OrderedDict
from typing import Generic, Protocol, TypeVar


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Held = TypeVar("Held", bound=Sized)


class TensorLRU(Generic[Held]):
    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.used_bytes = 0
        self._items: OrderedDict[str, Held] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Held | None:
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
            return self._items.get(key)

    def put(self, key: str, tensor: Held) -> None:
        with self._lock:
            if key in self._items:
                return
            self._items[key] = tensor
            self.used_bytes += tensor.nbytes
            while self.used_bytes > self.max_bytes:
                self.used_bytes -= self._items.popitem(last=False)[1].nbytes
