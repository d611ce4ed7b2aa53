"""Play a rating into its folder, or resume it."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from escape_eval.batch.launch import play_plan
from escape_eval.batch.plan import RunPlan
from escape_eval.batch.resources import Resources, borrowed
from escape_eval.rating.climb import Climb, checked, rated
from escape_eval.rating.result import Rating, write_rating
from escape_eval.runs.stopping import plan_run
from escape_eval.store.config import RunConfig
from escape_eval.store.files import as_path, check_writable
from escape_eval.store.folder import like_folder

_CAVEAT = "a rating chooses its rungs as it goes, so its rooms are unlike a calibration's"


def rate(
    config: RunConfig,
    folder: str | os.PathLike[str],
    resources: Resources | None = None,
    *,
    progress: bool = False,
) -> Rating | None:
    """Like `execute`, but each room's rung follows from the results so far.

    It keeps `rating.json` up to date. None means that no episode finished.
    """
    folder = as_path(folder)
    config = checked(like_folder(config, folder))
    check_writable(folder)
    with borrowed(resources) as resources:
        plan = _on_ladder(plan_run(config, resources))
        play_plan(plan, folder, resources, lambda _: write_rating(folder), progress)
    return write_rating(folder)


def _on_ladder(plain: RunPlan) -> RunPlan:
    """A stop rule is still calibrated on the plain suite."""
    config, promise = rated(plain.config), plain.record.guarantee
    if promise:
        void = {"holds": False, "claim": "", "caveats": (*promise.caveats, _CAVEAT)}
        promise = promise.model_copy(update=void)

    def calibrate_first(_: RunPlan, folder: Path, progress: bool) -> RunPlan:
        assert plain.before
        return _on_ladder(plain.before(plain, folder, progress))

    return replace(
        plain,
        config=config,
        levels=config.open_levels(),
        course=partial(Climb, config),
        before=calibrate_first if plain.before else None,
        after=None,
    ).with_record(config=config, guarantee=promise)
