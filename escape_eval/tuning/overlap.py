"""Keep the levels that an adapter has seen out of runs and calibrations, or count them."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from escape_eval.calibration.families import identify, own_families, shared_rooms
from escape_eval.calibration.schema import RoomId
from escape_eval.tuning.record import TuneRecord, read_record
from levels.errors import LevelError
from levels.schema import Level

if TYPE_CHECKING:
    from escape_eval.runs.config import RunConfig

logger = logging.getLogger("escape_eval")


def unseen(config: "RunConfig", levels: Sequence[Level], indices: Sequence[int]) -> Sequence[int]:
    """Those that the adapter was not trained or validated on; or all, if none would be left."""
    seen = _among(levels, indices, _seen(config))
    return [index for index in indices if index not in seen] or indices


def unseen_families(config: "RunConfig", levels: Sequence[Level]) -> list[list[int]]:
    """A user's families to calibrate on: rooms seen in training are not like fresh ones."""
    seen = _among(levels, range(len(levels)), _seen(config))
    return [family for family in own_families(levels) if seen.isdisjoint(family)]


def count_trained(config: "RunConfig", levels: Sequence[Level], indices: Sequence[int]) -> int:
    """How many of the levels to be played were trained on. It tells the user, too."""
    records, source = _records(config), config.source
    if source.suite is not None and source.split != "train":
        # A suite's other splits can reach an adapter only as exported files.
        records = [record for record in records if record.levels["suite"] is None]
    trained = _among(levels, indices, [room for record in records for room in record.training])
    if trained:
        message = "the adapter was trained on %d of these %d levels, so the score is not held out"
        logger.warning(message, len(trained), len(indices))
    elif source.suite is None and config.indices is None:
        seen = _among(levels, range(len(levels)), _seen(config))
        if left_out := len(seen.difference(indices)):
            logger.info("leaving out %d levels that the adapter has seen", left_out)
    return len(trained)


def _records(config: "RunConfig") -> list[TuneRecord]:
    folders = {spec.options.get("adapter") or spec.adapter for spec in config.specs}
    found = (read_record(Path(str(folder)).expanduser()) for folder in folders if folder)
    return [record for record in found if record is not None]


def _seen(config: "RunConfig") -> list[RoomId]:
    return [room for record in _records(config) for room in (*record.training, *record.validation)]


def _among(levels: Sequence[Level], indices: Iterable[int], known: list[RoomId]) -> set[int]:
    """The indices of levels that are known rooms, or copies or variants of them."""
    if not known:
        return set()
    rooms = {}
    for index in indices:
        try:
            rooms[index] = identify(levels[index])
        except LevelError:
            continue  # The run reports it.
    shared = set(shared_rooms(known, rooms.values()))
    return {index for index, room in rooms.items() if room in shared}
