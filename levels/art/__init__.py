"""Rooms as pictures: furniture, themes, and the tools that contents paint themselves with."""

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
