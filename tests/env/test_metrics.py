import csv
from collections import Counter
from pathlib import Path

import pytest

from escape_env.diagnosis import diagnose
from escape_env.engine import Attempt
from escape_env.metrics import VariantResult, overall_score, variant_consistency
from levels.question import Question, Solution
from levels.schema import Lock
from levels.suite import load_suite
from tests.fakes import code_lock


def test_our_test_splits_give_the_all_columns_of_table_1():
    """Figures from Table 1 of arXiv 2502.19973, whose Qwen-Max row does not add up."""
    with Path(__file__).with_name("table1.csv").open() as file:
        rows = list(csv.DictReader(file))
    misses = {}
    for suite in ("cvqa", "cpvqa"):
        mix = Counter(level.task for level in load_suite(suite))
        for row in rows:
            gap = overall_score({task: float(row[task]) for task in mix}, mix) - float(row[suite])
            if abs(gap) > 0.02:
                misses[row["model"], row["captioner"], suite] = round(gap, 2)
    assert len(rows) == 18
    assert misses == {("Qwen-Max", "Qwen-VL", "cvqa"): -0.13}


def test_variants_are_compared_with_their_original():
    results = [
        VariantResult(family, variant, score, int(score == 1))
        for family, scores in {
            "a": (1, 1, 1),
            "b": (1, 1, 0),
            "c": (0, 0, 1 / 3),
            "d": (1,),
        }.items()
        for variant, score in zip(("original", "keep", "change"), scores, strict=False)
    ]
    found = variant_consistency(results)
    assert (found.families, found.all_correct) == (3, pytest.approx(1 / 3))
    assert (found.pairs, found.differing) == ({"keep": 3, "change": 3}, {"keep": 0, "change": 2})
    assert variant_consistency(results[-1:]) is None


def attempt(parsed, scenes, right="2536"):
    strict = int(parsed == right)
    seen = tuple(f"scene{n}" for n in scenes)
    return Attempt(lock="door", reply="", parsed=parsed, score=strict, strict=strict, seen=seen)


@pytest.mark.parametrize(
    ("parsed", "scenes", "expected"),
    [
        ("2536", "123", set()),
        ("2536", "1234", {"wasted_looks"}),
        ("2536", "12", {"lucky_guess"}),
        ("6325", "123", {"one_source"}),
        ("6325", "12", {"one_source", "premature_commit"}),
        ("1234", "14", {"no_evidence", "premature_commit"}),
        ("1234", "132", set()),
        (None, "1", {"premature_commit"}),
    ],
)
def test_diagnoses(parsed, scenes, expected):
    lock = code_lock(evidence=(("scene2", "scene3"),))
    assert set(diagnose(lock, attempt(parsed, scenes))) == expected


def test_looks_after_the_decision_are_not_wasted():
    assert diagnose(code_lock(), attempt("2536", "1234"), looks=0) == ()


def test_an_echo_is_found_with_no_recorded_ground_truth():
    question = Question(task="sequence", text="Order A to D.", alphabet="ABCD", length=4)
    lock = Lock(question=question, solution=Solution(answer="BCDA"))
    assert diagnose(lock, attempt("ABCD", "1")) == ("echoed_question",)
