"""Rooms explored to the end, as padded arrays on which any stop rule is replayed at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from conformal._checks import Bools, Floats, Ints, PerRoom, flags, numbers


@dataclass(frozen=True, eq=False)
class Outcomes:
    """How each room ended under one rule. A room that was not committed had its answer forced."""

    looks: Ints
    committed: Bools
    correct: Bools
    cost: Floats | None = None
    gave_up: Bools | None = None
    """These ended early with no answer."""


@dataclass(frozen=True, eq=False)
class Episodes:
    """A confidence and a correctness flag for each room and step. Step t follows t looks."""

    confidence: Floats  # (rooms, most steps); -inf past a room's last step
    correct: Bools
    steps: Ints

    @classmethod
    def of(cls, confidence: PerRoom, correct: PerRoom) -> "Episodes":
        """From one sequence per room, one entry per step. Rooms may differ in length."""
        scores = [numbers(row, f"confidence[{i}]", ndim=1) for i, row in enumerate(confidence)]
        marks = [flags(row, f"correct[{i}]", ndim=1) for i, row in enumerate(correct)]
        if len(scores) != len(marks):
            raise ValueError(f"confidence has {len(scores)} rooms but correct has {len(marks)}")
        for i, (score, mark) in enumerate(zip(scores, marks, strict=True)):
            if len(score) != len(mark) or not len(score):
                raise ValueError(
                    f"room {i} has {len(score)} confidences and {len(mark)} correctness flags; "
                    "it needs one of each for every step, and at least one step"
                )
        if not scores:
            raise ValueError("there are no rooms")
        steps = np.array([len(score) for score in scores], dtype=np.int64)
        inside = np.arange(steps.max()) < steps[:, None]
        padded, right = np.full(inside.shape, -np.inf), np.zeros(inside.shape, dtype=np.bool_)
        padded[inside], right[inside] = np.concatenate(scores), np.concatenate(marks)
        return cls(padded, right, steps)

    def __len__(self) -> int:
        return len(self.steps)

    @cached_property
    def peak(self) -> Floats:
        """The highest confidence so far, at each step."""
        return np.maximum.accumulate(self.confidence, axis=1)

    @cached_property
    def records(self) -> Bools:
        """Steps whose confidence beats all earlier ones: only there can a rule first fire."""
        before = np.pad(self.peak[:, :-1], ((0, 0), (1, 0)), constant_values=-np.inf)
        return self.confidence > before

    @cached_property
    def worst(self) -> Floats:
        """W for each room: the highest confidence of a wrong record step, or -inf."""
        return np.where(self.records & ~self.correct, self.confidence, -np.inf).max(axis=1)

    def stop_at(self, step: ArrayLike) -> Outcomes:
        """Commit at this step (one, or one per room). Past the last, the last answer is forced."""
        wanted = np.asarray(step, dtype=np.int64)
        looks = np.minimum(wanted, self.steps - 1)
        return Outcomes(looks, wanted < self.steps, self.correct.take(self._row_starts + looks))

    def stop_above(self, threshold: ArrayLike) -> Outcomes:
        """Commit at the first step with confidence > threshold (one, or one per room)."""
        return self.stop_at(first_true(self._by_step > np.asarray(threshold, dtype=np.float64)))

    @cached_property
    def _row_starts(self) -> Ints:
        return np.arange(len(self), dtype=np.int64) * self.correct.shape[1]

    @cached_property
    def _by_step(self) -> Floats:
        return np.ascontiguousarray(self.confidence.T)


def first_true(fires: Bools) -> Ints:
    """For (steps, rooms) flags, each room's first true step, or the number of steps if none."""
    # Rooms are many and steps few: whole rows of small integers are far quicker than argmax.
    step = np.zeros(fires.shape[1], dtype=np.min_scalar_type(len(fires)))
    waiting = np.ones(fires.shape[1], dtype=np.bool_)
    for row in fires:
        waiting &= ~row
        step += waiting.view(np.uint8)
    return step.astype(np.int64)
