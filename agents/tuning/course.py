"""The order of training. Each example is a function of its number, so resuming needs no state."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

from agents.tuning.demonstrations import Demonstration, Demonstrator
from agents.tuning.examples import Example, Teacher
from agents.tuning.glances import GlanceTeacher
from agents.tuning.pool import DistractorPool
from agents.tuning.settings import TuneSettings
from levels.schema import Level

Lesson = Example | Demonstration


class Course:
    def __init__(
        self,
        training: Sequence[Level],
        validation: Sequence[Level],
        settings: TuneSettings,
        takes_tools: bool = False,
    ) -> None:
        self._training, self._validation, self._settings = training, validation, settings
        self.teachers = [
            Demonstrator(settings, takes_tools)
            if style == "search"
            else GlanceTeacher(settings)
            if style == "glance"
            else Teacher(settings, style)
            for style in dict.fromkeys(settings.styles)
        ]
        for level in (*training, *validation):
            for teacher in self.teachers:
                teacher.check(level)
        self._pool = None
        if settings.distractor_pool is not None:
            self._pool = DistractorPool(training, settings.distractor_pool)
        self.steps = settings.steps(len(training))
        self._order: tuple[int, list[int]] = (-1, [])

    @property
    def prompts(self) -> dict[str, Any]:
        """Those of the first teacher of each kind."""
        kinds = {type(teacher): teacher.agent for teacher in reversed(self.teachers)}
        return {k: v for agent in kinds.values() for k, v in agent.identity()["prompts"].items()}

    def batch(self, step: int) -> list[Lesson]:
        """The examples of a step, counted from 0. An epoch may end inside a batch."""
        size, total = self._settings.batch_size, self._settings.epochs * len(self._training)
        numbers = range(step * size, min((step + 1) * size, total))
        return [example for number in numbers for example in self._examples(number)]

    def validation(self) -> Iterator[Lesson]:
        return self._as_played(self._validation)

    def preview(self) -> Iterator[Lesson]:
        """To find a level that cannot be drawn, or is too long, before any is learnt."""
        return self._as_played(self._training)

    def _as_played(self, levels: Sequence[Level]) -> Iterator[Lesson]:
        for level in levels:
            for teacher in self.teachers:
                yield from teacher.examples(level)

    def _examples(self, number: int) -> Sequence[Lesson]:
        seed, count = self._settings.seed, len(self._training)
        epoch, place = divmod(number, count)
        if self._order[0] != epoch:
            self._order = epoch, random.Random(f"{seed}/order/{epoch}").sample(range(count), count)
        index = self._order[1][place]
        level, rng = self._training[index], random.Random(f"{seed}/example/{number}")
        if self._pool is not None:
            level = self._pool.refurnish(level, rng)
        teacher = self.teachers[(index + epoch) % len(self.teachers)]
        return teacher.examples(level, rng.getrandbits(16) if self._settings.all_prompts else 0)
