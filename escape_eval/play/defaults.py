"""What `escape play` chooses for a person who does not say."""

import logging
from contextlib import suppress
from pathlib import Path

from escape_eval.runs import RunConfig, RunRecord
from escape_eval.store.files import RUN_FILE, load
from levels.errors import LevelError

logger = logging.getLogger("escape_eval")

_LEVELS_SAMPLED = 5


def with_usual_zoom(config: RunConfig, folder: Path) -> RunConfig:
    """On for pictures that are shown smaller than they are. A resumed run keeps what it had."""
    if config.zoom is not None or config.source.path is None:
        return config
    if (folder / RUN_FILE).is_file():
        return config.model_copy(update={"zoom": load(RunRecord, folder / RUN_FILE).config.zoom})
    if not _shrinks_pictures(config):
        return config
    logger.info(
        "zoom is on, as pictures are larger than %d px; give --zoom to the agents that you compare",
        config.image_size,
    )
    return config.model_copy(update={"zoom": True})


def _shrinks_pictures(config: RunConfig) -> bool:
    levels, size = config.open_levels(), config.image_size
    for index in config.planned(levels)[:_LEVELS_SAMPLED]:
        # A level that is broken is reported when it is played.
        with suppress(LevelError):
            if any(max(view.picture.draw(size).size) > size for view in levels[index].views):
                return True
    return False
