"""Write an export into its folder, or resume that."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from agents.prompts import Prompts
from escape_eval.batch.progress import progress_shown
from escape_eval.export.rows import Made
from escape_eval.export.shards import (
    RECORD_FILE,
    SHARD_EPISODES,
    ExportRecord,
    shard_file,
    write_shard,
)
from escape_eval.export.workers import Job, made_here, made_on_ray
from escape_eval.extras import require_extra
from escape_eval.log import Episode
from escape_eval.store.config import RunConfig
from escape_eval.store.files import load, locked, save
from escape_eval.store.folder import refuse_orphans, require_same
from escape_eval.store.matching import PLAYED
from escape_eval.store.reader import Run
from escape_eval.store.record import describe_levels
from escape_eval.store.summary import Tally
from levels.errors import UserError

logger = logging.getLogger("escape_eval")

# Files keep the ids of the suite or corpus that they came from.
_HELD_OUT_ID = re.compile(r"[^/]+/\d+/(test|calibration)/\d|nlvr/(test|dev)-")


@dataclass(frozen=True)
class Selection:
    """The episodes to export. `jobs` reads them afresh, so that none is kept in memory."""

    config: RunConfig
    jobs: Callable[[], Iterable[Job]]


def demonstrations(config: RunConfig) -> Selection:
    indices = config.planned(config.open_levels())
    return Selection(config, lambda: ((index, None) for index in indices))


def logged_episodes(run: Run, successful: bool, most: int | None) -> Selection:
    def jobs() -> Iterator[Job]:
        finished = (one for one in run.episodes() if one.error is None and one.steps)
        return islice(((one.index, one) for one in finished if one.strict or not successful), most)

    return Selection(run.config, jobs)


def export(
    selection: Selection,
    folder: Path,
    *,
    tools: bool = True,
    allow_test: bool = False,
    ray: str | None = None,
    workers: int | None = None,
) -> ExportRecord:
    require_extra("export", "datasets", "exporting")
    planned = _plan(selection, tools, allow_test)
    with locked(folder):
        record = _resumed(folder, planned)
        save(folder / RECORD_FILE, record)
        done = len(record.rows) * SHARD_EPISODES
        if done >= record.episodes:
            return record
        if done:
            logger.info("resuming: %d of %d episodes are exported", done, record.episodes)
        what = selection.config, tools, islice(selection.jobs(), done, None)
        try:
            with (
                closing(made_on_ray(*what, ray, workers) if ray else made_here(*what)) as made,
                progress_shown(Tally(), record.episodes - done, True) as advance,
            ):
                for _ in range(done, record.episodes, SHARD_EPISODES):
                    rows = _rows(islice(made, SHARD_EPISODES), advance)
                    count = write_shard(shard_file(folder, len(record.rows)), rows)
                    record = record.model_copy(update={"rows": (*record.rows, count)})
                    save(folder / RECORD_FILE, record)
        except (KeyboardInterrupt, OSError) as error:
            error.add_note(f"{sum(record.rows)} rows are in {folder}, and the same command resumes")
            raise
    return record


def _rows(made: Iterable[Made], advance: Callable[[Episode], None]) -> Iterator[dict[str, Any]]:
    for episode, row in made:
        advance(episode)
        if row:
            yield row


def _plan(selection: Selection, tools: bool, allow_test: bool) -> ExportRecord:
    config, content, count = selection.config, hashlib.sha256(), 0
    levels, own = config.open_levels(), config.source.suite is None
    if not (allow_test or own or config.source.split == "train"):
        raise _held_out(f"these rooms are of the {config.source.split} split")
    for index, logged in selection.jobs():
        level = levels[index] if own else None
        if level and not allow_test and (found := _HELD_OUT_ID.match(level.id)):
            raise _held_out(f"{level.id} is of a {found[1] or found[2]} split")
        actions = logged and [step.action for step in logged.steps]
        content.update(ascii((index, level and level.fingerprint(), actions)).encode())
        count += 1
    if not count:
        raise UserError("the run has no such episode to export")
    settings = config.model_dump(mode="json", include=PLAYED | {"agent"}) | {
        "levels": describe_levels(levels),
        "episodes": f"{count} ({content.hexdigest()[:12]})",
        "tools": tools,
        "prompts": Prompts().select(["chat_"]),
    }
    return ExportRecord(version=1, settings=settings, episodes=count)


def _held_out(cause: str) -> UserError:
    return UserError(
        f"{cause}, and a model that learns them cannot be scored on them; "
        "use the train split, or pass --allow-test"
    )


def _resumed(folder: Path, planned: ExportRecord) -> ExportRecord:
    if not (folder / RECORD_FILE).exists():
        others = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
        refuse_orphans(folder, RECORD_FILE, others)
        return planned
    earlier = load(ExportRecord, folder / RECORD_FILE)
    if earlier.rows:
        require_same(folder, "export", earlier.settings, planned.settings)
    return planned.model_copy(update={"rows": _still_there(folder, earlier.rows)})


def _still_there(folder: Path, rows: Sequence[int]) -> tuple[int, ...]:
    """A shard that was deleted is written again, with those after it."""
    kept = takewhile(lambda one: not one[1] or shard_file(folder, one[0]).exists(), enumerate(rows))
    return tuple(count for _, count in kept)
