"""Themes: a palette, a wall, a floor and furniture."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

from pydantic import AfterValidator

from levels.art.content import SURFACE
from levels.art.furniture import COMMON, Furniture, pieces
from levels.art.sprites import Palette
from levels.errors import LevelError
from levels.registry import Registry

_ROLES = ("wall", "panel", "floor", "wood", "metal", "accent", "cloth")


@dataclass(frozen=True, eq=False)
class Theme:
    """The look of a room."""

    name: str
    colours: str
    """Seven colours, separated by spaces: wall, panel, floor, wood, metal, accent and cloth."""
    wallpaper: Literal["stripes", "bricks", "tiles", "boards", "plates", "damask", "lattice"]
    flooring: Literal["planks", "tiles", "checker", "turf"]
    centrepiece: Literal["rug", "pitch", "ring"] | None
    furniture: tuple[Furniture, ...]
    """Its own furniture and decor."""

    def __post_init__(self) -> None:
        if len(self.colours.split()) != len(_ROLES):
            raise LevelError(f"theme {self.name!r} needs a colour for each of {', '.join(_ROLES)}")

    @cached_property
    def palette(self) -> Palette:
        return (*zip(_ROLES, self.colours.split(), strict=True), ("surface", SURFACE))

    @cached_property
    def catalogue(self) -> dict[str, Furniture]:
        """All that may stand in the room, by label."""
        return {piece.label: piece for piece in COMMON + self.furniture}


BUILT_IN = (
    Theme(
        "school",
        "#ecd79c #5f9484 #bd8850 #b57b45 #9aa5b1 #d2553f #3d6fa8",
        "stripes",
        "planks",
        "rug",
        pieces(
            "blackboard poster notice-board whiteboard rolling-board easel desk flip-chart "
            "wall-shelf shadow-box bookcase display-case trolley rack "
            "window pennants blinds globe stool plant bench"
        ),
    ),
    Theme(
        "laboratory",
        "#c4e0e2 #5b93a3 #b4c2cb #c2b49c #a3b0bd #1f9c9c #476aa6",
        "tiles",
        "tiles",
        None,
        pieces(
            "light-box whiteboard wall-screen clipboard analyser desk kiosk flip-chart "
            "wall-shelf shadow-box trolley rack workbench display-case "
            "blinds vent tanks stool plant bench"
        ),
    ),
    Theme(
        "stadium",
        "#cfd4dc #2b4a8b #48994b #c08c4f #a4adb8 #d63c3c #2a5cb8",
        "bricks",
        "turf",
        "pitch",
        pieces(
            "scoreboard banner poster wall-screen tactics-board signboard sandwich-board kiosk "
            "wall-shelf shadow-box display-case pedestal counter rack "
            "pennants blinds vent bench bollards stool"
        ),
    ),
    Theme(
        "study",
        "#5f8a72 #5e3b28 #8a5a38 #82502f #9b958a #a9702f #9a2f3a",
        "damask",
        "planks",
        "rug",
        pieces(
            "picture-frame scroll notice-board banner fireplace lectern desk easel "
            "wall-shelf alcove bookcase dresser pedestal display-case "
            "window sconce armchair floor-lamp globe plant"
        ),
    ),
    Theme(
        "kitchen",
        "#f2e2c4 #79aaa6 #d9cbb4 #c08a52 #aab2ba #4c9a94 #d1553f",
        "tiles",
        "checker",
        None,
        pieces(
            "menu-board notice-board clipboard poster larder sandwich-board easel signboard "
            "wall-shelf alcove dresser counter trolley rack "
            "window hanging-plant sconce stool barrel plant"
        ),
    ),
    Theme(
        "workshop",
        "#c0805f #626973 #908d88 #b58549 #8d97a3 #e0a020 #3f6486",
        "bricks",
        "tiles",
        None,
        pieces(
            "blueprint clipboard notice-board whiteboard drafting-table sandwich-board desk "
            "flip-chart wall-shelf shadow-box workbench rack trolley bookcase "
            "blinds vent crates tanks barrel stool"
        ),
    ),
    Theme(
        "ship",
        "#b88a58 #2d4a66 #85603e #8d5b34 #8c949c #2f6f8f #a83a32",
        "boards",
        "planks",
        "rug",
        pieces(
            "scroll picture-frame banner notice-board ship-sign lectern easel signboard "
            "wall-shelf shadow-box dresser bookcase workbench counter "
            "porthole sconce pennants barrel crates globe"
        ),
    ),
    Theme(
        "spaceship",
        "#7d89ad #333a5c #4a5270 #8791a6 #aab4c8 #22b3cf #e07b39",
        "plates",
        "tiles",
        "ring",
        pieces(
            "wall-panel wall-screen light-box whiteboard console kiosk analyser projector-screen "
            "wall-shelf shadow-box rack trolley display-case pedestal "
            "starport vent tanks stool plant"
        ),
    ),
    Theme(
        "museum",
        "#a8505a #e0d6c2 #d5cdbf #6f4630 #b0aba2 #2f5d7c #7a2f58",
        "damask",
        "checker",
        "rug",
        pieces(
            "plaque picture-frame banner scroll lectern easel kiosk signboard "
            "alcove shadow-box pedestal display-case dresser bookcase "
            "sconce window bollards bench plant globe"
        ),
    ),
    Theme(
        "greenhouse",
        "#b5d9b0 #a9674a #c48d68 #a87f4f #93a39c #3f8a5a #d9a030",
        "lattice",
        "tiles",
        None,
        pieces(
            "trellis notice-board clipboard poster planter sandwich-board easel signboard "
            "wall-shelf alcove workbench counter trolley rack "
            "hanging-plant blinds window plant barrel bench crates"
        ),
    ),
)

THEMES: Registry[Theme] = Registry("theme", {})
for _theme in BUILT_IN:
    THEMES.register(_theme.name, _theme)


def register_theme(theme: Theme) -> None:
    """Let `stage` use a theme by name. The built-in suites keep to the built-in themes."""
    THEMES.register(theme.name, theme)


def theme_names() -> list[str]:
    """The built-in themes. Registering one does not add to these, so suites stay as they are."""
    return [theme.name for theme in BUILT_IN]


def _existing(name: str) -> str:
    THEMES.get(name)
    return name


ThemeName = Annotated[str, AfterValidator(_existing)]
"""For dials: the name of a theme that exists."""
