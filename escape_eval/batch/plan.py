"""Find every mistake in a config, and in the folder that it goes to, before any episode."""

import json
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from pydantic import ValidationError

from agents.base import Agent
from agents.catalog import agent_class
from agents.options import ModelOptions
from agents.prompts import Prompts
from escape_eval.batch.pace import Waiting
from escape_eval.batch.player import build_agent
from escape_eval.batch.resources import Resources
from escape_eval.log import Episode
from escape_eval.store.config import RunConfig
from escape_eval.store.record import RunRecord, describe_levels
from levels.errors import LevelError, UserError, explain
from levels.schema import Level

logger = logging.getLogger("escape_eval")


class Course(Waiting, Protocol):
    """The levels still to play, each chosen from the results so far."""

    taken: list[int]
    """Those chosen so far, in this launch or before."""

    def note(self, episode: Episode) -> None: ...


@dataclass(frozen=True)
class RunPlan:
    config: RunConfig
    levels: Sequence[Level]
    indices: Sequence[int]
    agent: Agent
    """Built without a stop rule."""
    record: RunRecord
    rule: Any = None
    before: Callable[["RunPlan", Path, bool], "RunPlan"] | None = None
    """Work in the run's folder that completes the plan, as a calibration does."""
    after: Callable[[Path], None] | None = None
    course: Callable[[Iterable[Episode]], Course] | None = None
    """Made from the log. It then chooses the levels, and `indices` only says how many."""

    def with_record(self, **fields: Any) -> "RunPlan":
        return replace(self, record=self.record.model_copy(update=fields))


def make_plan(config: RunConfig, resources: Resources) -> RunPlan:
    """The cheap checks come first: loading a model can mean a download."""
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
        trained_levels=config.held_out(levels).count_trained(indices, picked=bool(config.indices)),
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
