"""`escape demo`: the whole product, small, on a real model."""

import time
from pathlib import Path
from typing import Annotated

from agents.backends import ModelSpec
from escape_eval.cli.frame import fail_if
from escape_eval.cli.terminal import say
from escape_eval.flags.declare import flag, with_flags
from escape_eval.flags.models import BackendFlags
from escape_eval.log import Episode, Step
from escape_eval.report import write_report
from escape_eval.runs import CalibrationSettings, Resources, RunConfig, Summary, execute, read_run
from escape_eval.summaries import number
from escape_eval.text import aligned, one_line
from levels.errors import UserError
from levels.source import Source

MODEL = "hf:HuggingFaceTB/SmolVLM-256M-Instruct"
CALIBRATION_ROOMS, TEST_ROOMS, ALPHA, IMAGE_SIZE = 5, 4, 0.2, 384
SUITE = "scenes,rung=1,places=4"
AGENTS = ("conformal", "multi-image", "random")
NEXT = (
    "Next: play such rooms yourself with `escape play --suite scenes`, rate a model with\n"
    "`escape rate --agent chat --model openai:NAME --out runs/rated`, or follow docs/tutorial.md."
)


@with_flags
def command(
    *,
    out: Annotated[Path | None, flag("A new folder. [default: runs/demo-TIME]", "DIR")] = None,
    model: Annotated[str, flag(f"[default: {MODEL}]", "MODEL")] = MODEL,
    backends: BackendFlags,
) -> None:
    """Calibrate a small vision model, play fresh rooms, and write a report."""
    out = (out or Path("runs", time.strftime("demo-%Y%m%d-%H%M%S"))).expanduser()
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"{out} is in use; the demo computes everything anew, in a new folder")
    # Every reply is computed now, unless the user names a cache.
    spec = backends.spec(model).model_copy(update={"cache": backends.caching.cache})
    backends.refuse_unused([spec])
    say(
        f"A small demo, too small to rank agents: {CALIBRATION_ROOMS} calibration and "
        f"{TEST_ROOMS} test rooms of {SUITE}, alpha = {ALPHA}, {IMAGE_SIZE} px.\n"
        f"Model: {one_line(model)}. The first run downloads it."
    )
    summaries = {}
    with Resources() as resources:
        for agent in AGENTS:
            say(f"\n== {agent} ==")
            summaries[agent] = execute(_config(agent, spec), out / agent, resources, progress=True)
            if agent == "conformal":
                _show_steps(next(read_run(out / agent).episodes()))
    _show_results(summaries)
    report = out / "report.html"
    write_report([read_run(out / agent) for agent in AGENTS], report)
    say(f"\nReplay every episode: {report}\n{NEXT}")
    fail_if(sum(summary.errors for summary in summaries.values()), "the report says why")


def _config(agent: str, model: ModelSpec) -> RunConfig:
    return RunConfig(
        agent=agent,
        model=None if agent == "random" else model,
        source=Source(suite=SUITE),
        episodes=TEST_ROOMS,
        image_size=IMAGE_SIZE,
        calibration=CalibrationSettings(rooms=CALIBRATION_ROOMS, alpha=ALPHA),
    )


def _show_steps(episode: Episode) -> None:
    say(f"\nThe first test room, step by step. The agent commits once p <= {ALPHA}.")
    rows = [
        (step.view, seen.candidate or "none", f"{verdict.p_value:.2f}", _decision(step))
        for step in episode.steps
        if (seen := step.trace.assessment) and (verdict := step.trace.verdict)
    ]
    say(aligned([("view", "candidate", "p-value", "decision"), *rows]))
    if episode.error is None and (solution := episode.locks[0].solution):
        say(f"The code was {solution.answer}: {episode.outcome}.")


def _decision(step: Step) -> str:
    endings = {"committed": "commit", "forced": "no view is left: forced answer"}
    return endings.get(step.trace.reason or "", step.action)


def _show_results(summaries: dict[str, Summary]) -> None:
    rows = [("agent", "score", "looks", "wrong commits", "forced errors")]
    for agent, found in summaries.items():
        counts = (found.wrong_commits, found.forced_errors)
        wrong, forced = (f"{n} of {found.episodes}" if found.guarantee else "-" for n in counts)
        rows.append((agent, number(found.score, 2), number(found.mean_looks, 2), wrong, forced))
    say(f"\n{aligned(rows)}")
    ours = summaries["conformal"]
    say(
        "\nScore is the share of rooms escaped, and looks are the views asked for in a room. "
        "multi-image looks at everything; conformal stops once it is sure enough.\n"
        f"Its rule promises P(wrong commit) <= {ALPHA} for a room. That covers neither forced "
        f"answers nor P(wrong | commit), here {ours.wrong_commits} of {ours.commits}."
    )
