"""Which settings of a `RunConfig` must be the same, and for what."""

import json
from collections.abc import Iterator
from typing import Any

SEEN = {"image_size", "max_steps", "zoom", "coordinates"}
"""In a calibration and in the runs that use it."""
PLAYED = SEEN | {"seed", "look_cost", "hints"}
"""To resume a run. Tables name those in which namesakes differ."""
PAIRED = ("agent", "model", "captioner", "seed", "image_size", "hints")
"""In a direct and a step-by-step run that are graded against each other."""


def differences(before: Any, now: Any, name: str = "") -> Iterator[str]:
    """Each place where two JSON values differ, in words."""
    if isinstance(before, dict) and isinstance(now, dict):
        for key in before | now:
            yield from differences(before.get(key), now.get(key), f"{name}.{key}".lstrip("."))
    elif before != now:
        was, became = (json.dumps(value, ensure_ascii=False) for value in (before, now))
        short = len(was) + len(became) <= 120
        yield f"{name} was {was}, now {became}" if short else f"{name} changed"
