"""Conformal p-values: how a score ranks among calibration scores."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conformal._checks import Floats, numbers, unit_numbers


class Calibrator:
    """Calibration scores, sorted once so that each later p-value costs O(log n)."""

    def __init__(self, calibration: ArrayLike) -> None:
        self.scores: Floats = np.sort(numbers(calibration, "calibration", ndim=1))
        self.scores.flags.writeable = False

    def __len__(self) -> int:
        return len(self.scores)

    def p_values(self, scores: ArrayLike, tiebreak: ArrayLike | None = None) -> Any:
        """See `conformal.p_values`."""
        queries = numbers(scores, "scores")
        n = len(self)
        at_least = n - np.searchsorted(self.scores, queries, side="left")
        if tiebreak is None:
            return (at_least + 1) / (n + 1)
        above = n - np.searchsorted(self.scores, queries, side="right")
        return (above + unit_numbers(tiebreak, "tiebreak") * (at_least - above + 1)) / (n + 1)


def p_values(calibration: ArrayLike, scores: ArrayLike, tiebreak: ArrayLike | None = None) -> Any:
    """(count of calibration >= score, plus 1) / (n + 1) for each score, in the shape of `scores`.

    `tiebreak`, uniform draws from [0, 1], gives smoothed p-values: the ties and the score itself
    count only by that share, which makes p exactly uniform for an exchangeable score.
    """
    return Calibrator(calibration).p_values(scores, tiebreak)
