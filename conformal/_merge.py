"""Merging the p-values of several prompt variants that all score one pooled candidate."""

import warnings
from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from conformal._checks import Floats, PerRoom, numbers, rate, unit_numbers
from conformal._episodes import Episodes
from conformal._stop import NeverCommitsWarning

Merge = Literal["bonferroni", "twice-mean", "calibrated-min", "plain-min"]
MERGES: tuple[Merge, ...] = get_args(Merge)


def check_merge(method: str) -> None:
    if method not in MERGES:
        raise ValueError(f"unknown merge {method!r}; choose {', '.join(MERGES)}")


def _combine(values: NDArray[Any], method: Merge) -> Any:
    """Merge along the first axis. Scaling commutes with it, so it takes p-values or ranks."""
    if method == "twice-mean":
        return values.sum(axis=0, dtype=values.dtype) * 2.0 / len(values)
    return values.min(axis=0) * (len(values) if method == "bonferroni" else 1)


def merge_p_values(p_values: ArrayLike, method: Merge = "bonferroni") -> Any:
    """Merge p-values of one hypothesis along the last axis, whatever their dependence.

    "plain-min" is here for comparison: its result is not a valid p-value.
    """
    check_merge(method)
    if method == "calibrated-min":
        raise ValueError("calibrated-min needs calibration rooms: use MergedRule")
    values = unit_numbers(p_values, "p_values")
    if not values.ndim or not values.shape[-1]:
        raise ValueError("p_values needs at least one p-value along its last axis")
    return np.minimum(1.0, _combine(np.moveaxis(values, -1, 0), method))


def variant_episodes(confidence: PerRoom, correct: PerRoom) -> list[Episodes]:
    """One `Episodes` for each variant, from a (steps, variants) array for each room."""
    rooms = [numbers(room, f"confidence[{i}]", ndim=2) for i, room in enumerate(confidence)]
    widths = {room.shape[1] for room in rooms}
    if len(widths) > 1 or 0 in widths:
        raise ValueError("every step needs the same number of variants, and at least one")
    first = Episodes.of([room[:, 0] for room in rooms], correct)
    padded = np.full((*first.confidence.shape, widths.pop()), -np.inf)
    padded[np.arange(padded.shape[1]) < first.steps[:, None]] = np.concatenate(rooms)
    return [Episodes(one, first.correct, first.steps) for one in np.moveaxis(padded, -1, 0)]


def variant_worst(variants: Sequence[Episodes], method: Merge) -> Floats:
    """W for each variant and room."""
    if method != "twice-mean":
        return np.array([variant.worst for variant in variants])
    # A mean can first fire at a step that is a record for only some variants: count every step.
    return np.array([np.where(v.correct, -np.inf, v.confidence).max(axis=1) for v in variants])


def merged_from_ranks(ranks: NDArray[Any], room_ranks: NDArray[Any], method: Merge) -> Any:
    """Merged p-values. `ranks` is (variants, ...) of #{W >= s} + 1.

    `room_ranks` is (variants, rooms) of #{W >= the calibration room's own W}.
    """
    n = room_ranks.shape[1]
    merged = _combine(ranks, method)
    if method == "calibrated-min":
        # Rank the best rank among the rooms' own. Adding the new room could only worsen theirs,
        # so this is never below the exact conformal p-value of the minimum.
        merged = (np.bincount(room_ranks.min(axis=0), minlength=n + 2).cumsum() + 1).take(merged)
    return np.minimum(1.0, merged / (n + 1))


class MergedRule:
    """A stop rule on the variants' merged p-values. All but "plain-min" keep `StopRule`'s bound."""

    def __init__(self, worst: ArrayLike, alpha: float = 0.1, method: Merge = "bonferroni") -> None:
        """`worst` is (variants, rooms). Use `fit`, which knows the W that each method needs."""
        check_merge(method)
        self.alpha, self.method = rate(alpha, "alpha"), method
        scores = numbers(worst, "worst", ndim=2)
        self._sorted = np.sort(scores, axis=1)
        self.n: int = scores.shape[1]
        self._room_ranks = self._at_least(scores)
        if not self.can_commit:
            warnings.warn(
                f"at alpha = {alpha:g} the {method} rule can never commit: its lowest p-value "
                f"with these {self.n} rooms is {self._lowest_p():.3g}",
                NeverCommitsWarning,
                stacklevel=2,
            )

    @classmethod
    def fit(
        cls, confidence: PerRoom, correct: PerRoom, alpha: float = 0.1, method: Merge = "bonferroni"
    ) -> "MergedRule":
        """`confidence` is (steps, variants) for each room, all for the step's pooled candidate."""
        return cls(variant_worst(variant_episodes(confidence, correct), method), alpha, method)

    @property
    def can_commit(self) -> bool:
        return self._lowest_p() <= self.alpha

    def p_value(self, confidence: ArrayLike) -> float:
        """From one confidence for each variant."""
        scores = numbers(confidence, "confidence", ndim=1)
        if len(scores) != len(self._sorted):
            raise ValueError(f"expected {len(self._sorted)} variants, got {len(scores)}")
        return float(merged_from_ranks(self._at_least(scores) + 1, self._room_ranks, self.method))

    def should_commit(self, confidence: ArrayLike) -> bool:
        return self.p_value(confidence) <= self.alpha

    def _lowest_p(self) -> float:
        return self.p_value(np.full(len(self._sorted), np.inf))

    def _at_least(self, scores: Floats) -> NDArray[Any]:
        pairs = zip(self._sorted, scores, strict=True)
        return self.n - np.array([np.searchsorted(known, score) for known, score in pairs])
