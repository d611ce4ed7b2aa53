"""Stop rules and baselines in the form that an audit replays."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from conformal._checks import Bools, Floats, PerRoom, rate, unit_numbers
from conformal._episodes import Episodes, Outcomes, first_true
from conformal._merge import (
    MERGES,
    Merge,
    check_merge,
    merged_from_ranks,
    variant_episodes,
    variant_worst,
)
from conformal._selective import certified_threshold
from conformal._sets import Choices
from conformal._stop import threshold_of

Promise = Literal["marginal", "high-probability", "selective"]
AtAlpha = Callable[[float], Outcomes]
Tiebreaks = ArrayLike | np.random.Generator


@dataclass(frozen=True)
class Contender:
    """A rule under audit.

    `calibrate` takes a mask of the calibration rooms. It returns a function that, given alpha,
    plays every room; the audit counts only the rooms outside the mask.
    """

    name: str
    rooms: int
    calibrate: Callable[[Bools], AtAlpha]
    promise: Promise | None = "marginal"
    delta: float | None = None
    give_up: float | None = None
    """The share of the `solvable` rooms that it may give up."""
    solvable: Bools | None = None

    @classmethod
    def episode(cls, episodes: Episodes, delta: float | None = None) -> "Contender":
        """`StopRule`, with or without its Beta correction."""
        play, order = _remembering(episodes.stop_above), np.argsort(episodes.worst)

        def calibrate(mask: Bools) -> AtAlpha:
            worst = episodes.worst[order[mask[order]]]
            return lambda alpha: play(threshold_of(worst, alpha, delta))

        if delta is None:
            return cls("episode", len(episodes), calibrate)
        return cls("beta", len(episodes), calibrate, "high-probability", rate(delta, "delta"))

    @classmethod
    def smoothed(cls, episodes: Episodes, tiebreaks: Tiebreaks) -> "Contender":
        """`StopRule` with ties broken by one uniform draw for each room.

        For `audit`, give a generator: the promise is an average over the draws too, so each
        resplit needs its own. Fixed draws replay one play, as in `audit_fresh`.
        """
        draw = drawing(tiebreaks, len(episodes))
        order = np.argsort(-episodes.worst)
        scores = np.ascontiguousarray(episodes.confidence.T)
        gt, ge = (np.searchsorted(-episodes.worst[order], -scores, s) for s in ("left", "right"))
        barred = np.isneginf(scores)

        def calibrate(mask: Bools) -> AtAlpha:
            counts = np.concatenate([[0.0], mask.take(order).cumsum()])
            above = counts.take(gt)
            p = (above + draw() * (counts.take(ge) - above + 1)) / (counts[-1] + 1)
            return lambda alpha: episodes.stop_at(first_true((p <= alpha) & ~barred))

        return cls("smoothed", len(episodes), calibrate)

    @classmethod
    def per_group(cls, episodes: Episodes, groups: Iterable[Hashable]) -> "Contender":
        """`fit_per_group`. A group with too few calibration rooms never commits."""
        codes: dict[Hashable, int] = {}
        group = np.array([codes.setdefault(label, len(codes)) for label in groups])
        if len(group) != len(episodes):
            raise ValueError(f"there are {len(episodes)} rooms but {len(group)} group labels")
        order = np.argsort(episodes.worst)
        members = [order[group[order] == code] for code in codes.values()]

        def calibrate(mask: Bools) -> AtAlpha:
            worst = [episodes.worst[rooms[mask[rooms]]] for rooms in members]
            return lambda alpha: episodes.stop_above(
                np.take([threshold_of(scores, alpha) for scores in worst], group)
            )

        return cls("per-group", len(episodes), calibrate)

    @classmethod
    def selective(cls, episodes: Episodes, delta: float = 0.1) -> "Contender":
        """`SelectiveRule`. Where it never commits it abstains."""
        play = _remembering(episodes.stop_above)

        def calibrate(mask: Bools) -> AtAlpha:
            return lambda alpha: play(certified_threshold(episodes, mask, play, alpha, delta))

        return cls("learn-then-test", len(episodes), calibrate, "selective", rate(delta, "delta"))

    @classmethod
    def merged(
        cls, confidence: PerRoom, correct: PerRoom, methods: Sequence[Merge] = MERGES
    ) -> list["Contender"]:
        """`MergedRule` by each method. "plain-min" is held to alpha, as its p-value claims."""
        variants = variant_episodes(confidence, correct)
        scores = np.array([variant.confidence.T for variant in variants])
        rankers: dict[bytes, _Ranker] = {}

        def contender(method: Merge) -> "Contender":
            check_merge(method)
            worst = variant_worst(variants, method)
            if (key := worst.tobytes()) not in rankers:
                rankers[key] = _Ranker(worst, scores)

            def calibrate(mask: Bools) -> AtAlpha:
                p = merged_from_ranks(*rankers[key].ranks(mask), method)
                return lambda alpha: variants[0].stop_at(first_true(p <= alpha))

            return cls(method, len(variants[0]), calibrate)

        return [contender(method) for method in methods]

    @classmethod
    def singleton(cls, probabilities: PerRoom, labels: ArrayLike) -> "Contender":
        """`SingletonRule`."""
        choices = Choices(probabilities, labels)
        play = _remembering(choices.stop_at_singleton)

        def calibrate(mask: Bools) -> AtAlpha:
            scores = np.sort(choices.scores.compress(mask))
            return lambda alpha: play(-threshold_of(scores, alpha))

        return cls("singleton", len(choices.scores), calibrate)


def drawing(tiebreaks: Tiebreaks, rooms: int) -> Callable[[], Floats]:
    """Gives a uniform number for each room: new ones from a generator, or else always the same."""
    if isinstance(tiebreaks, np.random.Generator):
        return lambda: tiebreaks.random(rooms)
    draws = unit_numbers(tiebreaks, "tiebreaks", ndim=1)
    if len(draws) != rooms:
        raise ValueError(f"there are {rooms} rooms but {len(draws)} tiebreaks")
    return lambda: draws


def _remembering(play: Callable[[float], Outcomes]) -> Callable[[float], Outcomes]:
    # Thresholds are order statistics, so resplits keep landing on the same few hundred.
    return lru_cache(maxsize=512)(play)


class _Ranker:
    """Ranks of fixed scores among any subset of the rooms, by look-up instead of search."""

    def __init__(self, worst: Floats, scores: Floats) -> None:
        """`worst` is (variants, rooms) and `scores` is (variants, steps, rooms)."""
        self._descending = np.argsort(-worst, axis=1)
        width = worst.shape[1] + 1

        def places(values: Floats) -> NDArray[Any]:
            return np.array(
                [
                    v * width + np.searchsorted(-worst[v, order], -values[v], side="right")
                    for v, order in enumerate(self._descending)
                ]
            )

        self._scores, self._own = places(scores), places(worst)
        # Several merges ask about the same resplit, one after another.
        self._last = lru_cache(maxsize=1)(self._ranks)

    def ranks(self, mask: Bools) -> tuple[NDArray[Any], NDArray[Any]]:
        """The first two arguments of `merged_from_ranks`."""
        return self._last(mask.tobytes())

    def _ranks(self, packed: bytes) -> tuple[NDArray[Any], NDArray[Any]]:
        mask = np.frombuffer(packed, dtype=np.bool_)
        variants, rooms = self._descending.shape
        counts = np.zeros((variants, rooms + 1), dtype=np.int32)
        np.cumsum(mask.take(self._descending), axis=1, dtype=np.int32, out=counts[:, 1:])
        return (counts + 1).take(self._scores), counts.take(self._own.compress(mask, axis=1))
