"""Deal families of levels to validation and training, and leave the rest for testing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from escape_eval.store.families import own_families, suite_families
from levels.errors import UserError
from levels.frozen import Frozen
from levels.schema import Level
from levels.source import Source

MAX_FAMILIES = 100_000
_MAX_SKIPPED = 200
_SUITE_TRAINING, _VALIDATION, _HELD_OUT = 200, 20, 0.2


class Sizes(Frozen):
    """Counts are of families: a room with its variants, or the images of an NLVR sentence."""

    training: int | None = Field(default=None, ge=1, le=MAX_FAMILIES)
    validation: int | None = Field(default=None, ge=0, le=MAX_FAMILIES)
    hold_out: float | None = Field(default=None, ge=0, lt=1)
    without: tuple[str, ...] | None = None
    """Tags, as "theme=crypt", of levels that are neither trained nor validated on."""


@dataclass(frozen=True)
class Shares:
    source: Sequence[Level]
    training: list[Level]
    validation: list[Level]


class _TagFilter:
    def __init__(self, unwanted: Sequence[str]) -> None:
        self._unwanted, self._found, self._in_a_row = set(unwanted), set[str](), 0

    def __call__(self, level: Level) -> bool:
        tags = self._unwanted.intersection(f"{name}={value}" for name, value in level.tags)
        self._found |= tags
        self._in_a_row = self._in_a_row + 1 if tags else 0
        if self._in_a_row == _MAX_SKIPPED:
            raise UserError(f"--without skips {_MAX_SKIPPED} levels in a row, and may leave none")
        return not tags

    def require_all_found(self) -> None:
        """A misspelt tag would hold nothing out."""
        if missing := self._unwanted - self._found:
            raise UserError(f"--without {min(missing)} skips nothing: none of these has that tag")


def deal(source: Source, sizes: Sizes) -> Shares:
    """Validation comes first, so it stays the same when the training set grows."""
    validation = _VALIDATION if sizes.validation is None else sizes.validation
    keep = _TagFilter(sizes.without or ())
    if source.suite is not None:
        if source.split != "train":
            raise UserError(f"tune on a suite's train split; its {source.split} split is held out")
        if sizes.hold_out is not None:
            raise UserError("--hold-out is for your own levels; a suite has a test split")
        levels = source.model_copy(update={"size": 100 * MAX_FAMILIES}).open()
        families = suite_families(levels, validation + (sizes.training or _SUITE_TRAINING), keep)
    else:
        levels = source.open()
        families = own_families(levels)
        total, share = len(families), _HELD_OUT if sizes.hold_out is None else sizes.hold_out
        families = families[: total - math.ceil(round(share * total, 6))]
        families = [kin for kin in families if all(keep(levels[index]) for index in kin)]
        if sizes.validation is None:
            validation = min(validation, len(families) // 10)
        wanted = sizes.training or 1
        if validation + wanted > len(families):
            raise UserError(
                f"these levels have {total} families, too few to hold out {total - len(families)}, "
                f"validate on {validation} and train on {wanted}; add levels, or lower "
                "--hold-out, --validation-rooms or --rooms"
            )
    keep.require_all_found()
    chosen = families[validation:][: sizes.training]
    return Shares(
        levels,
        training=[levels[index] for family in chosen for index in family],
        validation=[levels[index] for family in families[:validation] for index in family],
    )
