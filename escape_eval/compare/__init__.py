"""Compare runs: intervals, paired tests, and tables in five formats."""

from typing import TYPE_CHECKING

from levels.lazy import on_first_use

__all__ = ["Comparison", "compare", "render"]  # noqa: F405

if TYPE_CHECKING:
    from escape_eval.compare._public import *  # noqa: F403
else:
    __getattr__, __dir__ = on_first_use(__name__, __all__)
