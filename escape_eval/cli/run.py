"""`escape run`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from escape_eval.cli.dry_run import DryRunFlags
from escape_eval.cli.frame import FAILED
from escape_eval.cli.terminal import complain, note, say
from escape_eval.estimate.ranges import estimate_run
from escape_eval.flags.declare import flag, given, with_flags
from escape_eval.flags.runs import CellFlags, WorkFlags
from escape_eval.runs import execute, execute_grid, read_grid
from escape_eval.summaries import sentences_text, summaries_text
from levels.errors import UserError


@dataclass
class RuleFlags:
    file: Annotated[
        str | None,
        flag(
            "From `escape calibrate`. [default: calibrate first, into --out]",
            "FILE",
            "--calibration",
        ),
    ] = None
    rooms: Annotated[
        int | None,
        flag(
            "Rooms to calibrate on first. [default: 39, or what alpha needs]",
            "N",
            "--calibration-rooms",
        ),
    ] = None
    alpha: Annotated[float | None, flag("The bound on wrong commits. [default: 0.1]", "RATE")] = (
        None
    )
    rule: Annotated[str | None, flag("A stop rule, or module:Name. [default: episode]", "NAME")] = (
        None
    )
    score: Annotated[str | None, flag("The confidence score that the rule reads.", "NAME")] = None
    delta: Annotated[float | None, flag("For beta and learn-then-test. [default: 0.1]", "RATE")] = (
        None
    )
    allow_shift: Annotated[
        bool | None,
        flag(
            "Accept a calibration that does not match, and lose the guarantee.",
            None,
            "--allow-shift",
        ),
    ] = None


@with_flags
def command(
    config: Annotated[
        Path | None, typer.Argument(help="A TOML file. Flags override it.", metavar="CONFIG")
    ] = None,
    *,
    out: Annotated[Path | None, flag("The run's folder. [required]", "DIR")] = None,
    episodes: Annotated[int | None, flag("Play the first N levels. [default: all]", "N")] = None,
    preset: Annotated[
        str | None, flag("The agents of a table of the paper: table1 to table5.", "NAME")
    ] = None,
    cell: CellFlags,
    hints: Annotated[bool | None, flag("Let the agent ask for hints.", None, "--hints")] = None,
    stopping: RuleFlags,
    work: WorkFlags,
    estimating: DryRunFlags,
) -> None:
    """Play an agent on levels, and log each episode. The same command resumes a stopped run.

    Repeat --agent, --model, --captioner, --suite or --levels for a grid of runs.

    Exit status: 0 complete, 1 some episodes failed, 2 a mistake, 3 budget spent, 130 interrupted.
    """
    if out is None and not estimating.dry_run:
        raise UserError("Missing option '--out'. (see `escape run --help`)")
    cell.where.refuse_idle_split()
    base: dict[str, Any] = dict(read_grid(config)) if config else {}
    base |= given(episodes=episodes, preset=preset, hints=hints)
    base["calibration"] = dict(base.get("calibration", {})) | given(**asdict(stopping))
    cells = cell.grid(base).cells()
    if out is None or estimating.dry_run:
        estimating.show(cells, estimate_run)
        return
    with work.resources() as resources:
        if len(cells) == 1:
            summaries = {"": execute(cells[0], out, resources, progress=True)}
        else:
            summaries = execute_grid(cells, out, resources, progress=True)
    say(summaries_text(summaries))
    if any("true_false" in summary.tasks for summary in summaries.values()):
        say(sentences_text(out))
    note(f"saved in {out}")
    if errors := sum(summary.errors for summary in summaries.values()):
        complain("error", f"{errors} of the episodes failed; the same command tries them again")
        raise typer.Exit(FAILED)
