"""Suites: endless, reproducible streams of generated levels."""

import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, Literal, TypeVar, get_args, overload

from pydantic import ValidationError

from levels.errors import LevelError, explain
from levels.findings import Finding
from levels.frozen import Frozen
from levels.registry import Registry
from levels.schema import Level

Split = Literal["train", "calibration", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)

T = TypeVar("T")
Dials = TypeVar("Dials", bound=Frozen)


@dataclass(frozen=True)
class Draw:
    """One place in a suite: the names of the level to build, and its private randomness."""

    suite: str
    version: int
    split: Split
    index: int
    dials: str = ""
    salt: str = ""
    """Gives other rooms at the same places."""

    @property
    def family(self) -> str:
        place = f"{self.suite}/{self.version}/{self.split}/{self.index}"
        return f"{place}~{self.salt}" if self.salt else place

    @property
    def id(self) -> str:
        return f"{self.family}?{self.dials}" if self.dials else self.family

    def rng(self, purpose: str = "") -> random.Random:
        """A stream of its own for each purpose. Text seeds are hashed, so none overlap."""
        return random.Random(f"{self.family}#{purpose}")

    def from_mix(self, mix: Mapping[T, int]) -> T:
        """Pick a kind in the given proportions.

        The test split follows them exactly, interleaved so that every prefix is a fair sample.
        The others draw independently, because calibration rooms must be exchangeable.
        """
        if self.split != "test":
            return self.rng("mix").choices(list(mix), list(mix.values()))[0]
        order = _interleave(tuple(mix.values()))
        return list(mix)[order[self.index % len(order)]]


@lru_cache(maxsize=32)
def _interleave(counts: tuple[int, ...]) -> list[int]:
    places = [((n + 0.5) / count, kind) for kind, count in enumerate(counts) for n in range(count)]
    return [kind for _, kind in sorted(places)]


@dataclass(frozen=True)
class Suite(Generic[Dials]):
    """A level generator. Any change to what it builds needs a new `version`."""

    name: str
    version: int
    build: Callable[[Draw, Dials], Level]
    dials: type[Dials]
    """The options that it takes. `Frozen` itself stands for none."""
    test_size: int = 100
    train_size: int = 10_000
    calibration_size: int = 1_000
    checks: "Callable[[SuiteLevels, int], Iterable[Finding]] | None" = None
    """What `escape levels check` runs, given the levels and how many of them to draw."""


BUILT_IN_SUITES = (
    *("starter", "cvqa", "cpvqa", "figures"),
    *("rooms", "sentences", "scenes", "perception"),
)
_SUITES: Registry[Suite[Any]] = Registry(
    "suite", {name: f"levels.suites.{name}:SUITE" for name in BUILT_IN_SUITES}
)


def register_suite(suite: Suite[Any]) -> None:
    """Each version of a suite is registered by itself."""
    _SUITES.register(versioned(suite.name, suite.version), suite)


def versioned(name: str, version: object) -> str:
    """What tells versions apart in the registry and in tables: `cpvqa`, `cpvqa@2`."""
    return name if version == 1 else f"{name}@{version}"


def suite_names() -> list[str]:
    return list(dict.fromkeys(key.partition("@")[0] for key in _SUITES.names()))


def suite_versions(name: str) -> list[int]:
    """Oldest first. A suite that is not registered has none."""
    keys = (key.partition("@") for key in _SUITES.names())
    return sorted(int(version or 1) for known, _, version in keys if known == name)


def find_suite(name: str) -> Suite[Any]:
    """`cpvqa` is the newest version, and `cpvqa@1` the first."""
    bare, pinned, wanted = name.partition("@")
    if versions := suite_versions(bare):
        if pinned and wanted not in map(str, versions):
            known = ", ".join(map(str, versions))
            raise LevelError(f"suite {bare} has no version {wanted!r}; its versions: {known}")
        name = versioned(bare, int(wanted or versions[-1]))
    if not isinstance(suite := _SUITES.get(name), Suite):
        raise LevelError(f"{name!r} is not a Suite")
    return suite


def at_version(written: str, name: object, version: object) -> str:
    """Hold `cpvqa,clues=2` to the version of a stored result, if a newer one has come since."""
    bare, comma, dials = written.partition(",")
    older = suite_versions(bare.strip())[:-1] if bare.strip() == name else []
    return next((f"{name}@{each}{comma}{dials}" for each in older if each == version), written)


class SuiteLevels(Sequence[Level]):
    """The levels of one split, each built when it is asked for."""

    def __init__(self, suite: Suite[Any], split: Split, size: int, dials: Any) -> None:
        self.suite, self.split, self.dials, self._size = suite, split, dials, size
        changed = sorted(dials.model_dump(mode="json", exclude_defaults=True).items())
        self._dials_text = ",".join(f"{name}={value}" for name, value in changed)

    def __len__(self) -> int:
        return self._size

    @overload
    def __getitem__(self, index: int) -> Level: ...
    @overload
    def __getitem__(self, index: slice) -> list[Level]: ...
    def __getitem__(self, index: int | slice) -> Level | list[Level]:
        if isinstance(index, slice):
            return [self[place] for place in range(self._size)[index]]
        return self.suite.build(self.draw(index), self.dials)

    def narrowed(self, **dials: Any) -> "SuiteLevels":
        """The same places of the same split, with more dials set."""
        return SuiteLevels(self.suite, self.split, self._size, self.dials.model_copy(update=dials))

    def draw(self, index: int) -> Draw:
        place = range(self._size)[index]
        return Draw(self.suite.name, self.suite.version, self.split, place, self._dials_text)


def load_suite(
    name: str, split: str = "test", size: int | None = None, **dials: Any
) -> SuiteLevels:
    """Open a split. Dials are keywords, or follow the name: `cpvqa,clues=2,decoys=1`."""
    name, *settings = (part.strip() for part in name.split(","))
    suite = find_suite(name)
    if split not in SPLITS:
        raise LevelError(f"unknown split {split!r}; choose {', '.join(SPLITS)}")
    if size is not None and size < 1:
        raise LevelError(f"a split needs at least one level, not {size}")
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise LevelError(f"suite {name}: write each dial as name=value, not {setting!r}")
        dials.setdefault(key.strip(), value.strip())
    if unknown := sorted(set(dials) - set(suite.dials.model_fields)):
        known = ", ".join(suite.dials.model_fields) or "none"
        raise LevelError(f"suite {name} has no dial {unknown[0]!r}; its dials: {known}")
    try:
        chosen = suite.dials.model_validate(dials)
    except ValidationError as error:
        several = any(re.search(r"\w(\.\.|[+|])\w", str(value)) for value in dials.values())
        hint = "; a range or a list of values makes a grid, which is for `escape run`" * several
        raise LevelError(f"suite {name}: {explain(error)}{hint}") from error
    return SuiteLevels(suite, split, size or getattr(suite, f"{split}_size"), chosen)
