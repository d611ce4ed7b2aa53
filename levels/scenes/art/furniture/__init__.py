"""Furniture, by theme. A kind that is repeated is commoner."""

from levels.scenes.art.furniture import parlour
from levels.scenes.spec import Kind

Kinds = dict[str, tuple[Kind, ...]]
_THEMES = ("study", "ship", "laboratory", "crypt", "cabin")

FURNITURE: Kinds = dict.fromkeys(_THEMES, (parlour.bookcase, parlour.sideboard))
SHELVES: Kinds = dict.fromkeys(_THEMES, (parlour.wall_shelf,))
FILLERS: Kinds = dict.fromkeys(_THEMES, (parlour.stool,))
CENTREPIECES: Kinds = dict.fromkeys(_THEMES, (parlour.low_table,))
