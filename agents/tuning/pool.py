"""Let rooms share the views that hold no evidence, so that far fewer images are encoded.

It is for password and sequence levels that name their evidence. Validation rooms stay whole.
"""

import random
from collections.abc import Sequence

from levels.errors import LevelError
from levels.schema import Level, View

# In other tasks, options and the objects that an answer names matter without being evidence.
_TASKS = ("password", "sequence")


class DistractorPool:
    """The idle views of the first `rooms` levels."""

    def __init__(self, levels: Sequence[Level], rooms: int) -> None:
        for level in levels:
            solution = level.exit.solution
            if level.task not in _TASKS or not (solution and solution.evidence):
                raise LevelError(
                    "a distractor pool is for password and sequence levels that name their "
                    f"evidence, and {level.id} is not one"
                )
        self._views: dict[bool, list[View]] = {True: [], False: []}
        for level in levels[:rooms]:
            for view in _idle(level):
                self._views[view is level.views[0]].append(view)

    def refurnish(self, level: Level, rng: random.Random) -> Level:
        """The level with its evidence in place, and its other views drawn from the pool."""
        swaps: dict[str, View] = {}
        for is_main, spares in self._views.items():
            names = [view.name for view in _idle(level) if (view is level.views[0]) == is_main]
            drawn = rng.sample(spares, min(len(names), len(spares)))
            swaps |= dict(zip(names, drawn, strict=False))
        views = tuple(
            swaps.get(view.name, view).model_copy(update={"name": view.name})
            for view in level.views
        )
        return level.model_copy(update={"views": views})


def _idle(level: Level) -> list[View]:
    solution = level.exit.solution
    assert solution is not None
    needed = {name for names in solution.evidence for name in names}
    needed |= {step.view for path in solution.paths for step in path if step.view}
    return [view for view in level.views if view.name not in needed]
