"""A solved question, and how it is put to a model."""

import logging
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from agents.backends.base import ImagePart, Part
from agents.prompts import Prompts
from levels.picture import render
from levels.schema import Level, Lock

logger = logging.getLogger("agents")

MAX_SHOTS, MAX_SHOTS_SEED = 32, 9_999


def asking_lock(level: Level) -> Lock | None:
    """The lock that stands for the level as an example: the last one with a question."""
    return next((lock for lock in reversed(level.locks) if lock.question), None)


class WorkedExample:
    """The question of a level, its answer, and only the views that settle it, if they are known."""

    def __init__(self, level: Level) -> None:
        lock = asking_lock(level)
        assert lock and lock.question and lock.solution
        self.id, self._question, self._solution = level.id, lock.question.text, lock.solution
        needed = lock.solution.evidence[0] if lock.solution.evidence else None
        events = {each.name for each in level.locks if each is not lock}
        events |= {item.name for item in level.items}
        self._views = [
            (view.name, view.label, view.picture_after(events))
            for view in level.views
            if needed is None or view.name in needed
        ]
        self._drawn: dict[tuple[int, int], list[tuple[str, ImagePart]]] = {}

    def images(self, number: int, size: int) -> list[tuple[str, ImagePart]]:
        """Each view's title and pixels, drawn once for the whole run."""
        if (number, size) not in self._drawn:
            self._drawn[number, size] = [
                (
                    f"{name} ({label})" if label else name,
                    ImagePart(np.array(render(picture, size)), f"example {number} {name}"),
                )
                for name, label, picture in self._views
            ]
        return self._drawn[number, size]

    def solved(self, prompts: Prompts, reasoning: bool) -> str:
        """The question and a model reply, with the key steps if the agent is asked to reason."""
        answer = self._solution.model_reply()
        if reasoning or "<ans>" in self._question:
            steps = self._solution.paths[0] if reasoning and self._solution.paths else ()
            answer = " ".join([*(step.text for step in steps), f"<ans>{answer}</ans>"])
        return prompts.fill("example", question=self._question, answer=answer)


def example_parts(
    examples: Sequence[WorkedExample],
    prompts: Prompts,
    size: int,
    show: Callable[[str, ImagePart], Sequence[Part]],
    reasoning: bool,
) -> list[Part]:
    """The start of a context. `show` gives the parts that stand for one titled view."""
    parts: list[Part] = []
    for number, example in enumerate(examples, 1):
        parts.append(prompts.fill("example_start", number=str(number)))
        for title, image in example.images(number, size):
            parts += show(title, image)
        parts.append(example.solved(prompts, reasoning))
    return [*parts, prompts.fill("examples_end")] if parts else []


@cache
def warn_of_lost_examples(model: str) -> None:
    """Once for each model: otherwise a five-shot run could quietly be a zero-shot one."""
    logger.warning("not all examples fit the context of %s; episodes' notes say which", model)
