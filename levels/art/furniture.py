"""The catalogue of furniture and decor."""

from collections.abc import Set
from typing import NamedTuple

from levels.art.content import Mount


class Furniture(NamedTuple):
    """A drawing whose clue area runs from 0,0 to 120,90, and whose view box ends at the floor.

    A container has a second symbol, with `-shut` after its id. Decor has no mount.
    """

    label: str
    drawing: str
    mount: Mount | None = "face"
    hangs: bool = False
    resembles: tuple[str, ...] = ()
    """Things that a player may take it for."""

    def suggests(self, words: Set[str]) -> bool:
        return not words.isdisjoint((self.label, *self.resembles))


_LOOKALIKES = {
    "screen monitor computer laptop television": "desk wall-screen kiosk console analyser "
    "wall-panel",
    "lamp": "floor-lamp sconce light-box",
    "plant": "hanging-plant planter trellis",
    "fire log": "fireplace",
    "extinguisher pump": "tanks",
}


def _resembles(symbol: str) -> tuple[str, ...]:
    groups = (words for words, symbols in _LOOKALIKES.items() if symbol in symbols.split())
    return tuple(" ".join(groups).split())


def _sheet(file: str, mount: Mount | None, hanging: str, standing: str) -> list[Furniture]:
    return [
        Furniture(
            symbol.replace("-", " "), f"svg/{file}.svg#{symbol}", mount, hangs, _resembles(symbol)
        )
        for symbols, hangs in ((hanging, True), (standing, False))
        for symbol in symbols.split()
    ]


# Every theme falls back on these once its own pieces are used up.
COMMON = (
    *_sheet(
        "faces",
        "face",
        "poster notice-board picture-frame whiteboard wall-screen banner clipboard",
        "easel flip-chart desk sandwich-board kiosk projector-screen lectern signboard "
        "rolling-board",
    ),
    *_sheet(
        "supports",
        "stand",
        "wall-shelf alcove shadow-box",
        "bookcase display-case workbench pedestal dresser trolley counter rack",
    ),
    *_sheet("locks", "container", "wall-safe wall-box", "safe cabinet chest drawer-unit locker"),
    *_sheet("locks", "door", "", "door"),
)
_SPECIAL = (
    *_sheet(
        "faces",
        "face",
        "blackboard light-box scoreboard menu-board blueprint scroll wall-panel plaque trellis",
        "analyser tactics-board fireplace larder drafting-table ship-sign console planter",
    ),
    *_sheet(
        "decor",
        None,
        "window blinds porthole starport vent sconce pennants hanging-plant",
        "plant floor-lamp stool armchair bench crates barrel globe tanks bollards",
    ),
)
_BY_SYMBOL = {piece.drawing.partition("#")[2]: piece for piece in COMMON + _SPECIAL}


def pieces(symbols: str) -> tuple[Furniture, ...]:
    """Built-in pieces by their symbols' ids, separated by spaces."""
    return tuple(_BY_SYMBOL[symbol] for symbol in symbols.split())
