"""Run folders written by hand, so that each figure in them is known."""

import json

from agents.trace import Trace
from escape_env.engine import Attempt
from escape_eval.compare import compare, render
from escape_eval.log import Episode, Step
from escape_eval.runs import RunConfig, RunRecord, read_runs
from escape_eval.store.files import save
from escape_eval.store.journal import encode
from tests.fakes import code_lock


def episode(index, score, reason=None, lock=None, **fields):
    """A score of None is an error."""
    lock, strict = lock or code_lock(), int(score == 1)
    seen = ("scene1", "scene3")
    tried = Attempt(lock="door", reply="1", parsed="1", score=score or 0, strict=strict, seen=seen)
    step = Step(
        view="scene3", seen=seen, action="", message="", attempt=tried, trace=Trace(reason=reason)
    )
    outcome = "correct" if strict else "wrong"
    ending = {"score": score, "strict": strict, "outcome": outcome, "steps": (step,), "looks": 1}
    defaults = {
        "level": f"level{index}",
        "family": f"room{index}",
        "fingerprint": f"print{index}",
        "task": lock.question.task,
        "tags": {},
    }
    ending = {"error": "outage"} if score is None else ending
    return Episode(version=1, index=index, seed=0, locks=(lock,), **defaults | ending | fields)


def write_run(folder, episodes, agent=None, suite="cpvqa", record=None, **config):
    """`episodes` may be bare scores."""
    episodes = [e if isinstance(e, Episode) else episode(n, e) for n, e in enumerate(episodes)]
    folder.mkdir(parents=True)
    config = RunConfig(agent=agent or folder.name, source={"suite": suite}, **config)
    fields = {"planned": len(episodes), "agent": {}, "levels": {"suite": suite}} | (record or {})
    save(folder / "run.json", RunRecord(version=1, config=config, **fields))
    (folder / "episodes.jsonl").write_bytes(b"".join(map(encode, episodes)))
    return folder


def figures(*folders, **options):
    """The JSON output, with its tables at the top."""
    content = json.loads(render(compare(read_runs(*folders), **options), "json"))
    return content["tables"] | {"warnings": content["warnings"]}
