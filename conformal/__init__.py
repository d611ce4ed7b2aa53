"""Conformal p-values, stop rules, prediction sets and audits: arrays in, arrays out."""

from conformal._audit import AuditRow, Estimate, audit, audit_baseline, audit_fresh
from conformal._contenders import Contender
from conformal._drift import Drift, drift_test
from conformal._episodes import Episodes, Outcomes
from conformal._merge import MERGES, MergedRule, merge_p_values
from conformal._p_values import Calibrator, p_values
from conformal._selective import SelectiveRule, learn_then_test
from conformal._sets import SetPredictor, SingletonRule
from conformal._stop import NeverCommitsWarning, StopRule, fit_per_group, rooms_needed, worst_scores

__all__ = [
    "MERGES",
    "AuditRow",
    "Calibrator",
    "Contender",
    "Drift",
    "Episodes",
    "Estimate",
    "MergedRule",
    "NeverCommitsWarning",
    "Outcomes",
    "SelectiveRule",
    "SetPredictor",
    "SingletonRule",
    "StopRule",
    "audit",
    "audit_baseline",
    "audit_fresh",
    "drift_test",
    "fit_per_group",
    "learn_then_test",
    "merge_p_values",
    "p_values",
    "rooms_needed",
    "worst_scores",
]
