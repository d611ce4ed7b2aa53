"""Puzzle mechanisms: ways to hide a code or an order in one to four clues."""

from levels.puzzles.marks import Mark, Marks
from levels.puzzles.mechanism import (
    Clue,
    Design,
    Mechanism,
    built_in_mechanisms,
    get_mechanism,
    mechanism_names,
    register_mechanism,
)
from levels.puzzles.paint import Card
from levels.puzzles.puzzle import Puzzle, make_puzzle

__all__ = [
    "Card",
    "Clue",
    "Design",
    "Mark",
    "Marks",
    "Mechanism",
    "Puzzle",
    "built_in_mechanisms",
    "get_mechanism",
    "make_puzzle",
    "mechanism_names",
    "register_mechanism",
]
