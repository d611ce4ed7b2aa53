"""Record rooms once; then make any stop rule of them, replay it, and audit it."""

from escape_eval.calibration.audits import AuditReport, audit_recording, compare_scores
from escape_eval.calibration.files import load_calibration
from escape_eval.calibration.plots import plot_cost, plot_errors, plot_tradeoff
from escape_eval.calibration.recording import calibrate
from escape_eval.calibration.rules import CalibratedRule, RuleSpec, make_rule, register_rule, replay
from escape_eval.calibration.schema import Calibration

__all__ = [
    "AuditReport",
    "CalibratedRule",
    "Calibration",
    "RuleSpec",
    "audit_recording",
    "calibrate",
    "compare_scores",
    "load_calibration",
    "make_rule",
    "plot_cost",
    "plot_errors",
    "plot_tradeoff",
    "register_rule",
    "replay",
]
