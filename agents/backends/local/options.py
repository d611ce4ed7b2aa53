"""The arguments that a user passes through to transformers. This loads no torch."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from agents.backends.base import FatalModelError
from agents.backends.local.families import TILES_UNASKED, always_tiles, is_made_to_think
from agents.backends.local.files import ModelFiles
from agents.backends.spec import THINKING_TOKENS

TILING_SWITCHES = ("do_image_splitting", "crop_to_patches", "do_pan_and_scan")

_OURS_IN_TEMPLATES = {"messages", "tools", "add_generation_prompt", "strftime_now"}
# These would run a folder's code, read pickles, or load other weights than `info` names.
_OURS_IN_LOADING = {"trust_remote_code", "use_safetensors", "weights_only", "output_loading_info"}
_OURS_IN_LOADING |= {"dtype", "torch_dtype", "revision", "variant", "subfolder", "gguf_file"}
_OURS_IN_LOADING |= {"ignore_mismatched_sizes"}
_PLACEMENT = ("device_map", "max_memory", "offload_folder")


def arguments(group: str, given: object, **named: object) -> dict[str, Any]:
    """One group's arguments, with those that have an option of their own."""
    if given is not None and not isinstance(given, Mapping):
        raise FatalModelError(f'{group} takes a JSON object, like {{"name": 1}}, not {given!r}')
    named = {name: value for name, value in named.items() if value is not None}
    if twice := named.keys() & (given or {}).keys():
        raise FatalModelError(f"{min(twice)} is given twice: by itself and in {group}")
    return {**(given or {}), **named}


@dataclass(frozen=True)
class Options:
    template: dict[str, Any] = field(default_factory=dict)
    processor: dict[str, Any] = field(default_factory=dict)
    loading: dict[str, Any] = field(default_factory=dict)
    tiling: bool = False
    thinking_tokens: int = THINKING_TOKENS

    def __post_init__(self) -> None:
        for given, ours in ((self.template, _OURS_IN_TEMPLATES), (self.loading, _OURS_IN_LOADING)):
            if taken := given.keys() & ours:
                raise FatalModelError(
                    f"{min(taken)} cannot be passed through: the back end sets it"
                )
        # To a template, the text "false" is true.
        switches = {"tiling": self.tiling, "enable_thinking": self.template.get("enable_thinking")}
        for name, value in switches.items():
            if value is not None and not isinstance(value, bool):
                raise FatalModelError(f"{name} is true or false, not {value!r}")
        if not isinstance(self.thinking_tokens, int) or self.thinking_tokens < 0:
            raise FatalModelError(f"thinking_tokens must be 0 or more, not {self.thinking_tokens}")

    def check(self, files: ModelFiles) -> None:
        """A setting that is recorded and then ignored would misdescribe the run."""
        for name in self.template:
            if not re.search(rf"\b{re.escape(name)}\b", files.chat_template):
                raise FatalModelError(f"The chat template of {files.name} does not read {name}")
        if not files.sees_images and (self.processor or self.tiling):
            name = min(self.processor, default="tiling")
            raise FatalModelError(f"{name} is for images, and {files.name} is a text-only model")

    @property
    def tiles(self) -> bool:
        given = [bool(self.processor[name]) for name in TILING_SWITCHES if name in self.processor]
        return any(given) if given else self.tiling

    def settings(self, files: ModelFiles) -> dict[str, JsonValue]:
        """What changes replies. A default is left out, so stored calibrations still match."""
        found: dict[str, JsonValue] = {"tiling": self.tiles or always_tiles(files.config)}
        if files.config["model_type"] in TILES_UNASKED and not self.tiles:
            found["max_tiles"] = 1  # Calibrations that say only "tiling: false" were tiled.
        if is_made_to_think(files.chat_template) and self.template.get("enable_thinking", True):
            found["thinking_tokens"] = self.thinking_tokens
        groups = {
            "chat_template_kwargs": self.template,
            "processor_kwargs": self.processor,
            "model_kwargs": {n: _plain(v) for n, v in self.loading.items() if n not in _PLACEMENT},
        }
        return found | {name: group for name, group in groups.items() if group}


def _plain(value: Any) -> JsonValue:
    """From Python, a quantisation config may come as transformers' own object."""
    return value.to_dict() if hasattr(value, "to_dict") else value
