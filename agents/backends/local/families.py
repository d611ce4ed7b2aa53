"""What is known of a model from its config and its chat template alone. This loads no torch."""

import json
from collections.abc import Mapping
from typing import Any

from escape_env.answers.thinking import MARK

Config = Mapping[str, Any]

SMOLVLM = ("idefics3", "smolvlm")
SEPARABLE = (
    *SMOLVLM,
    *("qwen2_vl", "qwen2_5_vl", "qwen3_vl", "qwen3_vl_moe", "qwen3_5", "qwen3_5_moe"),
    *("gemma3", "internvl", "llava", "llava_onevision"),
)
"""Vision models whose images can be encoded, and then read, one at a time."""
TILES_UNASKED = ("internvl", "llava_onevision", "aya_vision", "qianfan_ocr", "deepseek_ocr2")
"""Their processors tile whatever their image processor's own switch says."""

_ALWAYS_TILES = ("llava_next", "llama4", "mllama", "phi4_multimodal", "minicpm", "perception_lm")
# Models that keep `rope_deltas`, though their config need not name its rotary sections.
_SHIFTING = ("qwen", "glm", "ernie", "paddleocr", "hunyuan", "hy_", "cosmos", "ovis", "exaone")


def shifts_positions(config: Config) -> bool:
    """Whether an image takes fewer positions than tokens, which shifts all text after it."""
    named = config["model_type"].startswith(_SHIFTING) or "mrope" in json.dumps(config)
    return named and "vision_config" in config


def always_tiles(config: Config) -> bool:
    return "vision_config" in config and config["model_type"].startswith(_ALWAYS_TILES)


def overflows_float16(config: Config) -> bool:
    return config["model_type"].startswith("gemma3")


def is_made_to_think(template: str) -> bool:
    """Whether the template has a switch for thinking, or starts each reply with its mark.

    Many others name the marks only to take them out of earlier turns.
    """
    switched = "enable_thinking" in template or "reasoning_effort" in template
    return bool(MARK.search(template if switched else template.split("add_generation_prompt")[-1]))
