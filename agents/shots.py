"""Choosing the solved examples of k-shot prompts. A harness does this, never the agent.

Examples have their labels spread evenly. They show the views that settle them, in the form in which
the agent's model gets views, and with a style other than "direct" their key steps too. A run on a
user's levels or NLVR leaves out the families that they come from. With `shots_from` it leaves out
only their copies and variants.

In a loop of your own, make `shots = Shots(levels, 5)` and an agent with `shots=5`. Set
`agent.examples = shots.for_level(level)` after each reset, and skip levels for which
`shots.is_held_apart(level)`.
"""

import hashlib
import math
import random
import threading
from collections.abc import Iterable, Sequence

from agents.examples import MAX_SHOTS, MAX_SHOTS_SEED, WorkedExample, asking_lock
from levels.errors import LevelError, UserError
from levels.nlvr import NlvrLevels
from levels.schema import Level
from levels.suite import SuiteLevels

# Far down the train split, past any level that a run or a fine-tuning can reach.
_FIRST_EXAMPLE = 10**9
_SEARCHED_PER_SHOT = 100

Kind = tuple[str, str]
Family = Sequence[int]


class Shots:
    """`count` examples for each kind of level (task and image type), each from another family.

    Every level of a kind gets the same ones in the same order, so a back end computes them once.
    A suite gives them from its train split, whichever split `levels` is. Other levels give up some
    of their `families` (lists of indices, the first preferred), which must then not be played.
    """

    def __init__(
        self,
        levels: Sequence[Level],
        count: int,
        seed: int = 0,
        families: Sequence[Family] | None = None,
    ) -> None:
        if not (1 <= count <= MAX_SHOTS and 0 <= seed <= MAX_SHOTS_SEED):
            raise UserError(f"shots must be 1 to {MAX_SHOTS}, and their seed 0 to {MAX_SHOTS_SEED}")
        self._levels, self._count, self._seed = levels, count, seed
        self._chosen: dict[Kind, list[tuple[Level, Family]]] = {}
        self._examples: dict[Kind, tuple[WorkedExample, ...]] = {}
        self._taken: set[str] = set()
        self._lock = threading.Lock()
        if isinstance(levels, SuiteLevels):
            first = _FIRST_EXAMPLE + seed * MAX_SHOTS * _SEARCHED_PER_SHOT
            places = range(first, first + count * _SEARCHED_PER_SHOT)
            self._levels = SuiteLevels(levels.suite, "train", places.stop, levels.dials)
            self._families: Sequence[Family] = [[place] for place in places]
            self.origin = self._levels[first].id
        else:
            self._families = _in_order(levels, seed) if families is None else families
            self.origin = self._choose_all()

    def for_level(self, level: Level) -> tuple[WorkedExample, ...]:
        """What to set as an agent's `examples` before it plays this level."""
        kind = _kind(level)
        with self._lock:
            if kind not in self._chosen:
                self._choose(kind)
        if kind not in self._examples:
            name, found = " ".join(filter(None, reversed(kind))), len(self._chosen[kind])
            lack = "only one label" if found == self._count else f"only {found}"
            raise UserError(
                f"{self._count} shots need as many {name} levels from different families, and "
                f"there are {lack}; ask for fewer, or name other levels with shots_from"
            )
        if self.is_held_apart(level):
            raise UserError(f"{level.id} is an example, or a variant of one; it cannot be played")
        return self._examples[kind]

    def is_held_apart(self, level: Level) -> bool:
        """Whether the level is an example, a copy of one, or in the family of one."""
        return not self._taken.isdisjoint((level.family, level.fingerprint()))

    def _choose_all(self) -> str:
        """Choose before any play, so that it is known what to hold apart. Returns their hash."""
        listed = self._families
        if not isinstance(self._levels, NlvrLevels):
            listed = [[place] for family in listed for place in family]
        for kind in sorted({_kind(self._levels[family[0]]) for family in listed}):
            self._choose(kind)
        marks = [level.fingerprint() for kind in self._examples for level, _ in self._chosen[kind]]
        return f"levels#{hashlib.sha256(' '.join(marks).encode()).hexdigest()[:20]}"

    def _choose(self, kind: Kind) -> None:
        rng = random.Random(f"{self._seed}/{kind}")
        chosen = self._chosen[kind] = []
        for balanced in (True, False):
            for family in self._families:
                if len(chosen) == self._count:
                    break
                for place in rng.sample(family, len(family)):
                    level = self._levels[place]
                    if _kind(level) == kind and self._adds_to(chosen, level, family, balanced):
                        chosen.append((level, family))
                        break
        one_label = kind[0] == "true_false" and len({_answer(level) for level, _ in chosen}) == 1
        if len(chosen) == self._count and not (one_label and self._count > 1):
            rng.shuffle(chosen)
            self._examples[kind] = tuple(WorkedExample(level) for level, _ in chosen)
            for kin in (self._levels[place] for _, family in chosen for place in family):
                self._taken |= {kin.family, kin.fingerprint()}

    def _adds_to(
        self, chosen: list[tuple[Level, Family]], level: Level, family: Family, balanced: bool
    ) -> bool:
        lock = asking_lock(level)
        if not (lock and lock.question):
            return False
        if any(family is kin or level.family == other.family for other, kin in chosen):
            return False
        labels = 2 if level.task == "true_false" else len(lock.question.options)
        alike = sum(_answer(other) == _answer(level) for other, _ in chosen)
        return not (balanced and labels and alike >= math.ceil(self._count / labels))


def _kind(level: Level) -> Kind:
    return level.task, dict(level.tags).get("image_type", "")


def _answer(level: Level) -> str:
    lock = asking_lock(level)
    return lock.solution.answer if lock and lock.solution else ""


def _in_order(levels: Sequence[Level], seed: int) -> list[Family]:
    if isinstance(levels, NlvrLevels):
        rest = levels.groups[: -len(levels.apart)]
        return [*shuffled(levels.apart, seed), *reversed(rest)]
    families: dict[str, list[int]] = {}
    for place, level in enumerate(levels):
        families.setdefault(level.family, []).append(place)
    if not families:
        raise LevelError("the list of levels is empty")
    return shuffled(families.values(), seed)


def shuffled(families: Iterable[Family], seed: int) -> list[Family]:
    listed = list(families)
    return random.Random(seed).sample(listed, len(listed))
