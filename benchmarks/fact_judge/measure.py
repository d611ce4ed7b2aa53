"""How well a judge's verdicts agree with labelled replies.

    python -m benchmarks.fact_judge.measure heldout [--misses] [--suites cpvqa cvqa]
    python -m benchmarks.fact_judge.measure smolvlm [--misses]
    python -m benchmarks.fact_judge.measure strong [--misses]

`planted` is a set like `heldout` that the judge was developed on. Develop it on `heldout` too, and
that figure needs a new set. TASK.md defines the labels. All of them are model-labelled.
"""

import argparse
import json
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

from escape_eval.grading import Case, FactJudge
from escape_eval.intervals import mean_interval
from levels.question import Fact, Question, Solution

HERE = Path(__file__).parent
# Each set of replies, and the rooms that it answers.
CASES = {"heldout": "planted", "planted": "planted", "smolvlm": "smolvlm", "strong": "strong"}


def labelled_cases(name, suites=None):
    lines = (HERE / f"{CASES[name]}-cases.jsonl").read_text("utf-8").splitlines()
    rooms = {room["id"]: room for room in map(json.loads, lines)}
    for labels in json.loads((HERE / f"{name}-replies.json").read_text("utf-8")):
        room = rooms[labels["id"]]
        if suites and room["level"].partition("/")[0] not in suites:
            continue
        facts = {view: tuple(Fact(**f) for f in shown) for view, shown in room["facts"].items()}
        reply = "\n".join(step["text"].strip() for step in labels["steps"])
        yield Case(Question(**room["question"]), Solution(**room["solution"]), facts, reply), labels


def pairs(case, labels):
    """Each thing compared: its measure, its text, the label and the verdict."""
    judgment = FactJudge().judge(case)
    (path,), (found,) = case.solution.paths, judgment.key_steps
    for step, label, verdict in zip(path, labels["key_steps"], found, strict=True):
        yield "key step found", step.text, label, verdict
    # The judge cuts the reply itself, and may cut a labelled step in two.
    ends = list(accumulate(len(step["text"].strip()) + 1 for step in labels["steps"]))
    owners = [next(n for n, end in enumerate(ends) if start < end) for start, _ in case.spans]
    reflected = {owners[each.step]: each for each in judgment.reflections}
    for number, step in enumerate(labels["steps"]):
        parts = [v for v, owner in zip(judgment.steps, owners, strict=True) if owner == number]
        correct = min((v.correct for v in parts if v.correct is not None), default=None)
        relevant = max((v.relevant for v in parts if v.relevant is not None), default=None)
        yield "step correct", step["text"], step["correct"], correct
        yield "step relevant", step["text"], step["relevant"], relevant
        if step["correct"] is False and correct is False:
            error = next(v.error for v in parts if v.error)
            yield "error type", step["text"], step["error"], error
        label, ours = step.get("reflection"), reflected.get(number)
        outcome = ours and ("valid" if ours.valid else ours.error)
        yield "reflection outcome", step["text"], label, outcome
        if label or ours:
            yield "reflection valid", step["text"], label and label == "valid", ours and ours.valid


def measure(name, suites=None):
    rows = defaultdict(list)
    for case, labels in labelled_cases(name, suites):
        for what, text, label, verdict in pairs(case, labels):
            rows[what].append((labels["id"], text, label, verdict))
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=CASES)
    parser.add_argument("--misses", action="store_true", help="list every disagreement")
    parser.add_argument("--suites", nargs="+", help="only the cases from these suites")
    arguments = parser.parse_args()
    for what, rows in measure(arguments.name, arguments.suites).items():
        labelled = [row for row in rows if row[2] is not None]
        both = [row for row in labelled if row[3] is not None]
        same = [label == verdict for *_, label, verdict in both]
        print(f"{what}: {len(labelled)} labelled, {len(both)} of them judged, {sum(same)} agree")
        if share := mean_interval(same, [row[0] for row in both]):
            print(f"  {share.value:.1%} (95% over replies: {share.low:.1%} to {share.high:.1%})")
        table = Counter(row[2:] for row in rows if row[2:] != (None, None))
        print("  label/verdict:", ", ".join(f"{a}/{b} {n}" for (a, b), n in table.most_common()))
        for name, text, label, verdict in rows if arguments.misses else ():
            if label != verdict:
                print(f"    {name} {label}/{verdict}: {text!a}")


if __name__ == "__main__":
    main()
