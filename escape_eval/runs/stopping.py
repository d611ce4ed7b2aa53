"""Give a run its stop rule: from a calibration file, or by calibrating first."""

import inspect
import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from agents.catalog import agent_class
from agents.rules import calibrates_on
from escape_eval.batch.plan import RunPlan, make_plan
from escape_eval.batch.player import takes_rule
from escape_eval.batch.resources import Resources
from escape_eval.batch.user_code import warn_of_edits
from escape_eval.calibration import Calibration, RuleSpec, calibrate, load_calibration, make_rule
from escape_eval.calibration.fit import check_fit, describe_setup, drift_warning
from escape_eval.calibration.recording import rule_spec
from escape_eval.calibration.schema import COMBINED
from escape_eval.store.config import CalibrationSettings, RunConfig, absolute
from escape_eval.store.families import identify, split_families
from escape_eval.store.files import CALIBRATION_FOLDER
from escape_eval.store.folder import like
from escape_eval.store.reader import read_run
from escape_eval.store.record import Guarantee
from levels.errors import UserError

logger = logging.getLogger("escape_eval")

_VOTES_CAVEAT = "the paper's rule promises nothing"


def plan_run(config: RunConfig, resources: Resources) -> RunPlan:
    """A plan that needs no rule, has its rule, or will calibrate first."""
    if (settings := config.calibration) is None or not takes_rule(config.agent):
        return make_plan(config.model_copy(update={"calibration": None}), resources)
    spec, calibration = rule_spec(settings), None
    if settings.file is not None:
        calibration = load_calibration(settings.file)
        config = like(config, calibration.setup.options).as_stored(calibration.setup.suite)
        # A report made from another folder must find it again.
        file = absolute(settings.file)
        config = config.model_copy(
            update={"calibration": settings.model_copy(update={"file": file})}
        )
    elif (settings.rooms or config.source.suite) and not _by_votes(config):
        spec.rooms_to_record(settings.rooms)
    plan = make_plan(config, resources)
    rule = spec.model_dump(mode="json") | {"rooms": settings.rooms}
    if calibration is not None:
        rule["calibration"] = calibration.digest()
        return _calibrated(plan.with_record(rule=rule), settings, calibration)
    if _by_votes(config) and settings.rooms is None:
        # No calibration could change what it does.
        return plan.with_record(guarantee=Guarantee(holds=False, caveats=(_VOTES_CAVEAT,)))
    _check_can_calibrate(plan, settings, spec)
    _check_score(plan, settings.score)
    return replace(plan, before=partial(_calibrate_first, resources)).with_record(rule=rule)


def _calibrate_first(resources: Resources, plan: RunPlan, folder: Path, progress: bool) -> RunPlan:
    """Resuming a finished calibration calls no model."""
    assert plan.config.calibration is not None
    place = folder / CALIBRATION_FOLDER
    logger.info("no calibration was given, so calibrating first, in %s", place)
    calibration = calibrate(plan.config, place, resources, progress=progress)
    logger.info(
        "calibrated on %d rooms; --calibration %s reuses them", len(calibration.rooms), place
    )
    return _calibrated(plan, plan.config.calibration, calibration)


def _warn_of_drift(calibration: Calibration, folder: Path) -> None:
    """Of other scores than the calibration's, and of user code that was edited since."""
    run = read_run(folder)
    if warning := drift_warning(calibration, run.episodes()):
        logger.warning("%s", warning)
    if run.config.calibration and (file := run.config.calibration.file):
        place = Path(file) if Path(file).is_dir() else Path(file).parent
        # A calibration that was copied away from its recording has no such record.
        with suppress(UserError, IndexError):
            warn_of_edits(read_run(place).record.launches, run.record.launches[-1].code, place)


def _by_votes(config: RunConfig) -> bool:
    return calibrates_on(agent_class(config.agent)) == "votes"


def _check_can_calibrate(plan: RunPlan, settings: CalibrationSettings, spec: RuleSpec) -> None:
    try:
        inspect.signature(type(plan.agent)).bind_partial(rule=None)
    except TypeError:
        raise UserError(f"{plan.config.agent} must take its stop rule as `rule=`") from None
    source, rooms = plan.config.source, settings.rooms
    if source.suite is None:
        shares = split_families(plan.config.held_out(plan.levels).families(), rooms)
        rooms = len(shares["calibration"])
        if not shares["test"]:
            raise UserError(
                f"calibrating on {rooms} of these levels leaves none to play; add levels, "
                "lower --calibration-rooms, or give --calibration FILE"
            )
    elif source.split == "calibration" and not settings.allow_shift:
        raise UserError("the run would play the rooms that it calibrates on; use --split test")
    if rooms is not None and not _by_votes(plan.config):
        spec.require_rooms(rooms)


def _check_score(plan: RunPlan, score: str | None) -> None:
    """Otherwise a wrong name would show only once every calibration room was played."""
    measured = plan.agent.measured_scores()
    if score and measured and score not in measured:
        fix = {
            "vote": "add --set vote=true",
            COMBINED: "make the calibration with `escape calibrate --combination FILE`",
        }.get(score, f"choose {', '.join(measured)}")
        raise UserError(f"this run would not measure the score {score!r}; {fix}")


def _calibrated(plan: RunPlan, settings: CalibrationSettings, calibration: Calibration) -> RunPlan:
    config, levels, spec = plan.config, plan.levels, rule_spec(settings)
    held = config.held_out(levels)
    indices = config.planned(levels, held.apart_from(calibration.set_aside))
    if not indices:
        raise UserError("the calibration has set all of these levels aside; none is left to play")
    setup = describe_setup(config, plan.agent)
    if _by_votes(config) != calibration.of_votes:
        recorded = calibration.setup.agent
        raise UserError(f"this calibration was recorded for {recorded}, not for {setup.agent}")
    split = calibration.split if calibration.setup.suite and not calibration.combination else None
    played = (identify(levels[index]) for index in held.suspects(indices, split))
    caveats, rule = check_fit(calibration, setup, played, settings.allow_shift), spec.unfitted()
    if caveat := _VOTES_CAVEAT if calibration.of_votes else rule.caveat:
        caveats.append(caveat)
    guarantee = Guarantee(
        holds=not caveats,
        claim="" if caveats else rule.claim(),
        alpha=spec.alpha,
        rooms=len(calibration.rooms),
        caveats=tuple(caveats),
    )
    after = partial(_warn_of_drift, calibration)
    plan = replace(plan, indices=indices, rule=make_rule(calibration, spec), after=after)
    return plan.with_record(planned=len(indices), guarantee=guarantee)
