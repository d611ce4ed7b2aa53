"""Giving up: P(give up | the room is solvable) <= rate, whatever the stop rule does."""

import numpy as np
from numpy.typing import ArrayLike

from conformal import _checks
from conformal._checks import Ints
from conformal._episodes import Episodes
from conformal._stop import threshold_of


def waits(episodes: Episodes, likely: float) -> Ints:
    """For each room, how many steps come before the first with a confidence above `likely`."""
    counts: Ints = np.minimum((episodes.peak <= likely).sum(axis=1), episodes.steps)
    return counts


def patience(solvable_waits: ArrayLike, rate: float) -> float:
    """Give up once a wait is longer than this. It is infinite if the rooms are too few."""
    ascending = np.sort(_checks.numbers(solvable_waits, "solvable_waits", ndim=1))
    return threshold_of(ascending, _checks.rate(rate, "rate"))
