"""Rooms as pictures: furniture, themes, and the tools that contents paint themselves with.

`stage` furnishes a room around `Exhibit`s, each a `Content` that paints itself. A room holds 10 and
the door. The main scene never depends on a content, but a label tells the mount, so give clues and
distractors the same one. To add a theme:

    register_theme(Theme(
        "castle",
        colours="#a9a49a #5b5560 #7d7873 #6f4630 #9a9a9a #34558b #8c2b35",
        wallpaper="bricks", flooring="tiles", centrepiece="rug",
        furniture=pieces("banner scroll plaque lectern fireplace sconce barrel armchair"),
    ))

The colours are wall, panel, floor, wood, metal, accent and cloth. A `Furniture` of your own is an
SVG file. Fill its clue area with var(--surface), and use var(--wood) and the other roles, each with
-light, -dark and -deep tones. A close-up shows -20,-30 to 140,130.

Rasterised furniture is kept in `art/` under $ESCAPE_CACHE, up to 64 MiB, whatever `--cache` says.
Lettering is matplotlib's DejaVu, so no system font is needed.
"""

from levels.art.content import Content, Exhibit, Later, blank, clue_size
from levels.art.fillers import distractors
from levels.art.furniture import Furniture, pieces
from levels.art.staging import stage
from levels.art.text import draw_text
from levels.art.themes import Theme, register_theme, theme_names

__all__ = [
    "Content",
    "Exhibit",
    "Furniture",
    "Later",
    "Theme",
    "blank",
    "clue_size",
    "distractors",
    "draw_text",
    "pieces",
    "register_theme",
    "stage",
    "theme_names",
]
