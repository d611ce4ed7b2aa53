"""The `hf:` back end. Torch and the weights are loaded at the first call that needs them."""

import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue

from agents.backends.base import (
    Backend,
    Decoding,
    FatalModelError,
    ModelInfo,
    Part,
    Reply,
    Tool,
    Turn,
    Unsupported,
)
from agents.backends.local.families import overflows_float16, shifts_positions
from agents.backends.local.files import find_model, hash_adapter
from agents.backends.local.options import Options, arguments
from agents.backends.spec import THINKING_TOKENS

if TYPE_CHECKING:
    from agents.backends.local.engine import Engine
    from agents.backends.local.template import ChatTemplate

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
        share_prefix: False reads each request whole, in the model's own forward pass.
        batch_size: How many threads' calls may share a forward pass. By default 16 on CUDA,
            and otherwise 1, which keeps results the same to the last bit.
        prefix_cache_mib: The memory in which the keys and values of contexts are kept.
        thinking_tokens: How many tokens of thinking do not count against a reply's limit.
        tiling: True lets the processor cut a large image into tiles.
        chat_template_kwargs: Variables of the chat template, such as `enable_thinking`.
        processor_kwargs: Arguments of the image processor, such as `max_pixels`.
        model_kwargs: Arguments of `from_pretrained`, such as `device_map`,
            `quantization_config` and `attn_implementation`. The five that are named here can
            also be given by themselves.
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
        prefix_cache_mib: int | None = None,
        thinking_tokens: int = THINKING_TOKENS,
        tiling: bool = False,
        chat_template_kwargs: Mapping[str, Any] | None = None,
        processor_kwargs: Mapping[str, Any] | None = None,
        model_kwargs: Mapping[str, Any] | None = None,
        enable_thinking: bool | None = None,
        max_pixels: int | None = None,
        device_map: str | Mapping[str, Any] | None = None,
        quantization_config: Any = None,
        attn_implementation: str | None = None,
    ) -> None:
        self._options = Options(
            arguments(
                "chat_template_kwargs", chat_template_kwargs, enable_thinking=enable_thinking
            ),
            arguments("processor_kwargs", processor_kwargs, max_pixels=max_pixels),
            arguments(
                "model_kwargs",
                model_kwargs,
                device_map=device_map,
                quantization_config=quantization_config,
                attn_implementation=attn_implementation,
            ),
            tiling,
            thinking_tokens,
        )
        if device is not None and "device_map" in self._options.loading:
            raise FatalModelError("Give a device or a device_map, not both")
        if not isinstance(prefix_cache_mib, int | None) or (prefix_cache_mib or 0) < 0:
            raise FatalModelError(f"prefix_cache_mib must be 0 or more, not {prefix_cache_mib!r}")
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
        self._device = device
        self._dtype = _settle_dtype(device, dtype, self._options.loading.get("device_map"))
        self._feature_cache = None if feature_cache is None else Path(feature_cache).expanduser()
        self._share_prefix = share_prefix
        self._batch_size = batch_size
        self._files = find_model(str(name), revision)
        self._options.check(self._files)
        if dtype is None and self._dtype == "float16" and overflows_float16(self._files.config):
            self._dtype = "float32"
        self._prefix_cache_mib = prefix_cache_mib
        self._template: ChatTemplate | None = None
        self._engine: Engine | None = None
        self._lock = threading.RLock()

    @cached_property
    def info(self) -> ModelInfo:
        settings: dict[str, JsonValue] = {"dtype": self._dtype}
        settings |= self._options.settings(self._files)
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
        """What keeps cached replies apart, but in `info` would turn away sound calibrations."""
        scope: dict[str, JsonValue] = {}
        if shifts_positions(self._files.config):
            scope["positions"] = "own"  # Entries without this may have another request's.
        if self._options.thinking_tokens != THINKING_TOKENS:
            scope["thinking_tokens"] = self._options.thinking_tokens  # Any model may think.
        return scope

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        self._files.check_input(context)
        return self._loaded().generate(context, prompts, decoding) if prompts else []

    @property
    def takes_tools(self) -> bool:
        return "tools" in self._files.chat_template and self._chat_template().takes_tools

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        self._files.check_input([image for turn in turns for image in turn.images])
        if tools and not self.takes_tools:
            raise Unsupported(f"{self._files.name} cannot call tools")
        return self._loaded().converse(turns, tools, decoding)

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

    def _chat_template(self) -> "ChatTemplate":
        with self._lock:
            if self._template is None:
                from agents.backends.local.template import ChatTemplate

                self._template = ChatTemplate(self._files, self._options.template)
            return self._template

    def _loaded(self) -> "Engine":
        with self._lock:
            if self._engine is None:
                from agents.backends.local.engine import Engine

                self._engine = Engine(
                    self._files,
                    self._chat_template(),
                    self._options,
                    device=self._device,
                    dtype=self._dtype,
                    adapter=self._adapter,
                    feature_cache=self._feature_cache,
                    share_prefix=self._share_prefix,
                    batch_size=self._batch_size,
                    prefix_cache_mib=self._prefix_cache_mib,
                )
            return self._engine


def _settle_dtype(device: str | None, dtype: str | None, device_map: object) -> str:
    """Also refuses a device that is not there. It imports torch only if it must."""
    if dtype is not None and device in (None, "cpu"):
        return dtype
    from agents.backends.local.loading import default_dtype, pick_device

    found = pick_device("cpu" if device_map == "cpu" else device)
    return dtype or default_dtype(found)
