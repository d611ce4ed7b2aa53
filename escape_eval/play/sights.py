"""The pictures that a player has been shown. No other can be asked for.

An item's icon is sent once the item is in view or held, and agents never get it, so put no clue in
one. Pictures are named but not described, since a description would give the clues away.
"""

import hashlib
import io
from typing import Any

from PIL import Image

from escape_env.env import Info, Observation
from escape_env.observe import is_zoomed
from levels.boxes import Box, within
from levels.picture import filled_by, render
from levels.schema import Level

ICON_SIZE = 96
_UNSEEN = {"picture": None, "spots": None, "things": (), "items": (), "buttons": ()}


class Sights:
    """Each view as it was last observed, as an agent has it in its context."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self.files: dict[str, bytes] = {}
        self.latest = ""
        self._views: dict[str, dict[str, Any]] = {}
        self._icons: dict[str, str] = {}
        self._filled: Box | None = None
        self.zoomed: dict[str, Any] | None = None
        """What is in front of the player after a zoom."""

    def note(self, obs: Observation, info: Info) -> None:
        image = Image.fromarray(obs["image"])
        self.latest = self._keep(image)
        shown: dict[str, Any] = {"picture": self.latest, "spots": _boxes(info, "boxes")}
        shown["things"] = _boxes(info, "targets") or []
        zoomed = is_zoomed(info)
        self.zoomed = shown if zoomed else None
        whole = self._views[info["view"]] if zoomed else shown
        buttons = info.get("buttons", ())
        self._views[info["view"]] = whole | {"items": info["items"], "buttons": buttons}
        for item in self._level.items:
            known = item.name in (*info["items"], *info["inventory"])
            if known and item.icon and item.name not in self._icons:
                self._icons[item.name] = self._keep(render(item.icon, ICON_SIZE))
        if self._filled is None and any(view.hotspot for view in self._level.views):
            self._filled = filled_by(self._level.views[0].picture.draw(image.width))

    def scenes(self, info: Info) -> list[dict[str, Any]]:
        scenes = []
        for name, label in zip(info["scenes"], info["labels"], strict=True):
            seen: dict[str, Any] = self._views.get(name, _UNSEEN)
            scenes.append(
                {
                    **seen,
                    "name": name,
                    "label": label,
                    "hotspot": self._letterboxed(self._level.view(name).hotspot),
                    "via": info.get("via", {}).get(name),
                    "unseen": name in info["unseen"],
                    "items": [self.item(item) for item in seen["items"]],
                }
            )
        return scenes

    def item(self, name: str) -> dict[str, str | None]:
        return {"name": name, "icon": self._icons.get(name)}

    def _letterboxed(self, box: Box | None) -> list[float] | None:
        """From fractions of the picture to fractions of the square that it is fitted into."""
        if box is None or self._filled is None:
            return None
        return [round(at, 4) for at in within(self._filled, box)]

    def _keep(self, image: Image.Image) -> str:
        # A name made from the pixels says nothing that they do not.
        key = hashlib.sha256(image.tobytes()).hexdigest()[:32]
        if key not in self.files:
            file = io.BytesIO()
            # A copy of the pixels alone: a user's file can carry notes and a colour profile.
            Image.frombytes("RGB", image.size, image.tobytes()).save(file, "PNG", compress_level=1)
            self.files[key] = file.getvalue()
        return key


def _boxes(info: Info, key: str) -> list[tuple[str, list[float]]] | None:
    """As fractions of the picture. None where zoom and click are off."""
    if key not in info:
        return None
    return [(name, [at / info["extent"] for at in box]) for name, box in info[key].items()]
