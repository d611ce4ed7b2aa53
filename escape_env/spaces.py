"""A text space for any Unicode that also survives a vector environment's shared memory."""

import ctypes
import multiprocessing
import string
from collections.abc import Sequence
from typing import Any

from gymnasium import spaces
from gymnasium.vector import utils

_SAMPLE_LENGTH = 24
_HEADER = 4
_MAX_CHAR_BYTES = 4


class UnicodeText(spaces.Text):
    """Every string of up to `max_length` characters. Samples are short and plain."""

    def __init__(self, max_length: int) -> None:
        super().__init__(
            max_length, min_length=0, charset=string.ascii_letters + string.digits + " "
        )

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if mask is None and probability is None:
            mask = (int(self.np_random.integers(min(self.max_length, _SAMPLE_LENGTH) + 1)), None)
        return super().sample(mask, probability)

    def __repr__(self) -> str:
        return f"UnicodeText({self.max_length})"


class _SharedTexts(Sequence[str]):
    """A live view of the workers' texts.

    `AsyncVectorEnv` reads shared memory once and deep-copies that result at each step. That suits
    arrays, but leaves plain strings stale for ever. This view decodes when it is read or copied.
    """

    def __init__(self, buffers: list[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        buffer = self._buffers[index]
        length = int.from_bytes(buffer[:_HEADER])
        return buffer[_HEADER : _HEADER + length].decode(errors="surrogatepass")

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


# Text has no flat form. As with gymnasium's own such spaces, flattening leaves it as it is.
@spaces.flatten_space.register(UnicodeText)
def _flat_space(space: UnicodeText) -> UnicodeText:
    return space


@spaces.flatten.register(UnicodeText)
@spaces.unflatten.register(UnicodeText)
def _flat(space: UnicodeText, text: str) -> str:  # type: ignore[misc]
    return text


@spaces.flatdim.register(UnicodeText)
def _flat_size(space: UnicodeText) -> int:
    raise ValueError('text has no flat size; drop it with FilterObservation(env, ["image"])')


@utils.create_shared_memory.register(UnicodeText)
def _create(space: UnicodeText, n: int = 1, ctx: Any = multiprocessing) -> list[Any]:
    size = _HEADER + _MAX_CHAR_BYTES * space.max_length
    return [ctx.RawArray(ctypes.c_char, size) for _ in range(n)]


@utils.read_from_shared_memory.register(UnicodeText)
def _read(space: UnicodeText, shared_memory: list[Any], n: int = 1) -> _SharedTexts:
    return _SharedTexts(shared_memory)


@utils.write_to_shared_memory.register(UnicodeText)
def _write(space: UnicodeText, index: int, value: str, shared_memory: list[Any]) -> None:
    data = value.encode(errors="surrogatepass")
    shared_memory[index][: _HEADER + len(data)] = len(data).to_bytes(_HEADER) + data
