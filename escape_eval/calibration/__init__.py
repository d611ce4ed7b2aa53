"""Record rooms once; then make any stop rule of them, replay it, and audit it."""

from escape_eval.calibration.audits import AuditReport, audit_recording, compare_scores
from escape_eval.calibration.files import load_calibration
from escape_eval.calibration.plots import plot_errors, plot_tradeoff
from escape_eval.calibration.recording import calibrate
from escape_eval.calibration.replays import replay
from escape_eval.calibration.rules import RuleSpec, make_rule
from escape_eval.calibration.schema import Calibration

__all__ = [
    "AuditReport",
    "Calibration",
    "RuleSpec",
    "audit_recording",
    "calibrate",
    "compare_scores",
    "load_calibration",
    "make_rule",
    "plot_errors",
    "plot_tradeoff",
    "replay",
]
