"""The `hf:` back end. Torch and the weights are loaded at the first call that needs them."""

import threading
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import JsonValue

from agents.backends.base import Backend, Decoding, FatalModelError, ModelInfo, Part, Reply
from agents.backends.local.families import shifts_positions
from agents.backends.local.files import find_model, hash_adapter

if TYPE_CHECKING:
    from agents.backends.local.engine import Engine

_DTYPES = ("float32", "bfloat16", "float16")


class LocalBackend(Backend):
    """A vision or text-only chat model from the Hugging Face hub or a folder.

    Making one downloads and checks the files, so a broken model is found before any work.

    Args:
        name: A hub name such as "HuggingFaceTB/SmolVLM-256M-Instruct", or a folder.
        device: A torch device. By default CUDA, else MPS, else the CPU.
        dtype: "float32", "bfloat16" or "float16". By default 16 bits on CUDA only.
        revision: A hub branch, tag or commit.
        adapter: A folder with a peft LoRA adapter.
        feature_cache: A folder in which runs and processes share encoded images.
        share_prefix: False takes the plain path even where the tuned one would work.
        batch_size: How many threads' calls may share a forward pass. By default 16 on CUDA,
            and otherwise 1, which keeps results the same to the last bit.
    """

    def __init__(
        self,
        name: str | Path,
        *,
        device: str | None = None,
        dtype: str | None = None,
        revision: str | None = None,
        adapter: str | Path | None = None,
        feature_cache: str | Path | None = None,
        share_prefix: bool = True,
        batch_size: int | None = None,
    ) -> None:
        if dtype is not None and dtype not in _DTYPES:
            raise FatalModelError(f"Unknown dtype {dtype!r}; choose from {', '.join(_DTYPES)}")
        if batch_size is not None and batch_size < 1:
            raise FatalModelError(f"batch_size must be at least 1, not {batch_size}")
        self._adapter = None
        if adapter is not None:
            if find_spec("peft") is None:
                raise FatalModelError("An adapter needs peft: run `pip install peft`")
            folder = Path(adapter).expanduser()
            self._adapter = (folder, hash_adapter(folder))
        if dtype is None or device not in (None, "cpu"):
            dtype = _settle_dtype(device, dtype)
        self._device = device
        self._dtype = dtype
        self._feature_cache = None if feature_cache is None else Path(feature_cache).expanduser()
        self._share_prefix = share_prefix
        self._batch_size = batch_size
        self._files = find_model(str(name), revision)
        self._engine: Engine | None = None
        self._lock = threading.Lock()

    @cached_property
    def info(self) -> ModelInfo:
        settings: dict[str, JsonValue] = {"dtype": self._dtype, "tiling": False}
        if self._adapter is not None:
            settings["adapter"] = self._adapter[1]
        if not self._share_prefix:
            settings["share_prefix"] = False
        return ModelInfo(
            name=f"hf:{self._files.name}",
            revision=self._files.revision,
            sees_images=self._files.sees_images,
            logprobs=True,
            token_control=True,
            settings=settings,
        )

    @property
    def cache_scope(self) -> dict[str, JsonValue]:
        """Keeps out replies that were cached while one request's positions leaked into the next.

        It is not in `info`, where it would also turn away sound runs and calibrations.
        """
        return {"positions": "own"} if shifts_positions(self._files.config) else {}

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        self._files.check_input(context)
        return self._loaded().generate(context, prompts, decoding) if prompts else []

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        self._files.check_input(context)
        if not prompts or not continuations:
            return [[] for _ in prompts]
        return self._loaded().score(context, prompts, continuations)

    def close(self) -> None:
        """Let go of the weights and caches. A later call loads them again."""
        with self._lock:
            if self._engine is not None and self._engine.inputs.encoder is not None:
                self._engine.inputs.encoder.close()
            self._engine = None

    def _loaded(self) -> "Engine":
        with self._lock:
            if self._engine is None:
                from agents.backends.local.engine import Engine

                self._engine = Engine(
                    self._files,
                    device=self._device,
                    dtype=self._dtype,
                    adapter=self._adapter,
                    feature_cache=self._feature_cache,
                    share_prefix=self._share_prefix,
                    batch_size=self._batch_size,
                )
            return self._engine


def _settle_dtype(device: str | None, dtype: str | None) -> str:
    """Also refuses a device that is not there. It imports torch, so it is skipped if it can be."""
    from agents.backends.local.loading import default_dtype, pick_device

    found = pick_device(device)
    return dtype or default_dtype(found)
