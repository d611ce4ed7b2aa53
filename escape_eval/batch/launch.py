"""Play a run into its folder, or resume it."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from escape_eval.batch.meter import Meter
from escape_eval.batch.pace import Waiting
from escape_eval.batch.plan import RunPlan
from escape_eval.batch.progress import progress_shown
from escape_eval.batch.resources import Resources
from escape_eval.batch.user_code import code_digests, warn_of_edits
from escape_eval.log import Episode
from escape_eval.store.files import LOG_FILE, RUN_FILE, SUMMARY_FILE, locked, save
from escape_eval.store.folder import earlier_record, take_stock, write_up
from escape_eval.store.journal import appending, read_episodes, tidy
from escape_eval.store.record import Launch, installed_versions
from escape_eval.store.summary import Summary

logger = logging.getLogger("escape_eval")

Listener = Callable[[Episode], object]


def play_plan(
    plan: RunPlan, folder: Path, resources: Resources, on_episode: Listener | None, progress: bool
) -> Summary:
    """Play what the folder lacks of the plan, and summarise all of it."""
    resources.check(plan.config)
    with locked(folder):
        earlier = earlier_record(folder, plan.record)
        if plan.before:
            if earlier is None:
                # From here on the folder is this run's.
                save(folder / RUN_FILE, plan.record)
            plan = plan.before(plan, folder, progress)
        plan = plan.with_record(launches=earlier.launches if earlier else ())
        summary = _play(plan, folder, resources, on_episode, progress)
    for warning in filter(None, (summary.fallback_warning(), *summary.spending_warnings())):
        logger.warning("%s", warning)
    if plan.after:
        plan.after(folder)
    return summary


def _play(
    plan: RunPlan,
    folder: Path,
    resources: Resources,
    on_episode: Listener | None,
    progress: bool,
) -> Summary:
    course = plan.course(read_episodes(folder / LOG_FILE)) if plan.course else None
    tally, missing = take_stock(
        folder, plan.levels, plan.indices if course is None else course.taken
    )
    waiting: Waiting = missing if course is None else course
    record = plan.record
    code = code_digests(plan.config, *resources.model_code(plan.config.specs))
    warn_of_edits(record.launches, code, folder)
    if not waiting:
        return write_up(folder, record)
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
                if course is not None:
                    course.note(episode)
                meter.count_episode()
                advance(episode)
                if on_episode:
                    on_episode(episode)
    except BaseException as error:
        saved = finished + meter.episodes
        # On a full disk this fails too, and the first failure is the one to report.
        with suppress(OSError):
            # Ctrl-C can fall between writing an episode and counting it.
            summary = write_up(folder, meter.final_record())
            saved = summary.episodes + summary.errors
        error.add_note(
            f"{saved} of {len(plan.indices)} episodes are saved in {folder}, "
            "and the same command resumes the run"
        )
        raise
    return write_up(folder, meter.final_record())
