"""Model-written replies, after kinds of fault reported against public evaluation harnesses."""

import json
from pathlib import Path

import pytest

from escape_env.scoring import score_reply
from levels.question import DIGITS, LETTERS, Question, Solution
from tests.files.writing import read_level


def cases(name):
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [pytest.param(case, id=case["kind"]) for case in map(json.loads, lines)]


@pytest.mark.parametrize("shape_known", [False, True])
@pytest.mark.parametrize("case", cases("replies.jsonl"))
def test_reference_reply(case, shape_known):
    level = case["level"]
    answer, shape = level.get("answer", ""), {}
    if shape_known and level["task"] in ("password", "sequence"):
        shape = {"length": len(answer), "alphabet": DIGITS if answer.isdigit() else LETTERS}
    question = Question(task=level["task"], text="?", options=level.get("options", ()), **shape)
    mark = score_reply(case["reply"], question, Solution(answer=answer, keys=level.get("keys", ())))
    assert (mark.score, mark.strict) == (case["score"], case["score"])


@pytest.mark.parametrize("case", cases("replies-2.jsonl"))
def test_reference_reply_to_a_level_file(case, tmp_path):
    lock = read_level(tmp_path, case["level"], scenes=["scene1.png"]).exit
    mark = score_reply(case["reply"], lock.question, lock.solution)
    assert (mark.score, mark.strict) == (case["score"], case["score"])
