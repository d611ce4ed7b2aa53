"""What a mechanism made of things is, and the registry of them."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Literal, NamedTuple

from levels.puzzles.mechanism import Triple
from levels.question import DIGITS, LETTERS, Shortcut
from levels.scenes.ladder import Difficulty
from levels.scenes.spec import Thing
from levels.scenes.stages import FIELD


class Answers(NamedTuple):
    """The possible answers, all equally likely."""

    symbols: str = DIGITS
    length: int = 4
    repeats: bool = False

    @property
    def total(self) -> int:
        if self.repeats:
            return len(self.symbols) ** self.length - len(self.symbols)
        return math.perm(len(self.symbols), self.length) - (len(self.symbols) == self.length)

    def draw(self, rng: Random, *avoid: str) -> str:
        """Never the alphabet in its own order, nor one symbol throughout."""
        while True:
            picked = (rng.choices if self.repeats else rng.sample)(self.symbols, k=self.length)
            if (answer := "".join(picked)) not in (self.symbols, *avoid) and len(set(answer)) > 1:
                return answer


def orders(hard: Difficulty) -> Answers:
    """The answers of a sequence."""
    return Answers(LETTERS[: hard.length], hard.length)


class Sight(NamedTuple):
    """What one close-up shows."""

    text: str
    """Completes "scene7 shows ..."."""
    triples: Sequence[Triple]


class Prop(NamedTuple):
    """Things around the origin of a stage or of the lock's face, and a sight for each view."""

    things: Sequence[Thing]
    sights: Sequence[Sight | None]

    @property
    def needed(self) -> bool:
        return any(thing.needed for thing in self.things)


class Design(NamedTuple):
    props: Sequence[Prop]
    """One for a stage. Where a room has too few stages, the last look-alikes are left out."""
    lock: Prop | None = None
    """What stands over the lock's dials."""
    rule: str = ""
    """The lock's rule in words, for the rungs that spell it out."""
    reason: str = ""
    """How the clues combine. Empty if the answer is simply read."""
    shortcuts: Sequence[Shortcut] = ()
    question: str = ""
    """In place of the usual question, which tells only the answer's shape."""


@dataclass(frozen=True)
class Mechanism:
    name: str
    design: Callable[[str, Difficulty, Random], Design]
    """The same randomness with another answer should change only what must change."""
    solve: Callable[[Sequence[Thing]], Iterable[str]]
    """Every answer that fits the room's clues, lazily. An illegible clue has no `params`."""
    things: str
    """What a question calls the things that matter, where it does not give the rule."""
    answers: Callable[[Difficulty], Answers] = lambda hard: Answers(DIGITS, hard.length, True)
    task: Literal["password", "sequence"] = "password"
    views: Callable[[Difficulty], int] = lambda hard: 1
    """How many overlapping close-ups each stage has."""
    field: float = FIELD
    """The width that a close-up takes in."""


def codes(known: Sequence[str | None]) -> Iterable[str]:
    """Every code that fits the digits known."""
    options = [DIGITS if digit is None else (digit,) for digit in known]
    return map("".join, product(*options))


def of_kind(things: Sequence[Thing], kind: Callable[..., object]) -> list[Thing]:
    """From left to right for someone who faces them, and then from the top."""
    return sorted((thing for thing in things if thing.kind is kind), key=reading_order)


def reading_order(thing: Thing) -> tuple[float, float]:
    x, y, z = thing.pose.at
    angle = math.radians(thing.pose.turn)
    return round(x * math.cos(angle) - z * math.sin(angle), 3), -y


def nearest(thing: Thing, others: Sequence[Thing]) -> Thing:
    return min(others, key=lambda other: math.dist(thing.pose.at, other.pose.at))
