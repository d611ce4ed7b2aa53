"""Files of each released format version still open, and still mean the same."""

from pathlib import Path

import pytest

from escape_eval.calibration import AuditReport, RuleSpec, load_calibration, make_rule
from escape_eval.calibration.files import load_combination

VERSION_1 = Path(__file__).parents[1] / "samples" / "calibration-v1"


def test_version_1():
    calibration = load_calibration(VERSION_1)
    # Runs name their calibration by this digest, so they could not resume if it changed.
    assert calibration.digest() == "512b73b60acf0ac9cf9e"
    assert make_rule(calibration, RuleSpec(alpha=0.2)).rule.threshold == pytest.approx(-2.035978)
    assert load_combination(VERSION_1 / "combination.json") == calibration.combination
    audit = AuditReport.model_validate_json((VERSION_1 / "audit.json").read_text())
    assert (audit.rows[0].rule, audit.rows[-1].looks.value) == ("agreement", 2)
