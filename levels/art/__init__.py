"""Rooms as pictures: furniture, themes, and the tools that contents paint themselves with."""

from levels.art.cache import cached
from levels.art.content import SURFACE, Content, Exhibit, Later, blank, clue_size
from levels.art.fillers import distractors
from levels.art.furniture import Furniture, pieces
from levels.art.sprites import rasterise, sprite
from levels.art.staging import stage
from levels.art.text import INK, draw_text, text_width
from levels.art.themes import Theme, register_theme, theme_names

__all__ = [
    "INK",
    "SURFACE",
    "Content",
    "Exhibit",
    "Furniture",
    "Later",
    "Theme",
    "blank",
    "cached",
    "clue_size",
    "distractors",
    "draw_text",
    "pieces",
    "rasterise",
    "register_theme",
    "sprite",
    "stage",
    "text_width",
    "theme_names",
]
