"""Grades for the reasoning in a run's replies: the MME-CoT metrics."""

from escape_eval.grading.cases import Case, Judge
from escape_eval.grading.schema import Grades, Judgment, Reflection, StepVerdict
from escape_eval.grading.store import read_grades

__all__ = ["Case", "Grades", "Judge", "Judgment", "Reflection", "StepVerdict", "read_grades"]
