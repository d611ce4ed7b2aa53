"""Conformal p-values, stop rules, prediction sets and audits: arrays in, arrays out.

A "room" is any episode with a confidence and a right-or-wrong candidate at each step:

    rule = StopRule.fit(confidence, correct, alpha=0.1)  # an array of each for every room
    rule.p_value(3.5), rule.should_commit(3.5)
    (row,) = audit([Contender.episode(Episodes.of(confidence, correct))], alphas=[0.1])

Higher scores are surer. Minus infinity never commits, and NaN raises `ValueError`. To audit a rule
of your own, make a `Contender`. `SingletonRule` is the baseline of KnowNo and Explore-EQA. The
tests compare p-values with crepes, and sets and Learn-then-Test with MAPIE.
"""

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
