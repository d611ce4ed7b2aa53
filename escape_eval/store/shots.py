"""A run's k-shot examples."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from agents.options import ModelOptions
from agents.shots import Shots, shuffled
from escape_eval.store.families import own_families, split_families
from levels.errors import LevelError
from levels.loading import load_levels
from levels.nlvr import NlvrLevels
from levels.schema import Level
from levels.source import Source
from levels.suite import SuiteLevels, at_version, load_suite, suite_names

Columns = tuple[tuple[str, str], ...]


def choose_shots(options: ModelOptions, source: Source, levels: Sequence[Level]) -> Shots:
    columns = tuple((source.columns or {}).items())
    origin = options.shots_from
    if origin and isinstance(levels, SuiteLevels):
        origin = at_version(origin, levels.suite.name, levels.suite.version)
    return _choose(levels, options.shots, origin, options.shots_seed, columns)


# Choosing may read every level, and each worker thread asks.
@lru_cache(maxsize=4)
def _choose(
    levels: Sequence[Level], count: int, origin: str | None, seed: int, columns: Columns
) -> Shots:
    pool = _open(origin, columns) if origin else levels
    return Shots(pool, count, seed, _families(pool, seed))


def _open(name: str, columns: Columns) -> Sequence[Level]:
    suite = name.partition(",")[0].strip()
    try:
        if suite.partition("@")[0] in suite_names() or (
            ":" in suite and not Path(name).expanduser().exists()
        ):
            return load_suite(name, "train")
        return load_levels(name, dict(columns) if Path(name).expanduser().is_file() else None)
    except LevelError as error:
        raise LevelError(f"shots_from takes a suite or a path to levels: {error}") from error


def _families(pool: Sequence[Level], seed: int) -> list[Sequence[int]] | None:
    """A user's train share comes first, because no calibration or test uses it."""
    if isinstance(pool, SuiteLevels | NlvrLevels):
        return None
    families = own_families(pool)
    train = split_families(families)["train"]
    return [*shuffled(train, seed), *shuffled(families[len(train) :], seed)]
