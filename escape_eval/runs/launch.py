"""Play a run into its folder, or resume it."""

import logging
import os
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from escape_eval.log import Episode
from escape_eval.runs.config import RunConfig
from escape_eval.runs.inherited import like_folder
from escape_eval.runs.journal import appending, tidy
from escape_eval.runs.meter import Meter
from escape_eval.runs.plan import RunPlan, earlier_record, make_plan, take_stock
from escape_eval.runs.player import takes_rule
from escape_eval.runs.progress import progress_shown
from escape_eval.runs.reader import Run
from escape_eval.runs.record import Launch, RunRecord, installed_versions
from escape_eval.runs.resources import Resources
from escape_eval.runs.storage import LOG_FILE, RUN_FILE, SUMMARY_FILE, check_writable, locked, save
from escape_eval.runs.summary import Summary
from escape_eval.runs.user_code import code_digests, warn_of_edits

logger = logging.getLogger("escape_eval")

Listener = Callable[[Episode], None]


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
    folder = Path(folder).expanduser()
    check_writable(folder)
    with ExitStack() as stack:
        resources = resources or stack.enter_context(Resources())
        plan = _prepare(like_folder(config, folder), resources)
        resources.check(config)
        stack.enter_context(locked(folder))
        earlier = earlier_record(folder, plan.record)
        if plan.must_calibrate:
            from escape_eval.runs.stopping import calibrate_first

            if earlier is None:
                # From here on the folder is this run's.
                save(folder / RUN_FILE, plan.record)
            plan = calibrate_first(plan, folder, resources, progress)
        plan = plan.with_record(launches=earlier.launches if earlier else ())
        summary = _play(plan, folder, resources, on_episode, progress)
    for warning in filter(None, (summary.fallback_warning(), *summary.spending_warnings())):
        logger.warning("%s", warning)
    if plan.calibration is not None:
        from escape_eval.runs.stopping import warn_of_drift

        warn_of_drift(plan.calibration, folder)
    return summary


def rehearse(config: RunConfig, folder: Path, resources: Resources) -> None:
    """Raise what `execute` would raise before its first episode. Nothing is written."""
    plan = _prepare(like_folder(config, folder), resources)
    earlier_record(folder, plan.record)
    if not plan.must_calibrate:
        take_stock(folder, plan.levels, plan.indices)


def _prepare(config: RunConfig, resources: Resources) -> RunPlan:
    if config.calibration is None or not takes_rule(config.agent):
        return make_plan(config.model_copy(update={"calibration": None}), resources)
    # Calibration is itself built on runs.
    from escape_eval.runs.stopping import plan_with_rule

    return plan_with_rule(config, config.calibration, resources)


def _play(
    plan: RunPlan,
    folder: Path,
    resources: Resources,
    on_episode: Listener | None,
    progress: bool,
) -> Summary:
    tally, waiting = take_stock(folder, plan.levels, plan.indices)
    record = plan.record
    code = code_digests(plan.config, *resources.model_code(plan.config.specs))
    warn_of_edits(record.launches, code, folder)
    if not waiting:
        return _wrap_up(folder, record)
    if finished := len(plan.indices) - len(waiting):
        logger.info("resuming: %d of %d episodes are finished", finished, len(plan.indices))
    meter = Meter(folder, record, Launch(versions=installed_versions(), code=code), resources)
    # If the process is killed, no stale figures may stay behind.
    (folder / SUMMARY_FILE).unlink(missing_ok=True)
    tidy(folder / LOG_FILE, keep_errors=False)
    try:
        with (
            meter,
            appending(folder / LOG_FILE) as append,
            progress_shown(tally, len(plan.indices), progress) as advance,
            closing(resources.play(plan.config, plan.levels, waiting, plan.rule)) as episodes,
        ):
            for episode in episodes:
                append(episode)
                meter.count_episode()
                advance(episode)
                if on_episode:
                    on_episode(episode)
    except BaseException as error:
        saved = finished + meter.episodes
        # On a full disk this fails too, and the first failure is the one to report.
        with suppress(OSError):
            # Ctrl-C can fall between writing an episode and counting it.
            summary = _wrap_up(folder, meter.final_record())
            saved = summary.episodes + summary.errors
        error.add_note(
            f"{saved} of {len(plan.indices)} episodes are saved in {folder}, "
            "and the same command resumes the run"
        )
        raise
    return _wrap_up(folder, meter.final_record())


def _wrap_up(folder: Path, record: RunRecord) -> Summary:
    save(folder / RUN_FILE, record)
    summary = Run(folder, record).summary()
    save(folder / SUMMARY_FILE, summary)
    tidy(folder / LOG_FILE)
    return summary
