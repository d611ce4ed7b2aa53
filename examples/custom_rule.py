"""A stop rule of your own. From this folder:

escape run --agent conformal --rule custom_rule:AtLeastEvens ...
escape audit runs/calibration --rule custom_rule:AtLeastEvens --rule episode
"""

from conformal import StopRule
from escape_eval.calibration import CalibratedRule


class AtLeastEvens(CalibratedRule):
    """The episode rule, but it never commits an answer whose log-odds are below zero."""

    promise = "marginal"  # P(wrong commit) <= alpha: a higher threshold keeps the bound.
    whole_rooms = True

    def fit(self, rooms):
        calibrated = StopRule([room.worst for room in rooms], self.alpha)
        self.threshold = max(calibrated.threshold, 0.0)

    def commits(self, steps):
        return steps.confidence > self.threshold
