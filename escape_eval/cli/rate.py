"""`escape rate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from agents.backends import BudgetSpent
from escape_eval.cli.dry_run import DryRunFlags
from escape_eval.cli.frame import fail_if
from escape_eval.cli.terminal import note, say
from escape_eval.compare.ratings import plot_into_folder
from escape_eval.estimate.ranges import estimate_run
from escape_eval.flags.declare import flag, given, with_flags
from escape_eval.flags.runs import CellFlags, RuleFlags, WorkFlags
from escape_eval.rating import rate, rating_of
from escape_eval.rating.climb import checked
from escape_eval.runs import read_run
from escape_eval.store.folder import has_episodes
from escape_eval.summaries import remarks
from escape_eval.text import aligned
from levels.errors import UserError


@with_flags
def command(
    *,
    out: Annotated[Path | None, flag("The run's folder. [required]", "DIR")] = None,
    episodes: Annotated[int | None, flag("How many rooms to play. [default: 60]", "N")] = None,
    cell: CellFlags,
    stopping: RuleFlags,
    work: WorkFlags,
    estimating: DryRunFlags,
) -> None:
    """Find the rung of `scenes` at which an agent solves half the rooms.

    Each room's rung follows from the results so far. The same command resumes a stopped rating,
    and more --episodes narrow it. --suite sets other dials: scenes,assist=where.

    Exit status: 0 complete, 1 some episodes failed, 2 a mistake, 3 budget spent, 130 interrupted.
    """
    if out is None and not estimating.dry_run:
        raise UserError("Missing option '--out'. (see `escape rate --help`)")
    rule = given(**asdict(stopping))
    config = checked(cell.config(suites=["scenes"], episodes=episodes, calibration=rule))
    if out is None or estimating.dry_run:
        estimating.show([config], estimate_run)
        say("The sample is from the low rungs. An agent that climbs higher takes more.")
        return
    out = out.expanduser()
    try:
        with work.resources() as resources:
            rate(config, out, resources, progress=True)
    except BudgetSpent:
        if has_episodes(out) and read_run(out).config.rated:
            _show(out)
        raise
    fail_if(_show(out))


def _show(out: Path) -> int:
    """Print and plot the rating so far, and count the episodes that failed."""
    run = read_run(out)
    summary = run.summary()
    if rating := rating_of(run.episodes()):
        rows = [(r.rung, r.rooms, r.solved, f"{r.fitted:.0%}") for r in rating.rungs if r.rooms]
        table = aligned([("rung", "rooms", "solved", "fitted"), *([*map(str, r)] for r in rows)])
        say("\n".join([table, *remarks(summary), str(rating)]))
        plot_into_folder(out, run.config.agent_label, rating)
    note(f"saved in {out}")
    return summary.errors
