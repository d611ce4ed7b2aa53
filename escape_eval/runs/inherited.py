"""A default or a suite's version that came after a stored run does not change that run."""

from collections.abc import Mapping
from pathlib import Path

from escape_eval.runs.config import RunConfig
from escape_eval.runs.plan import has_episodes
from escape_eval.runs.prices import with_earlier_prices
from escape_eval.runs.record import RunRecord
from escape_eval.runs.storage import RUN_FILE, load


def like_folder(config: RunConfig, folder: Path) -> RunConfig:
    """The config that goes on with the run in this folder, if there is one."""
    if not ((folder / RUN_FILE).is_file() and has_episodes(folder)):
        return config
    earlier = load(RunRecord, folder / RUN_FILE)
    config = config.as_stored(earlier.levels)
    config = with_earlier_prices(config, earlier.config)
    # What the user chose must be repeated, like any other setting.
    return config if "reask" in earlier.config.options else like(config, earlier.agent)


def like(config: RunConfig, identity: Mapping[str, object]) -> RunConfig:
    """Ask again only if the agent with this identity did. The first one inherited from stands."""
    if config.inherited_reask is not None:
        return config
    return config.model_copy(update={"inherited_reask": bool(identity.get("reask"))})
