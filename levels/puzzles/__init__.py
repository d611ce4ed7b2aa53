"""Puzzle mechanisms: ways to hide a code or an order in one to four clues."""

from levels.puzzles.marks import CENTRE, Mark, Marks, line, shape, text, title
from levels.puzzles.mechanism import Clue, Design, Mechanism, get_mechanism, register_mechanism
from levels.puzzles.puzzle import Puzzle, make_puzzle
from levels.puzzles.reading import codes, numbers

__all__ = [
    "CENTRE",
    "Clue",
    "Design",
    "Mark",
    "Marks",
    "Mechanism",
    "Puzzle",
    "codes",
    "get_mechanism",
    "line",
    "make_puzzle",
    "numbers",
    "register_mechanism",
    "shape",
    "text",
    "title",
]
