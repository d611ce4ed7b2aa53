"""Where work that can be done again is kept between runs."""

import os
import sys
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("ESCAPE_CACHE"):
        return Path(chosen).expanduser()
    usual = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA")}
    base = os.environ.get("XDG_CACHE_HOME") or usual.get(sys.platform) or "~/.cache"
    return Path(base).expanduser() / "escape-room-sim"
