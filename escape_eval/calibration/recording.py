"""Making a calibration: a resumable run with no stop rule, boiled down to one file."""

import os
from collections.abc import Sequence
from functools import partial

from pydantic import ValidationError

from agents.catalog import agent_class
from agents.model_agent import ModelAgent
from agents.rules import calibrates_on
from agents.stated import STATED_AGREEMENT
from escape_eval.batch.launch import play_plan
from escape_eval.batch.plan import make_plan
from escape_eval.batch.player import build_agent
from escape_eval.batch.resources import Resources, borrowed
from escape_eval.calibration.agent_check import check_agent, check_episode
from escape_eval.calibration.files import CALIBRATION_FILE, save_calibration
from escape_eval.calibration.fit import describe_setup
from escape_eval.calibration.rooms import record_room
from escape_eval.calibration.rules import RuleSpec
from escape_eval.calibration.schema import (
    COMBINED,
    Calibration,
    Combination,
    Room,
)
from escape_eval.calibration.scores import require_measured
from escape_eval.store.config import CalibrationSettings, RunConfig
from escape_eval.store.families import (
    RoomId,
    identify,
    one_of_each,
    shared_rooms,
    split_families,
    suite_families,
)
from escape_eval.store.files import as_path
from escape_eval.store.folder import has_episodes, like_folder
from escape_eval.store.reader import read_run
from levels.errors import UserError, explain
from levels.schema import Level
from levels.suite import Split

DEFAULT_SCORES = (STATED_AGREEMENT, "floored", "agreement")


def rule_spec(settings: CalibrationSettings) -> RuleSpec:
    fields = settings.model_dump(include={"alpha", "score", "delta", "give_up"})
    return RuleSpec.named(settings.rule, **fields)


def calibrate(
    config: RunConfig,
    folder: str | os.PathLike[str],
    resources: Resources | None = None,
    *,
    split: Split = "calibration",
    all_levels: bool = False,
    combination: Combination | None = None,
    keep_errors: bool = False,
    progress: bool = False,
) -> Calibration:
    """Record rooms into `folder`, or resume that, and write `calibration.json` there.

    `config.calibration` gives the number of rooms, the default score, and the rule that they must
    be enough for. `all_levels` records all of a user's levels, and not only the split's share.
    """
    if (recorded_as := calibrates_on(agent_class(config.agent))) is None:
        raise UserError(f"the agent {config.agent} has no stop rule to calibrate")
    settings = config.calibration or CalibrationSettings()
    spec, folder = rule_spec(settings), as_path(folder)
    config = like_folder(config, folder)
    if config.source.suite is not None:
        config = config.model_copy(
            update={"source": config.source.model_copy(update={"split": split})}
        )
    levels = config.open_levels()
    for_a_rule = split == "calibration" and recorded_as == "assessments"
    if config.source.suite is None:
        families, set_aside = _own_share(config, levels, split, settings.rooms, all_levels)
    elif all_levels:
        raise UserError("--all-levels is for your own levels; a suite has no end")
    else:
        count = (not for_a_rule and settings.rooms) or spec.rooms_to_record(settings.rooms)
        families, set_aside = suite_families(levels, count), ()
    if for_a_rule:
        spec.require_rooms(len(families))
    indices = tuple(one_of_each(levels, families, config.seed))
    if combination and split != "train":
        _refuse_seen(combination, [identify(levels[index]) for index in indices])

    guided = any(levels[index].task == "escape" for index in indices)
    if guided and for_a_rule:
        spec.require_chains()
    recorded = {"indices": indices, "episodes": None, "calibration": None, "guided": guided}
    config = config.model_copy(update=recorded)
    with borrowed(resources) as resources:
        agent = build_agent(config, resources.backend, levels=levels)
        setup = describe_setup(config, agent)
        question = levels[indices[0]].exit.question
        if for_a_rule and question and isinstance(agent, ModelAgent):
            spec.require_rooms(len(families), len(agent.answer_prompts(question)))
        if not has_episodes(folder):
            check_agent(config, levels, indices[0], resources.backend)
        check = partial(check_episode, config.agent)
        play_plan(make_plan(config, resources), folder, resources, check, progress)
    rooms, errors = [], []
    for episode in read_run(folder).episodes():
        check(episode)
        try:
            rooms.append(record_room(episode))
        except ValidationError as error:
            raise UserError(
                f"{episode.level} in {folder} cannot be calibrated on ({explain(error)}); delete "
                "its line from episodes.jsonl, and the same command plays it again"
            ) from error
        errors += [episode.error] if episode.error is not None else []
    if errors and (not keep_errors or len(errors) == len(rooms)):
        raise UserError(
            f"{len(errors)} of {len(rooms)} rooms failed ({errors[0]}). Leaving them out would "
            "void the guarantee: repeat the command to retry them, or count each as a wrong "
            "commit with `escape calibrate --keep-errors`"
        )
    calibration = Calibration(
        version=1,
        setup=setup,
        split=split,
        score=_default_score(rooms, spec.score or (COMBINED if combination else None), combination),
        combination=combination,
        set_aside=set_aside,
        rooms=tuple(rooms),
    )
    if for_a_rule:
        require_measured(calibration, calibration.score)
    save_calibration(calibration, folder / CALIBRATION_FILE)
    return calibration


def _own_share(
    config: RunConfig, levels: Sequence[Level], split: Split, rooms: int | None, all_levels: bool
) -> tuple[Sequence[list[int]], tuple[RoomId, ...]]:
    """The families to record, and the levels that later runs must leave out."""
    everyone = config.held_out(levels).families()
    shares = split_families(everyone, rooms if split == "calibration" else None)
    families = (everyone if all_levels else shares[split])[:rooms]
    if len(families) < (rooms or 1):
        raise UserError(
            f"these levels are {len(everyone)} rooms, which leaves {len(families)} for the {split} "
            f"share and not {rooms or 1}; add levels, or record them all with --all-levels"
        )
    if all_levels or split != "calibration":
        return families, ()
    taken = sorted(index for kin in (*shares["train"], *families) for index in kin)
    return families, tuple(identify(levels[index]) for index in taken)


def _refuse_seen(combination: Combination, rooms: list[RoomId]) -> None:
    if shared := shared_rooms(combination.fitted_on, rooms):
        raise UserError(
            f"the combination was fitted on {len(shared)} of these rooms, such as "
            f"{shared[0].level}; fit it on train rooms only"
        )


def _default_score(rooms: list[Room], wanted: str | None, combination: Combination | None) -> str:
    measured = next((list(step.scores) for room in rooms for step in room.steps), None)
    if measured is None:
        return "vote"
    needed = combination.weights if combination else {}
    known = [*measured, *([COMBINED] if combination else [])]
    for name in (*needed, *([wanted] if wanted else [])):
        if name not in known:
            raise UserError(
                f"the score {name!r} was not measured; the rooms are saved, so repeat the command "
                f"with one of: {', '.join(measured)}"
            )
    return wanted or next((name for name in DEFAULT_SCORES if name in measured), measured[0])
