"""Puzzle mechanisms: ways to hide a code or an order in one to four clues.

A `Mechanism` has `design`, which turns an answer into clues made of marks on a card of 384 x 288,
and `solve`, which lists every answer that fits the marks it is given. Rooms, decoys, variants, key
steps and checks come with it: see examples/custom_puzzle.py. The six clue colours stay apart for
colour-blind players, which a test simulates.
"""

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
