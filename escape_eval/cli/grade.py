"""`escape grade`."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from agents.backends import Budget, load_backend
from escape_eval.cli.terminal import say
from escape_eval.flags.declare import flag, with_flags
from escape_eval.flags.models import BackendFlags
from escape_eval.grading import FactJudge, Grades, Judge, ModelJudge, grade_run, tables
from escape_eval.grading.against import other_verdicts
from escape_eval.grading.agreement import YesOrNo, agreement, verdicts
from escape_eval.grading.grade import MAX_REPEATS, collect
from escape_eval.grading.labels import write_sheet
from escape_eval.grading.robustness import pair_up, robustness
from escape_eval.grading.schema import Robustness
from escape_eval.grading.store import read_grades, write_grades
from escape_eval.log import Episode
from escape_eval.runs import Run, read_runs
from escape_eval.text import one_line
from levels.errors import UserError


@with_flags
def command(
    folders: Annotated[list[Path], typer.Argument(help="Runs or grids.", metavar="RUN...")],
    backends: BackendFlags,
    judge: Annotated[
        str, flag("facts, hf:NAME, openai:NAME or module:Class. [default: facts]", "JUDGE")
    ] = FactJudge.name,
    direct: Annotated[
        list[Path] | None, flag("The same player's direct runs, for robustness.", "RUN")
    ] = None,
    episodes: Annotated[
        int | None, flag("Judge only the first N episodes of each run.", "N")
    ] = None,
    repeats: Annotated[int, flag("Judge N more times at temperature 1, for intervals.", "N")] = 0,
    against: Annotated[
        str | None, flag("Show agreement with facts, a grades file or a label file.", "SOURCE")
    ] = None,
    sheet: Annotated[Path | None, flag("Write an empty label file to fill in.", "CSV")] = None,
    max_calls: Annotated[int | None, flag("Stop at this many calls of the judge.", "N")] = None,
    max_tokens: Annotated[int | None, flag("Stop once the judge has used N tokens.", "N")] = None,
) -> None:
    """Grade the reasoning in saved replies: quality, efficiency, robustness and error types."""
    groups = pair_up(read_runs(*folders), read_runs(*(direct or [])))
    runs = [run for group, _ in groups for run in group]
    _check_flags(runs, judge, episodes, repeats, against, sheet)
    spec = None if judge == FactJudge.name else backends.spec(judge)
    backends.refuse_unused([spec] if spec else [])
    gains = [
        robustness(_played(group), _played(plain)) if plain else None for group, plain in groups
    ]
    if spec is None and not any(gains):
        _require_facts(runs)
    others = other_verdicts(against, runs[0], episodes) if against else None

    with ExitStack() as stack:
        chosen: Judge = FactJudge()
        workers = 1
        if spec is not None:
            model = load_backend(spec, budget=Budget(max_calls, max_tokens))
            stack.callback(model.close)
            chosen, workers = ModelJudge(model), spec.concurrency if model.info.server else 1
        failed = []
        for (group, _), gain in zip(groups, gains, strict=True):
            for run in group:
                grades = grade_run(
                    run,
                    chosen,
                    episodes=episodes,
                    repeats=repeats,
                    workers=workers,
                    robustness=gain or _kept_robustness(run),
                )
                failed.append(_report(run, grades, others, sheet))
            if gain:
                _show(tables.robustness_lines(gain))
    if any(failed):
        raise UserError(f"{chosen.name} gave no usable judgment; try a stronger model")


def _check_flags(
    runs: Sequence[Run],
    judge: str,
    episodes: int | None,
    repeats: int,
    against: str | None,
    sheet: Path | None,
) -> None:
    """Before any model loads."""
    if judge != FactJudge.name and ":" not in judge:
        raise UserError(
            f"unknown judge {judge!r}; choose facts, hf:NAME, openai:NAME or module:Class"
        )
    if episodes is not None and episodes < 1:
        raise UserError(f"--episodes must be 1 or more, not {episodes}")
    if repeats and judge == FactJudge.name:
        raise UserError("--repeats is for a model judge; the fact judge always says the same")
    if repeats and not 2 <= repeats <= MAX_REPEATS:
        raise UserError(f"--repeats must be from 2 to {MAX_REPEATS}, not {repeats}")
    if (against or sheet) and len(runs) > 1:
        raise UserError(f"--against and --sheet take one run, not {len(runs)}")
    if sheet and sheet.exists():
        raise UserError(f"{sheet} exists and may hold labels; name a new file")
    if sheet and not sheet.parent.is_dir():
        raise UserError(f"there is no folder {sheet.parent}")


def _played(runs: Sequence[Run]) -> Iterable[Episode]:
    return chain.from_iterable(run.episodes() for run in runs)


def _require_facts(runs: Sequence[Run]) -> None:
    cases = [entry.case for run in runs for entry in collect(run)[0]]
    steps = (step for case in cases for path in case.solution.paths for step in path)
    if cases and not any(case.facts for case in cases) and not any(step.facts for step in steps):
        raise UserError("these levels have no facts to check; name a model with --judge")


def _kept_robustness(run: Run) -> Robustness | None:
    """It owes nothing to the judge, so grading again without the direct runs keeps it."""
    earlier = read_grades(run.folder)
    return earlier.robustness if earlier and not earlier.stale else None


def _report(
    run: Run, grades: Grades, others: dict[YesOrNo, bool] | None, sheet: Path | None
) -> bool:
    """Save and show the grades. True if the judge failed throughout, and nothing was saved."""
    useless = bool(grades.summary.failed) and not verdicts(grades.replies)
    say(f"{one_line(run.folder)}:")
    _show(tables.quality_lines(grades))
    if others is not None:
        _show(tables.agreement_lines(agreement(verdicts(grades.replies), others), "other"))
    if sheet:
        write_sheet(sheet, grades.replies)
        say(f"wrote {one_line(sheet)}")
    if not useless:
        say(f"saved in {one_line(write_grades(run.folder, grades))}\n")
    return useless


def _show(lines: Iterable[str]) -> None:
    say("\n".join(lines))
