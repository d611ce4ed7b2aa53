"""Whether a calibration fits a run: the same set-up, other rooms, and no drift."""

from collections.abc import Iterable

from agents.base import Agent
from conformal import drift_test
from escape_eval.calibration.schema import Calibration, Setup
from escape_eval.calibration.scores import Confidence
from escape_eval.log import Episode
from escape_eval.store.config import RunConfig
from escape_eval.store.families import RoomId, shared_rooms
from escape_eval.store.matching import SEEN, differences
from levels.errors import UserError
from levels.source import Source
from levels.suite import load_suite


def describe_setup(config: RunConfig, agent: Agent) -> Setup:
    if agent.model is None:
        raise UserError(f"the agent {config.agent} has no stop rule to calibrate")
    options = dict(agent.identity())
    captioner = agent.captioner if agent.captioner is not agent.model else None
    return Setup(
        **config.model_dump(include=SEEN | {"agent"}),
        model=agent.model.info,
        captioner=captioner.info if captioner else None,
        prompts=options.pop("prompts", None),
        order=options.pop("order", "listed"),
        options=options,
        levels=_describe_levels(config.source),
    )


def _describe_levels(source: Source) -> str:
    if source.suite is None:
        return "files"
    levels = load_suite(source.suite, source.split)
    dials = sorted(levels.dials.model_dump(mode="json", exclude_defaults=True).items())
    named = ",".join([levels.suite.name, *(f"{name}={value}" for name, value in dials)])
    return f"{named} (version {levels.suite.version})"


def setup_changes(calibrated: Setup, here: Setup) -> list[str]:
    # Asking again comes after the rule's last decision, so it has no bearing on the guarantee.
    moot = {"options": {"reask", "reask_prompt"}}
    before, now = (setup.model_dump(mode="json", exclude=moot) for setup in (calibrated, here))
    return list(differences(before, now))


def overlap(calibration: Calibration, rooms: Iterable[RoomId]) -> list[str]:
    """A sentence for each way in which these rooms have already shaped the rule."""
    rooms = list(rooms)
    fitted_on = calibration.combination.fitted_on if calibration.combination else ()
    return [
        f"{len(shared)} of the levels overlap with the {role}, such as {shared[0].level}"
        for role, known in (
            ("calibration rooms", calibration.rooms),
            ("rooms that the combined score was fitted on", fitted_on),
        )
        if (shared := shared_rooms(known, rooms))
    ]


def check_fit(
    calibration: Calibration, setup: Setup, rooms: Iterable[RoomId], allow_shift: bool
) -> list[str]:
    problems = setup_changes(calibration.setup, setup) + overlap(calibration, rooms)
    if calibration.split != "calibration":
        problems.append(f"it records the {calibration.split} split, not the calibration split")
    if problems and not allow_shift:
        raise UserError(
            f"the calibration does not fit: {'; '.join(problems)}. Calibrate again, or give "
            "--allow-shift to study the shift with no guarantee"
        )
    return problems


def drift_warning(calibration: Calibration, episodes: Iterable[Episode]) -> str | None:
    """A sentence if the episodes' first-step scores no longer look like the calibration's."""
    firsts = {}
    for episode in episodes:
        assessments = (each for step in episode.steps for each in step.trace.assessments)
        if first := next(assessments, None):
            firsts[episode.family] = first.candidate, first.scores
    return drift_between(calibration, list(firsts.values()))


def drift_between(
    calibration: Calibration, firsts: list[tuple[str | None, dict[str, float]]]
) -> str | None:
    """`firsts` holds the first step's candidate and scores for each new room."""
    known = [(r.steps[0].candidate, r.steps[0].scores) for r in calibration.rooms if r.steps]
    if not known or not firsts or not firsts[0][1].keys() >= known[0][1].keys():
        return None
    # Before any look nearly every floored score is minus infinity, which would hide a drift.
    confidence = Confidence.of(
        calibration, "probability" if calibration.score == "floored" else None
    )
    before, now = ([confidence(*step) for step in steps] for steps in (known, firsts))
    drift = drift_test(before, now)
    if not drift.drifted:
        return None
    return (
        f"first-step scores no longer look like the calibration's (distance {drift.distance:.2f}, "
        f"p = {drift.p_value:.1g}), so the guarantee may not hold for these rooms"
    )
