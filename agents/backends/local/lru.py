"""Tensors kept up to a budget of bytes."""

import threading
from collections import OrderedDict

import torch


class TensorLRU:
    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.used_bytes = 0
        self._items: OrderedDict[str, torch.Tensor] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> torch.Tensor | None:
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
            return self._items.get(key)

    def put(self, key: str, tensor: torch.Tensor) -> None:
        with self._lock:
            if key in self._items:
                return
            self._items[key] = tensor
            self.used_bytes += tensor.nbytes
            while self.used_bytes > self.max_bytes:
                self.used_bytes -= self._items.popitem(last=False)[1].nbytes
