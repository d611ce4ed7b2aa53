"""Rooms as pictures: furniture, themes, and the tools that contents paint themselves with."""

from levels.art.cache import cached
from levels.art.content import SURFACE, Content, Exhibit, Later, blank, clue_size
from levels.art.sprites import rasterise, sprite
from levels.art.text import INK, draw_text, text_width

__all__ = [
    "INK",
    "SURFACE",
    "Content",
    "Exhibit",
    "Later",
    "blank",
    "cached",
    "clue_size",
    "draw_text",
    "rasterise",
    "sprite",
    "text_width",
]
