"""Find every mistake in a config, and in the folder that it goes to, before any episode."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from agents.base import Agent
from agents.catalog import agent_class
from agents.options import ModelOptions
from agents.prompts import Prompts
from escape_eval.runs.config import RunConfig
from escape_eval.runs.journal import read_episodes
from escape_eval.runs.player import build_agent
from escape_eval.runs.record import RunRecord, describe_levels, differences
from escape_eval.runs.resources import Resources
from escape_eval.runs.storage import (
    CALIBRATION_FOLDER,
    GRID_FILE,
    LOG_FILE,
    PLAYING_FILE,
    RUN_FILE,
    SUMMARY_FILE,
    load,
)
from escape_eval.runs.summary import Tally
from levels.errors import LevelError, UserError, explain
from levels.schema import Level

if TYPE_CHECKING:
    from escape_eval.calibration.schema import Calibration

logger = logging.getLogger("escape_eval")


@dataclass(frozen=True)
class RunPlan:
    config: RunConfig
    levels: Sequence[Level]
    indices: Sequence[int]
    agent: Agent
    """Built without a stop rule."""
    record: RunRecord
    rule: Any = None
    calibration: "Calibration | None" = None

    @property
    def must_calibrate(self) -> bool:
        return self.record.rule is not None and self.calibration is None

    def with_record(self, **fields: Any) -> "RunPlan":
        return replace(self, record=self.record.model_copy(update=fields))


def make_plan(config: RunConfig, resources: Resources) -> RunPlan:
    """The cheap checks come first: loading a model can mean a download."""
    from escape_eval.tuning.overlap import count_trained

    check_options(config)
    levels = config.open_levels()
    indices = config.planned(levels)
    check_levels(config, levels, indices, agent_class(config.agent).plays_rooms)
    agent = build_agent(config, resources.backend, levels=levels)
    options = agent.options.model_dump(mode="json", exclude_defaults=True)
    if isinstance(agent.options, ModelOptions):
        # As in `ModelAgent.identity`, which a subclass may have replaced.
        options.pop("reask", None)
        options |= {"reask": True} if agent.options.reask else {}
    record = RunRecord(
        version=1,
        config=config,
        planned=len(indices),
        # Tuples become lists, as they will be when the file is read again.
        agent=json.loads(json.dumps(options | agent.identity())),
        model=config.model and resources.backend(config.model).info,
        captioner=config.captioner and resources.backend(config.captioner).info,
        levels=describe_levels(levels),
        trained_levels=count_trained(config, levels, indices),
    )
    return RunPlan(config, levels, indices, agent, record)


def check_options(config: RunConfig) -> None:
    """The agent checks them too, but only once it has its model."""
    kind = agent_class(config.agent)
    if unknown := sorted(set(config.options) - set(kind.Options.model_fields)):
        known = ", ".join(kind.Options.model_fields) or "none"
        raise UserError(f"{config.agent} has no option {unknown[0]!r}; its options: {known}")
    try:
        options = kind.Options.model_validate(config.options)
    except ValidationError as error:
        raise UserError(f"{config.agent}: {explain(error)}") from error
    if isinstance(options, ModelOptions):
        Prompts(options.prompts)


def check_levels(
    config: RunConfig, levels: Sequence[Level], indices: Sequence[int], plays_rooms: bool
) -> None:
    # A suite's levels are all of one sort, but a user's own can be mixed, or broken.
    checked = indices[:1] if config.source.suite else indices
    broken: list[str] = []
    for index in checked:
        try:
            level = levels[index]
        except LevelError as error:
            broken.append(str(error))
            continue
        if level.task == "escape" and not plays_rooms:
            raise UserError(
                f"{config.agent} answers single questions, and {level.id} is a room "
                "of several locks; choose another agent or other levels"
            )
    if broken and len(broken) == len(checked):
        raise LevelError(broken[0])
    if broken:
        message = "%d of %d levels cannot be read, and will be logged as errors; the first: %s"
        logger.warning(message, len(broken), len(checked), broken[0])


def has_episodes(folder: Path) -> bool:
    logs = (folder / LOG_FILE, folder / CALIBRATION_FOLDER / LOG_FILE, folder / PLAYING_FILE)
    return any(log.exists() and log.stat().st_size for log in logs)


def earlier_record(folder: Path, record: RunRecord) -> RunRecord | None:
    """The record of the run that this one resumes. Any other run in the folder is refused."""
    if (folder / GRID_FILE).exists():
        raise UserError(f"{folder} holds a grid of runs; choose another folder")
    if not (folder / RUN_FILE).exists():
        for name in (LOG_FILE, SUMMARY_FILE):
            if (folder / name).exists():
                raise UserError(f"{folder} has a {name} but no {RUN_FILE}; choose another folder")
        return None
    earlier = load(RunRecord, folder / RUN_FILE)
    if not has_episodes(folder):
        # Nothing was played, as after a mistyped model name, so there is nothing to protect.
        return None
    if changes := list(differences(earlier.identity(), record.identity())):
        more = f"; and {len(changes) - 3} more" if len(changes) > 3 else ""
        raise UserError(
            f"{folder} holds a different run ({'; '.join(changes[:3])}{more}); "
            "repeat its settings to resume it, or choose another folder"
        )
    return earlier


def take_stock(
    folder: Path, levels: Sequence[Level], indices: Sequence[int]
) -> tuple[Tally, list[int]]:
    """The totals of the finished episodes, and the levels that are still to be played."""
    tally, waiting = Tally(), dict.fromkeys(indices)
    for episode in read_episodes(folder / LOG_FILE):
        if episode.error is not None:
            continue
        if episode.index not in waiting:
            raise UserError(
                f"{folder} already holds {episode.level}, which is not among the "
                f"{len(indices)} asked for; ask for more episodes, or choose another folder"
            )
        if levels[episode.index].fingerprint() != episode.fingerprint:
            raise UserError(
                f"{folder} holds a run on other levels ({episode.level} has changed or moved in "
                "the order); choose another folder"
            )
        del waiting[episode.index]
        tally.add(episode)
    return tally, list(waiting)
