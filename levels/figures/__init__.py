"""Generated figure puzzles, in the dimensions and task types of ReasonBench.

The types are listed in catalogue.py, and each one's rule stands with its function in tasks/. A
puzzle has 4 options, or 6 or 8 in the Mensa and Raven styles, and takes one attempt. The test split
has 24 of each type, with every letter right equally often.

In RAVEN, wrong options are made by changing the right one, so the most typical tends to win. Here
the options are drawn first, and then a question is built for one of them. "One right option" holds
among the verifier's rules; a player can always invent another. In `traversal` and `raven_pattern`
the right option is also the only one that repeats no panel, and `cube_count` relies on the unstated
convention that no cube floats.
"""

from levels.figures.puzzle import FigurePuzzle, make_figure, right_options

__all__ = ["FigurePuzzle", "make_figure", "right_options"]
