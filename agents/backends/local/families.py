"""What is known of model families from their config.json alone. This loads no torch."""

import json
from collections.abc import Mapping
from typing import Any

Config = Mapping[str, Any]

SMOLVLM = ("idefics3", "smolvlm")
# Models that keep `rope_deltas`, though their config need not name its rotary sections.
_SHIFTING = ("qwen", "glm", "ernie", "paddleocr", "hunyuan", "hy_", "cosmos", "ovis", "exaone")


def shifts_positions(config: Config) -> bool:
    """Whether an image takes fewer positions than tokens, which shifts all text after it."""
    named = config["model_type"].startswith(_SHIFTING) or "mrope" in json.dumps(config)
    return named and "vision_config" in config
