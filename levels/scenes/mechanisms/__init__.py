"""The mechanisms made of things, one module each, and finding any mechanism by name."""

from levels.errors import LevelError
from levels.puzzles import mechanism as cards
from levels.registry import Registry
from levels.scenes.mechanism import Mechanism
from levels.scenes.printed import printed

__all__: list[str] = []

BUILT_IN = (
    "written_code",
    "token_count",
    "gauges",
    "wires",
    "keys",
    "ranking",
    "balances",
    "maze",
    "examples",
    "mirrors",
    "shapes",
    "cube_figures",
    "shadows",
    "nets",
)
_MECHANISMS: Registry[Mechanism | cards.Mechanism] = Registry(
    "mechanism",
    {name: f"{__name__}.{name}:MECHANISM" for name in BUILT_IN},
)


def register_mechanism(mechanism: Mechanism) -> None:
    """Make it available by name. The default mix stays as it is."""
    _MECHANISMS.register(mechanism.name, mechanism)


def get_mechanism(name: str) -> Mechanism:
    """A mechanism of cards appears as printed things."""
    found = cards.get_mechanism(name) if name in cards.mechanism_names() else _MECHANISMS.get(name)
    if not isinstance(found, Mechanism | cards.Mechanism):
        raise LevelError(f"{name!r} is not a Mechanism")
    return found if isinstance(found, Mechanism) else printed(found)
