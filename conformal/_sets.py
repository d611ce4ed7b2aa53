"""Prediction sets for closed choices, and the rule that stops when one option is left."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from conformal._checks import Bools, Floats, Ints, PerRoom, numbers, rate, unit_numbers
from conformal._episodes import Outcomes, first_true
from conformal._p_values import Calibrator
from conformal._stop import NeverCommitsWarning, rooms_needed, threshold_of

SetScore = Literal["lac", "aps"]
# Less than this adds nothing to a sum near 1.
_NEGLIGIBLE = 1e-15


def _labels(labels: ArrayLike, options: ArrayLike, rows: int) -> Ints:
    values = numbers(labels, "labels", ndim=1)
    if (
        len(values) != rows
        or ((values < 0) | (values >= np.asarray(options))).any()
        or (values % 1).any()
    ):
        raise ValueError(f"labels must be {rows} whole numbers, each the index of the right option")
    return values.astype(np.int64)


def _nonconformity(
    probabilities: ArrayLike, method: SetScore, rng: np.random.Generator | None
) -> Floats:
    p = unit_numbers(probabilities, "probabilities", ndim=2)
    if method == "lac":
        return 1 - p
    if method != "aps":
        raise ValueError(f"unknown set score {method!r}; choose lac or aps")
    order = np.argsort(-p, axis=1, kind="stable")
    mass = np.empty_like(p)
    np.put_along_axis(mass, order, np.take_along_axis(p, order, axis=1).cumsum(axis=1), axis=1)
    if rng is not None:
        mass -= rng.random((len(p), 1)) * p
    # An option that adds no mass would tie with the last one that does, and join it in the set.
    return np.where(p < _NEGLIGIBLE, np.inf, mass)


@dataclass(frozen=True, eq=False)
class SetPredictor:
    """Sets that hold the right option with probability at least 1 - alpha."""

    calibrator: Calibrator
    method: SetScore
    rng: np.random.Generator | None

    @classmethod
    def fit(
        cls,
        probabilities: ArrayLike,
        labels: ArrayLike,
        method: SetScore = "lac",
        rng: np.random.Generator | None = None,
    ) -> "SetPredictor":
        """`probabilities` is (examples, options). `rng` randomises APS, for smaller sets."""
        scores = _nonconformity(probabilities, method, rng)
        right = _labels(labels, scores.shape[1], len(scores))
        return cls(Calibrator(scores[np.arange(len(right)), right]), method, rng)

    def p_values(self, probabilities: ArrayLike) -> Floats:
        found = self.calibrator.p_values(_nonconformity(probabilities, self.method, self.rng))
        if self.method == "aps":
            # The likeliest option's mass is its probability, so APS would drop it for being sure.
            p = np.asarray(probabilities, dtype=np.float64)
            top = p.max(axis=1, keepdims=True, initial=0) if self.rng is None else 1
            found[p == top] = 1.0
        return found

    def predict(self, probabilities: ArrayLike, alpha: float = 0.1) -> Bools:
        """(examples, options) flags. A set may be empty, unless it is from APS with no `rng`."""
        _warn_if_too_few(len(self.calibrator), alpha)
        return self.p_values(probabilities) > alpha


def _warn_if_too_few(n: int, alpha: float) -> None:
    if n < (needed := rooms_needed(alpha)):
        warnings.warn(
            f"at alpha = {alpha:g} every set holds every option: "
            f"that level needs {needed} calibration examples, and there are {n}",
            NeverCommitsWarning,
            stacklevel=3,
        )


class Choices:
    """Closed-choice rooms, arranged so that the singleton rule is replayed on all at once."""

    def __init__(self, probabilities: PerRoom, labels: ArrayLike) -> None:
        rooms = [unit_numbers(p, f"probabilities[{i}]", 2) for i, p in enumerate(probabilities)]
        if not rooms or any(len(room) < 1 or room.shape[1] < 2 for room in rooms):
            raise ValueError("there must be a room, and each needs a step and two options or more")
        self.steps = np.array([len(room) for room in rooms], dtype=np.int64)
        options = np.array([room.shape[1] for room in rooms])
        right = _labels(labels, options, len(rooms))
        padded = np.full((self.steps.max(), len(rooms), options.max()), -np.inf)
        for i, room in enumerate(rooms):
            padded[: len(room), i, : room.shape[1]] = room
            padded[len(room) :, i, : room.shape[1]] = room[-1]
        # An option stays in the intersection of the sets while its lowest probability is enough.
        lowest = np.minimum.accumulate(padded, axis=0)
        self.scores: Floats = -lowest[-1, np.arange(len(rooms)), right]
        ranked = np.sort(lowest, axis=2)
        self._best, self._second = ranked[..., -1].copy(), ranked[..., -2].copy()
        self._survivor_right = lowest.argmax(axis=2) == right
        self._top_right = padded.argmax(axis=2) == right

    def stop_at_singleton(self, floor: float) -> Outcomes:
        step = first_true(self._second < floor)
        looks = np.minimum(step, self.steps - 1)
        at = (looks, np.arange(len(looks)))
        committed = step < self.steps
        alone = committed & (self._best[at] >= floor)
        return Outcomes(
            looks, committed, np.where(alone, self._survivor_right[at], self._top_right[at])
        )


@dataclass(frozen=True)
class SingletonRule:
    """Intersect the steps' LAC sets and stop at one option, as KnowNo and Explore-EQA do.

    On an empty set it stops too, with the step's most probable option. The right option has then
    already been lost, so the bound P(wrong commit) <= alpha covers that answer as well.
    """

    floor: float
    """An option leaves the set for good when its probability falls below this."""
    alpha: float

    @classmethod
    def fit(cls, probabilities: PerRoom, labels: ArrayLike, alpha: float = 0.1) -> "SingletonRule":
        """`probabilities` is (steps, options) for each room; `labels` index the right options."""
        scores = np.sort(Choices(probabilities, labels).scores)
        _warn_if_too_few(len(scores), alpha)
        return cls(-threshold_of(scores, rate(alpha, "alpha")), alpha)

    def decide(self, probabilities: ArrayLike) -> int | None:
        """From all the steps so far, (steps, options): the option to commit, or None to go on."""
        seen = unit_numbers(probabilities, "probabilities", ndim=2)
        if not seen.size:
            raise ValueError("probabilities needs at least one step and one option")
        left = np.flatnonzero(seen.min(axis=0) >= self.floor)
        if len(left) > 1:
            return None
        return int(left[0] if len(left) else seen[-1].argmax())
