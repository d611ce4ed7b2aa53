"""A result folder's life cycle: see what it holds, resume that or refuse, and write it up."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from escape_eval.store.config import RunConfig
from escape_eval.store.files import (
    CALIBRATION_FOLDER,
    GRID_FILE,
    LOG_FILE,
    PLAYING_FILE,
    RUN_FILE,
    SUMMARY_FILE,
    load,
    save,
)
from escape_eval.store.journal import read_episodes, tidy
from escape_eval.store.matching import differences
from escape_eval.store.record import RunRecord
from escape_eval.store.summary import Summary, Tally, summarise
from levels.errors import UserError
from levels.schema import Level


def like_folder(config: RunConfig, folder: Path) -> RunConfig:
    """The config that goes on with the run in this folder, if there is one.

    A default or a suite's version that came after a stored run does not change that run.
    """
    if not ((folder / RUN_FILE).is_file() and has_episodes(folder)):
        return config
    earlier = load(RunRecord, folder / RUN_FILE)
    config = config.as_stored(earlier.levels)
    config = _with_earlier_prices(config, earlier.config)
    # What the user chose must be repeated, like any other setting.
    return config if "reask" in earlier.config.options else like(config, earlier.agent)


def like(config: RunConfig, identity: Mapping[str, object]) -> RunConfig:
    """Ask again only if the agent with this identity did. The first one inherited from stands."""
    if config.inherited_reask is not None:
        return config
    return config.model_copy(update={"inherited_reask": bool(identity.get("reask"))})


def _with_earlier_prices(config: RunConfig, earlier: RunConfig) -> RunConfig:
    """A resumed run keeps its prices unless it is given others."""
    priced = {}
    for role in ("model", "captioner"):
        now, before = getattr(config, role), getattr(earlier, role)
        if now and before and now.name == before.name and now.price is None:
            priced[role] = now.model_copy(update={"price": before.price})
    return config.model_copy(update=priced)


def has_episodes(folder: Path) -> bool:
    logs = (folder / LOG_FILE, folder / CALIBRATION_FOLDER / LOG_FILE, folder / PLAYING_FILE)
    return any(log.exists() and log.stat().st_size for log in logs)


def earlier_record(folder: Path, record: RunRecord) -> RunRecord | None:
    """The record of the run that this one resumes. Any other run in the folder is refused."""
    if (folder / GRID_FILE).exists():
        raise UserError(f"{folder} holds a grid of runs; choose another folder")
    if not (folder / RUN_FILE).exists():
        refuse_orphans(folder, RUN_FILE, (LOG_FILE, SUMMARY_FILE))
        return None
    earlier = load(RunRecord, folder / RUN_FILE)
    if not has_episodes(folder):
        # Nothing was played, as after a mistyped model name, so there is nothing to protect.
        return None
    require_same(folder, "run", earlier.identity(), record.identity())
    return earlier


def require_same(folder: Path, kind: str, before: object, now: object) -> None:
    """`before` and `now` are the identities of what is stored and of what would resume it."""
    if changes := list(differences(before, now)):
        more = f"; and {len(changes) - 3} more" if len(changes) > 3 else ""
        raise UserError(
            f"{folder} holds a different {kind} ({'; '.join(changes[:3])}{more}); "
            "repeat its settings to resume it, or choose another folder"
        )


def refuse_orphans(folder: Path, record_file: str, names: Iterable[str]) -> None:
    """For a folder that has no record. These files would be overwritten."""
    if found := next((name for name in names if (folder / name).exists()), None):
        raise UserError(f"{folder} has {found} but no {record_file}; choose another folder")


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


def write_up(folder: Path, record: RunRecord) -> Summary:
    save(folder / RUN_FILE, record)
    summary = summarise(record, read_episodes(folder / LOG_FILE), folder)
    save(folder / SUMMARY_FILE, summary)
    tidy(folder / LOG_FILE)
    return summary
