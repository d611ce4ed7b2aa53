"""Model-written replies, after kinds of fault reported against public evaluation harnesses."""

import json
from pathlib import Path

import pytest

from escape_env.scoring import score_reply
from levels.question import DIGITS, LETTERS, Question, Solution

LINES = (Path(__file__).parent / "replies.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("shape_known", [False, True])
@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_reference_reply(case, shape_known):
    level = case["level"]
    answer, shape = level.get("answer", ""), {}
    if shape_known and level["task"] in ("password", "sequence"):
        shape = {"length": len(answer), "alphabet": DIGITS if answer.isdigit() else LETTERS}
    question = Question(task=level["task"], text="?", options=level.get("options", ()), **shape)
    mark = score_reply(case["reply"], question, Solution(answer=answer, keys=level.get("keys", ())))
    assert (mark.score, mark.strict) == (case["score"], case["score"])
