"""What a theme provides, and the registry of themes."""

from dataclasses import dataclass

from levels.errors import LevelError
from levels.registry import Registry
from levels.scenes.spec import Kind, Lighting

# How many forms of each kind there are. Few enough that every mesh stays in memory.
FORMS = 6
# Below `CORNICE`, nothing of the shell stands further from a wall than this.
RELIEF, CORNICE = 0.03, 2.45
# The middle of the lock's back, on the door. The door is flat and clear for 0.22 m around it.
LOCK_AT = (0.0, 1.3, 0.06)


@dataclass(frozen=True)
class Theme:
    """Every kind takes only its randomness, is centred on x = 0 and faces +z, unless noted."""

    name: str
    height: float
    """Of the ceiling: 2.8 or more."""
    palettes: tuple[tuple[str, ...], ...]
    """Each has a colour for all of `ROLES` but "tint"."""
    tints: tuple[str, ...]
    lighting: Lighting
    shell: Kind
    """Floor, walls and ceiling around the origin. It also takes width, depth and height."""
    door: Kind
    """At most 1.25 wide. It starts at z = 0, the wall, and covers the wall's relief."""
    window: Kind
    """At most 1.5 wide, at its true height, from z = 0. The sun comes through what glows."""
    lamp: Kind
    """It hangs from y = 0, at most 0.75 down. Its one `glow` is the room's main light."""
    rugs: tuple[Kind, ...]
    """At most 2.6 by 2.6, and 0.01 thick."""
    centrepieces: tuple[Kind, ...]
    """They stand on the rug: at most 1.4 by 1.4, and 0.6 high."""
    furniture: tuple[Kind, ...]
    """It stands against a wall: at most 1.7 wide, 0.58 deep and 2.2 high."""
    shelves: tuple[Kind, ...]
    """Furniture that hangs on a wall, with one surface: at most 1.3 wide and 0.3 deep."""
    fillers: tuple[Kind, ...]
    """They stand in corners and gaps: at most 0.5 by 0.5."""
    hangings: tuple[Kind, ...]
    """Pictures, sconces and the like: at most 1.1 wide, 0.8 high and 0.25 deep."""
    things: tuple[Kind, ...]
    """They stand on surfaces: at most 0.45 wide, 0.42 high and 0.3 deep."""


_BUILT_IN = ("study", "ship", "laboratory", "crypt", "cabin")
_THEMES: Registry[Theme] = Registry(
    "scene theme", {name: f"levels.scenes.art.themes.{name}:THEME" for name in _BUILT_IN}
)


def register_theme(theme: Theme) -> None:
    """Make it available by name. The default mix stays as it is."""
    _THEMES.register(theme.name, theme)


def get_theme(name: str) -> Theme:
    theme = _THEMES.get(name)
    if not isinstance(theme, Theme):
        raise LevelError(f"{name!r} is not a scene Theme")
    return theme


def built_in_themes() -> tuple[str, ...]:
    return _BUILT_IN
