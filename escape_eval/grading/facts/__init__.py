"""The fact judge. It checks claims against what a level's facts say, with no model."""

from escape_eval.grading.facts.judge import FactJudge

__all__ = ["FactJudge"]
