"""Conformal p-values, stop rules, prediction sets and audits: arrays in, arrays out."""

from conformal._p_values import Calibrator, p_values
from conformal._stop import (
    NeverCommitsWarning,
    StopRule,
    fit_per_group,
    rooms_needed,
    worst_scores,
)

__all__ = [
    "Calibrator",
    "NeverCommitsWarning",
    "StopRule",
    "fit_per_group",
    "p_values",
    "rooms_needed",
    "worst_scores",
]
