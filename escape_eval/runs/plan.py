"""Find every mistake in a config, and in the folder that it goes to, before any episode."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agents.base import Agent
from agents.catalog import agent_class
from escape_eval.runs.config import RunConfig
from escape_eval.runs.journal import read_episodes
from escape_eval.runs.player import build_agent, takes_rule
from escape_eval.runs.record import RunRecord, describe_levels, differences
from escape_eval.runs.resources import Resources
from escape_eval.runs.storage import GRID_FILE, LOG_FILE, RUN_FILE, SUMMARY_FILE, load
from escape_eval.runs.summary import Tally
from levels.errors import UserError
from levels.schema import Level

CALIBRATION_FOLDER = "calibration"


@dataclass(frozen=True)
class Plan:
    config: RunConfig
    levels: Sequence[Level]
    indices: Sequence[int]
    agent: Agent
    """Built without a stop rule."""
    record: RunRecord


def make_plan(config: RunConfig, resources: Resources) -> Plan:
    """The cheap checks come first: loading a model can mean a download."""
    kind = agent_class(config.agent)
    if not takes_rule(config.agent):
        config = config.model_copy(update={"calibration": None})
    levels = config.open_levels()
    indices = config.planned(levels)
    # A suite's levels are all of one sort, but a user's folder can mix them.
    for index in indices[:1] if config.source.suite else indices:
        if not kind.plays_rooms and levels[index].task == "escape":
            raise UserError(
                f"{config.agent} answers single questions, and {levels[index].id} is a room "
                "of several locks; choose another agent or other levels"
            )
    if unknown := sorted(set(config.options) - set(kind.Options.model_fields)):
        known = ", ".join(kind.Options.model_fields) or "none"
        raise UserError(f"{config.agent} has no option {unknown[0]!r}; its options: {known}")
    agent = build_agent(config, resources.backend)
    record = RunRecord(
        version=1,
        config=config,
        planned=len(indices),
        # Tuples become lists, as they will be when the file is read again.
        agent=json.loads(json.dumps(agent.identity())),
        model=config.model and resources.backend(config.model).info,
        captioner=config.captioner and resources.backend(config.captioner).info,
        levels=describe_levels(levels),
    )
    return Plan(config, levels, indices, agent, record)


def earlier_record(folder: Path, record: RunRecord) -> RunRecord | None:
    """The record of the run that this one resumes. Any other run in the folder is refused."""
    if (folder / GRID_FILE).exists():
        raise UserError(f"{folder} holds a grid of runs; choose another folder")
    log = folder / LOG_FILE
    if not (folder / RUN_FILE).exists():
        for name in (LOG_FILE, SUMMARY_FILE):
            if (folder / name).exists():
                raise UserError(f"{folder} has a {name} but no {RUN_FILE}; choose another folder")
        return None
    earlier = load(RunRecord, folder / RUN_FILE)
    if not any(
        path.exists() and path.stat().st_size
        for path in (log, folder / CALIBRATION_FOLDER / LOG_FILE)
    ):
        # Nothing was played, as after a mistyped model name, so there is nothing to protect.
        return None
    if changes := list(differences(earlier.identity(), record.identity())):
        more = f"; and {len(changes) - 3} more" if len(changes) > 3 else ""
        raise UserError(
            f"{folder} holds a different run ({'; '.join(changes[:3])}{more}); "
            "repeat its settings to resume it, or choose another folder"
        )
    return earlier


def take_stock(folder: Path, plan: Plan) -> tuple[Tally, list[int]]:
    """The totals of the finished episodes, and the levels that are still to be played."""
    tally, waiting = Tally(), dict.fromkeys(plan.indices)
    for episode in read_episodes(folder / LOG_FILE):
        if episode.error is not None:
            continue
        if episode.index not in waiting:
            raise UserError(
                f"{folder} already holds {episode.level}, which is not among the "
                f"{len(plan.indices)} asked for; ask for more episodes, or choose another folder"
            )
        if plan.levels[episode.index].fingerprint() != episode.fingerprint:
            raise UserError(
                f"{folder} holds a run on other levels ({episode.level} has changed or moved in "
                "the order); choose another folder"
            )
        del waiting[episode.index]
        tally.add(episode)
    return tally, list(waiting)
