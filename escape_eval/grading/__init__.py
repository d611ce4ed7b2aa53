"""Grades for the reasoning in a run's replies: the MME-CoT metrics."""

from escape_eval.grading.cases import Case
from escape_eval.grading.facts.judge import FactJudge
from escape_eval.grading.grade import grade_run
from escape_eval.grading.judge import Judge
from escape_eval.grading.model_judge import ModelJudge
from escape_eval.grading.schema import Grades, Judgment, Reflection, StepVerdict
from escape_eval.grading.store import read_grades, write_grades

__all__ = [
    "Case",
    "FactJudge",
    "Grades",
    "Judge",
    "Judgment",
    "ModelJudge",
    "Reflection",
    "StepVerdict",
    "grade_run",
    "read_grades",
    "write_grades",
]
