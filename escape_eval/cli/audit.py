"""`escape audit`."""

from pathlib import Path
from typing import Annotated

import typer

from agents.backends import Price
from escape_eval.calibration import (
    AuditReport,
    RuleSpec,
    audit_recording,
    compare_scores,
    load_calibration,
    plot_cost,
    plot_errors,
    plot_tradeoff,
)
from escape_eval.calibration.audits import ALPHAS, RESPLITS
from escape_eval.calibration.table import audit_caption, audit_text
from escape_eval.cli.terminal import say
from escape_eval.flags.declare import flag, given
from escape_eval.store.files import save
from escape_eval.text import one_line
from levels.errors import UserError


def command(
    recording: Annotated[
        Path, typer.Argument(help="From `escape calibrate`.", metavar="RECORDING")
    ],
    out: Annotated[Path | None, flag("Write audit.json and its plots here.", "DIR")] = None,
    fresh: Annotated[
        Path | None, flag("Do not resplit: play this recording of other rooms.", "RECORDING")
    ] = None,
    paper: Annotated[
        Path | None, flag("Show this recording of conformal-paper too.", "RECORDING")
    ] = None,
    alpha: Annotated[
        list[float] | None, flag("Repeatable. [default: 0.05, 0.1, 0.2]", "RATE")
    ] = None,
    rule: Annotated[
        list[str] | None, flag("Or module:Name. Repeatable. [default: all that apply]", "NAME")
    ] = None,
    score: Annotated[str | None, flag("A recorded score. [default: the file's]", "NAME")] = None,
    delta: Annotated[
        float | None, flag("For beta and learn-then-test. [default: 0.1]", "RATE")
    ] = None,
    give_up: Annotated[
        float | None, flag("Let rules give up this share of solvable rooms.", "RATE")
    ] = None,
    price: Annotated[
        str | None, flag("For a million tokens, as input=2.5,cached=0.25,output=10.", "RATES")
    ] = None,
    resplits: Annotated[int | None, flag("[default: 1000]", "N")] = None,
    calibration_rooms: Annotated[
        int | None, flag("Rooms to calibrate on in each resplit. [default: half]", "N")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Fixes the resplits.", metavar="N")] = 0,
    by_score: Annotated[
        bool, flag("On train rooms: compare scores, and fit one more.", None, "--compare-scores")
    ] = False,
    allow_shift: Annotated[
        bool, flag("Accept fresh rooms from another set-up.", None, "--allow-shift")
    ] = False,
) -> None:
    """Replay every stop rule on recorded rooms, and judge each against its own promise.

    The exit status is 1 if a rule that should be valid broke its promise.
    """
    if by_score and (
        unused := given(fresh=fresh, paper=paper, rule=rule, score=score, delta=delta)
        | given(**{"give-up": give_up, "price": price})
    ):
        raise UserError(f"--{min(unused)} does not go with --compare-scores")
    if fresh and given(resplits=resplits, size=calibration_rooms):
        raise UserError("--fresh uses the whole calibration once, so there are no resplits to set")
    if out and (out := out.expanduser()).is_file():
        raise UserError(f"{out} is a file, and --out needs a folder")
    alphas = sorted({RuleSpec(alpha=value).alpha for value in alpha or ALPHAS})
    specs = [
        RuleSpec.named(kind, **given(delta=delta, give_up=give_up)) for kind in rule or ["episode"]
    ]
    resplits = RESPLITS if resplits is None else resplits
    rooms, combination = load_calibration(recording), None
    if by_score:
        report, rooms = compare_scores(rooms, alphas, resplits, calibration_rooms, seed)
        combination = rooms.combination
    else:
        report = audit_recording(
            rooms,
            fresh=load_calibration(fresh) if fresh else None,
            paper=load_calibration(paper) if paper else None,
            alphas=alphas,
            rules=[spec.kind for spec in specs] if rule else None,
            score=score,
            delta=specs[0].delta,
            resplits=resplits,
            calibration_size=calibration_rooms,
            seed=seed,
            allow_shift=allow_shift,
            give_up=give_up,
            price=None if price is None else Price.model_validate(price),
        )
    _show(report)
    if out:
        out.mkdir(parents=True, exist_ok=True)
        save(out / "audit.json", report)
        plots = {"errors.png": plot_errors, "tradeoff.png": plot_tradeoff}
        plots |= {"cost.png": plot_cost} if any(row.cost for row in report.rows) else {}
        for name, plot in plots.items():
            plot(report).savefig(out / name)
        if combination:
            save(out / "combination.json", combination)
        say(f"Wrote audit.json, {'combination.json, ' * by_score}{', '.join(plots)} to {out}.")
    if report.broken:
        raise typer.Exit(1)


def _show(report: AuditReport) -> None:
    say(one_line(audit_caption(report)))
    say()
    say(audit_text(report))
    say()
    say("Brackets are 95% intervals in which each room counts once.")
    for note in report.notes:
        say(f"Note: {one_line(note)}.")
    if names := dict.fromkeys(row.rule for row in report.broken):
        say(f"Promise broken by: {', '.join(names)}.")
