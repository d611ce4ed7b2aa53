"""Play a run into its folder, or resume it."""

import os
from pathlib import Path

from escape_eval.batch.launch import Listener, play_plan
from escape_eval.batch.resources import Resources, borrowed
from escape_eval.runs.stopping import plan_run
from escape_eval.store.config import RunConfig
from escape_eval.store.files import as_path, check_writable
from escape_eval.store.folder import earlier_record, like_folder, take_stock
from escape_eval.store.summary import Summary
from levels.errors import UserError


def check_config(config: object) -> None:
    if not isinstance(config, RunConfig):
        raise UserError("a config must be a RunConfig; escape_eval.run takes plain values")


def execute(
    config: RunConfig,
    folder: str | os.PathLike[str],
    resources: Resources | None = None,
    *,
    on_episode: Listener | None = None,
    progress: bool = False,
) -> Summary:
    """Play the episodes that the folder lacks or that failed, and summarise them all.

    A failed episode is logged and counted in `Summary.errors`. What stops the whole run (a bad
    key, `BudgetSpent`, Ctrl-C, a full disk) is raised, and the same call resumes it later.
    `on_episode` gets each new episode once it is on disk, in the calling thread.
    """
    check_config(config)
    folder = as_path(folder)
    check_writable(folder)
    with borrowed(resources) as resources:
        plan = plan_run(like_folder(config, folder), resources)
        return play_plan(plan, folder, resources, on_episode, progress)


def rehearse(config: RunConfig, folder: Path, resources: Resources) -> None:
    """Raise what `execute` would raise before its first episode. Nothing is written."""
    plan = plan_run(like_folder(config, folder), resources)
    earlier_record(folder, plan.record)
    if not plan.before:
        take_stock(folder, plan.levels, plan.indices)
