"""Make rows in order, here or on Ray. Only a few are in memory at a time."""

import os
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice, starmap
from pathlib import Path

from escape_eval.batch.cluster import share_out
from escape_eval.batch.ray_start import start_ray
from escape_eval.export.rows import Made, RowMaker
from escape_eval.log import Episode
from escape_eval.store.config import RunConfig
from levels.errors import UserError

Job = tuple[int, Episode | None]


def made_here(config: RunConfig, tools: bool, jobs: Iterable[Job]) -> Generator[Made, None, None]:
    yield from starmap(RowMaker(config, tools).make, jobs)


def made_on_ray(
    config: RunConfig, tools: bool, jobs: Iterable[Job], address: str, workers: int | None
) -> Generator[Made, None, None]:
    """Rows come back to this process, so the machines need share no files."""
    ray, connected_here = start_ray(address)
    try:
        count, request = share_out(ray.cluster_resources(), [], workers, None)
        task, shared = ray.remote(**request)(_make), (config.model_dump_json(), tools, Path.cwd())
        started = (task.remote(*shared, *job) for job in jobs)
        waiting = deque(islice(started, count))
        while waiting:
            try:
                made = ray.get(waiting.popleft())
            except ray.exceptions.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                raise UserError(f"a Ray worker failed: {cause}") from error
            if isinstance(made, UserError):
                raise made
            waiting.extend(islice(started, 1))
            yield made
    finally:
        if connected_here:
            ray.shutdown()


@lru_cache(maxsize=1)
def _maker(config: str, tools: bool) -> RowMaker:
    return RowMaker(RunConfig.model_validate_json(config), tools)


def _make(
    config: str, tools: bool, folder: Path, index: int, logged: Episode | None
) -> Made | UserError:
    # Relative paths and `module:Name` mean what they mean to the user.
    with suppress(OSError):
        os.chdir(folder)
    try:
        return _maker(config, tools).make(index, logged)
    except UserError as error:
        # Ray would wrap it, and put a traceback in its message.
        return error
