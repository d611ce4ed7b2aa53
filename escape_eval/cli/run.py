"""`escape run`."""

from pathlib import Path
from typing import Annotated

from escape_eval.cli.dry_run import DryRunFlags
from escape_eval.cli.frame import fail_if
from escape_eval.cli.terminal import note, say
from escape_eval.estimate.ranges import estimate_run
from escape_eval.flags.declare import flag, with_flags
from escape_eval.flags.runs import RunFlags
from escape_eval.summaries import played_text
from levels.errors import UserError


@with_flags
def command(
    *,
    out: Annotated[Path | None, flag("The run's folder. [required]", "DIR")] = None,
    flags: RunFlags,
    estimating: DryRunFlags,
) -> None:
    """Play an agent on levels, and log each episode. The same command resumes a stopped run.

    Repeat --agent, --model, --captioner, --suite or --levels for a grid of runs.

    Exit status: 0 complete, 1 some episodes failed, 2 a mistake, 3 budget spent, 130 interrupted.
    """
    if out is None and not estimating.dry_run:
        raise UserError("Missing option '--out'. (see `escape run --help`)")
    if out is None or estimating.dry_run:
        estimating.show(flags.cells(), estimate_run)
        return
    summaries = flags.play(out)
    say(played_text(summaries, out))
    note(f"saved in {out}")
    fail_if(sum(summary.errors for summary in summaries.values()))
