"""Give a run its stop rule: from a calibration file, or by calibrating first."""

import logging
from dataclasses import replace
from pathlib import Path

from agents.catalog import agent_class
from agents.conformal_agent import ConformalAgent
from agents.paper_agent import PaperAgent
from escape_eval.calibration import Calibration, RuleSpec, calibrate, load_calibration, make_rule
from escape_eval.calibration.families import held_out, split_families
from escape_eval.calibration.fit import check_use, describe_setup, drift_warning
from escape_eval.calibration.recording import rule_spec
from escape_eval.calibration.schema import COMBINED
from escape_eval.runs.config import CalibrationSettings, RunConfig, absolute
from escape_eval.runs.inherited import like
from escape_eval.runs.plan import CALIBRATION_FOLDER, RunPlan, make_plan
from escape_eval.runs.reader import read_run
from escape_eval.runs.record import Guarantee
from escape_eval.runs.resources import Resources
from escape_eval.tuning.overlap import unseen_families
from levels.errors import UserError

logger = logging.getLogger("escape_eval")


def plan_with_rule(
    config: RunConfig, settings: CalibrationSettings, resources: Resources
) -> RunPlan:
    """A plan that has its rule, or one for which `calibrate_first` can make it."""
    spec, calibration = rule_spec(settings), None
    if settings.file is not None:
        calibration = load_calibration(settings.file)
        config = like(config, calibration.setup.options).as_stored(calibration.setup.suite)
        # A report made from another folder must find it again.
        file = absolute(settings.file)
        config = config.model_copy(
            update={"calibration": settings.model_copy(update={"file": file})}
        )
    elif (settings.rooms or config.source.suite) and not issubclass(
        agent_class(config.agent), PaperAgent
    ):
        spec.rooms_to_record(settings.rooms)
    plan = make_plan(config, resources)
    rule = spec.model_dump(mode="json") | {"rooms": settings.rooms}
    if calibration is not None:
        rule["calibration"] = calibration.digest()
        return _calibrated(plan.with_record(rule=rule), settings, calibration)
    if isinstance(plan.agent, PaperAgent) and settings.rooms is None:
        # No calibration could change what it does.
        caveats = ("the paper's rule promises nothing",)
        return plan.with_record(guarantee=Guarantee(holds=False, caveats=caveats))
    _check_can_calibrate(plan, settings, spec)
    _check_score(plan, settings.score)
    return plan.with_record(rule=rule)


def calibrate_first(plan: RunPlan, folder: Path, resources: Resources, progress: bool) -> RunPlan:
    """Resuming a finished calibration calls no model."""
    assert plan.config.calibration is not None
    place = folder / CALIBRATION_FOLDER
    logger.info("no calibration was given, so calibrating first, in %s", place)
    calibration = calibrate(plan.config, place, resources, progress=progress)
    logger.info(
        "calibrated on %d rooms; --calibration %s reuses them", len(calibration.rooms), place
    )
    return _calibrated(plan, plan.config.calibration, calibration)


def warn_of_drift(calibration: Calibration, folder: Path) -> None:
    if warning := drift_warning(calibration, read_run(folder).episodes()):
        logger.warning("%s", warning)


def _check_can_calibrate(plan: RunPlan, settings: CalibrationSettings, spec: RuleSpec) -> None:
    source, rooms = plan.config.source, settings.rooms
    if source.suite is None:
        shares = split_families(unseen_families(plan.config, plan.levels), rooms)
        rooms = len(shares["calibration"])
        if not shares["test"]:
            raise UserError(
                f"calibrating on {rooms} of these levels leaves none to play; add levels, "
                "lower --calibration-rooms, or give --calibration FILE"
            )
    elif source.split == "calibration" and not settings.allow_shift:
        raise UserError("the run would play the rooms that it calibrates on; use --split test")
    if rooms is not None and not isinstance(plan.agent, PaperAgent):
        spec.require_rooms(rooms)


def _check_score(plan: RunPlan, score: str | None) -> None:
    """Otherwise a wrong name would show only once every calibration room was played."""
    agent = plan.agent
    # A subclass with an `assess` of its own may measure anything.
    if not isinstance(agent, ConformalAgent) or type(agent).assess is not ConformalAgent.assess:
        return
    measured = ["probability", "floored", "margin"] * agent.model.info.logprobs + ["agreement"]
    measured += ["vote"] * agent.options.vote
    if score is not None and score not in measured:
        fix = {
            "vote": "add --set vote=true",
            COMBINED: "make the calibration with `escape calibrate --combination FILE`",
        }.get(score, f"choose {', '.join(measured)}")
        raise UserError(f"this run would not measure the score {score!r}; {fix}")


def _calibrated(plan: RunPlan, settings: CalibrationSettings, calibration: Calibration) -> RunPlan:
    config, levels, spec = plan.config, plan.levels, rule_spec(settings)
    indices = config.planned(levels, held_out(calibration, levels, config.source))
    if not indices:
        raise UserError("the calibration has set all of these levels aside; none is left to play")
    setup = describe_setup(
        config.agent,
        plan.agent,
        config.source,
        config.image_size,
        config.max_steps,
        **config.pointing,
    )
    played = (levels[index] for index in indices)
    caveats = check_use(calibration, setup, spec, played, settings.allow_shift)
    guarantee = Guarantee(
        holds=not caveats,
        claim="" if caveats else _claim(spec),
        alpha=spec.alpha,
        rooms=len(calibration.rooms),
        caveats=tuple(caveats),
    )
    plan = replace(
        plan, indices=indices, rule=make_rule(calibration, spec), calibration=calibration
    )
    return plan.with_record(planned=len(indices), guarantee=guarantee)


def _claim(spec: RuleSpec) -> str:
    event = "wrong | commit" if spec.kind == "learn-then-test" else "wrong commit"
    claim = f"P({event}) <= {spec.alpha:g}"
    if spec.kind in ("beta", "learn-then-test"):
        return f"{claim}, for all but {spec.delta:g} of calibration sets"
    return f"{claim}, on average over calibration sets"
