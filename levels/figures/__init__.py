"""Generated figure puzzles, in the dimensions and task types of ReasonBench."""

from levels.figures.catalogue import DIMENSIONS, TASK_TYPES
from levels.figures.puzzle import FigurePuzzle, make_figure, right_options

__all__ = ["DIMENSIONS", "TASK_TYPES", "FigurePuzzle", "make_figure", "right_options"]
