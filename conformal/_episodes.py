"""Rooms explored to the end, as padded arrays on which any stop rule is replayed at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from conformal._checks import Bools, Floats, Ints, PerRoom, flags, numbers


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

    def first_above(self, threshold: ArrayLike) -> Ints:
        """Each room's first step with confidence > threshold (one, or one per room), or -1."""
        limit = np.asarray(threshold, dtype=np.float64)
        step = np.zeros(len(self), dtype=np.int64)
        for column in self._peak_by_step:
            step += column <= limit
        return np.where(step < self.steps, step, -1)

    @cached_property
    def _peak_by_step(self) -> Floats:
        # Rooms are many and steps few: adding whole columns beats a reduction along each row.
        return np.ascontiguousarray(self.peak.T)
