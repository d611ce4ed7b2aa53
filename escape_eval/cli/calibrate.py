"""`escape calibrate`."""

import shlex
from pathlib import Path
from typing import Annotated

from escape_eval.calibration import Calibration, RuleSpec, calibrate, make_rule
from escape_eval.calibration.files import (
    CALIBRATION_FILE,
    load_combination,
    save_calibration,
)
from escape_eval.calibration.recording import rule_spec
from escape_eval.calibration.rules import CalibratedRule
from escape_eval.cli.dry_run import DryRunFlags
from escape_eval.cli.terminal import say
from escape_eval.estimate.ranges import estimate_calibration
from escape_eval.flags.declare import flag, given, with_flags
from escape_eval.flags.runs import CellFlags, WorkFlags
from escape_eval.runs import CalibrationSettings
from levels.errors import UserError


@with_flags
def command(
    out: Annotated[Path, flag("A folder to record into, or FILE.json.", "PATH")],
    cell: CellFlags,
    work: WorkFlags,
    estimating: DryRunFlags,
    rooms: Annotated[
        int | None,
        flag("Rooms to record. [default: 39, or half of your own]", "N", "--rooms", "--episodes"),
    ] = None,
    alpha: Annotated[
        float | None, flag("Check first that the rooms are enough for this. [default: 0.1]", "RATE")
    ] = None,
    rule: Annotated[
        str | None, flag("The rule to check that for. [default: episode]", "NAME")
    ] = None,
    give_up: Annotated[
        float | None, flag("Say when it would give up this share of solvable rooms.", "RATE")
    ] = None,
    score: Annotated[
        str | None, flag("The score that rules use by default. [default: floored]", "NAME")
    ] = None,
    combination: Annotated[
        Path | None, flag("A combined score, from `escape audit --compare-scores`.", "FILE")
    ] = None,
    all_levels: Annotated[
        bool, flag("Record all your own levels, not the split's share.", None, "--all-levels")
    ] = False,
    keep_errors: Annotated[
        bool, flag("Count a room that failed as a wrong commit.", None, "--keep-errors")
    ] = False,
) -> None:
    """Explore rooms to the end, and store all that any stop rule needs. Repeat it to resume.

    With --split train it records rooms for choosing a score, and with --split test, fresh rooms
    for an audit.
    """
    grid = cell.grid({"agents": ["conformal"], "suites": ["starter"], "split": "calibration"})
    config = cell.config(agents=["conformal"], suites=["starter"], split="calibration")
    chosen = given(rooms=rooms, alpha=alpha, rule=rule, score=score, give_up=give_up)
    settings = CalibrationSettings(**chosen)
    if estimating.dry_run:
        if all_levels or grid.split != "calibration":
            raise UserError("--dry-run estimates only the rooms of the calibration split")
        estimating.show([config.model_copy(update={"calibration": settings})], estimate_calibration)
        return
    out = out.expanduser()
    as_file = out.suffix.lower() == ".json"
    folder = out.with_suffix(".run") if as_file else out
    if as_file and out.exists() and not folder.is_dir():
        raise UserError(f"{out} exists, and is not the result of {folder}; choose another name")
    with work.resources() as resources:
        recording = calibrate(
            config.model_copy(update={"calibration": settings}),
            folder,
            resources,
            split=grid.split,
            all_levels=all_levels,
            combination=load_combination(combination) if combination else None,
            keep_errors=keep_errors,
            progress=True,
        )
    if as_file:
        save_calibration(recording, out)
    _describe(recording, rule_spec(settings), out if as_file else out / CALIBRATION_FILE)


def _describe(recording: Calibration, spec: RuleSpec, file: Path) -> None:
    count = len(recording.rooms)
    right = sum(bool(room.ending and room.ending.correct) for room in recording.rooms)
    say(f"Recorded {count} {recording.split} rooms in {file}.")
    say(f"The last answer was right in {right}; {recording.errors} broke off.")
    if recording.scores:
        say(f"Scores: {', '.join(recording.scores)}. The default is {recording.score}.")
    if recording.set_aside:
        say(f"Runs with this calibration leave out {len(recording.set_aside)} of these levels.")
    rule = make_rule(recording, spec) if recording.split == "calibration" else None
    if isinstance(rule, CalibratedRule):
        say(f"At alpha = {spec.alpha:g} the {spec.kind} rule {rule.in_words()}.")
        name = shlex.quote(str(file))
        say(f"Next: escape audit {name}, or escape run --calibration {name} ...")
