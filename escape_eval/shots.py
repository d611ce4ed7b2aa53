"""A run's k-shot examples, and the levels that remain to be played beside them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from agents.catalog import agent_class
from agents.options import ModelOptions
from agents.shots import Shots, shuffled
from levels.errors import LevelError, UserError
from levels.loading import load_levels
from levels.nlvr import NlvrLevels
from levels.schema import Level
from levels.suite import SuiteLevels, at_version, load_suite, suite_names

if TYPE_CHECKING:
    from escape_eval.runs.config import RunConfig

Columns = tuple[tuple[str, str], ...]

_SUITE_LEVELS_CHECKED = 20


def shots_of(config: "RunConfig", levels: Sequence[Level]) -> Shots | None:
    """None for a run with no examples. `levels` is what `config.open_levels` gave."""
    if not config.options.get("shots"):
        return None
    options = agent_class(config.agent).Options.model_validate(config.options)
    if not isinstance(options, ModelOptions) or not options.shots:
        return None
    columns = tuple((config.source.columns or {}).items())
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
    # Calibration is itself built on runs.
    from escape_eval.calibration.families import own_families, split_families

    families = own_families(pool)
    train = split_families(families)["train"]
    return [*shuffled(train, seed), *shuffled(families[len(train) :], seed)]


def playable(config: "RunConfig", levels: Sequence[Level], indices: Sequence[int]) -> Sequence[int]:
    """The first `config.episodes` of `indices` that are no examples, and the rest of a last group.

    Consistency over part of an NLVR group would be inflated.
    """
    chosen = indices[: config.episodes]
    if shots := shots_of(config, levels):
        if config.source.suite is None:
            chosen = list(islice(_without_examples(shots, levels, indices), config.episodes))
        else:
            for index in chosen[:_SUITE_LEVELS_CHECKED]:
                shots.for_level(levels[index])
        if not chosen:
            raise UserError("the examples take all of these levels; name others with shots_from")
    if isinstance(levels, NlvrLevels) and chosen:
        group = next(group for group in levels.groups if chosen[-1] in group)
        if rest := [index for index in group if index > chosen[-1] and index in indices]:
            return list(dict.fromkeys([*chosen, *rest]))
    return chosen


def _without_examples(
    shots: Shots, levels: Sequence[Level], indices: Iterable[int]
) -> Iterable[int]:
    for index in indices:
        try:
            level = levels[index]
        except LevelError:
            # The run logs it as an error.
            yield index
            continue
        if not shots.is_held_apart(level):
            shots.for_level(level)
            yield index
