"""Generated figure puzzles, in the dimensions and task types of ReasonBench."""

from levels.figures.puzzle import FigurePuzzle, make_figure, right_options

__all__ = ["FigurePuzzle", "make_figure", "right_options"]
