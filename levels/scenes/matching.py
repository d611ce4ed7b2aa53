"""Puzzles in which each sample on the lock fits one of the room's numbered exhibits."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from levels.puzzles.layout import listed, split
from levels.question import DIGITS, Shortcut
from levels.scenes.art.displays import Display
from levels.scenes.art.lettering import character, character_clue
from levels.scenes.art.locks import dial_places
from levels.scenes.ladder import MAX_PLACES, Difficulty
from levels.scenes.mechanism import Design, Prop, Sight, codes, nearest, of_kind
from levels.scenes.spec import Kind, Thing

Params = tuple[Any, ...]

_NUMERALS = 0.0135


class Shown(NamedTuple):
    """One side of a match."""

    kind: Kind
    detail: float
    told: Callable[..., str]
    """From its parameters: all that a solver needs to know of it."""
    key: str
    """How to read what is told."""


class _Entry(NamedTuple):
    params: Params
    digit: str
    needed: bool = False


@dataclass(frozen=True)
class Matching:
    noun: str
    sample: Shown
    exhibit: Shown
    fits: Callable[[Params, Params], bool]
    """Whether a sample and an exhibit match, judged from what is drawn."""
    rule: str

    def design(
        self,
        answer: str,
        hard: Difficulty,
        rng: Random,
        pairs: Sequence[tuple[Params, Params]],
        other: Callable[[int | None], Params],
        display: Display,
    ) -> Design:
        """`other` makes an exhibit that fits no sample: a twin of the one at an index, or any.

        Twins stand on displays of their own, so that one who stops at the first likeness is wrong.
        """
        size, length = len(display.slots), len(answer)
        real = [_Entry(pair[1], digit, True) for pair, digit in zip(pairs, answer, strict=True)]
        needed = min(length, max(2 + hard.clues // 4, math.ceil(length / (size - 1))))
        groups = [list(group) for group in split(rng.sample(real, length), needed)]
        wrong = [Shortcut(kind="one_source", answer="".join(e.digit for g in groups for e in g))]
        turns = rng.sample(range(length), length)
        for number in range(min(hard.lookalikes - 2, MAX_PLACES)):
            count = min(hard.fineness, 1 + (hard.fineness >= 4 and rng.random() < 0.5))
            count = min(count + hard.more_twins // 2, size - 1)
            places = [turns[(number + n) % length] for n in range(count)]
            groups.append([_Entry(other(place), rng.choice(DIGITS)) for place in places])
            wrong += [
                Shortcut(kind="decoy", answer=answer[:place] + twin.digit + answer[place + 1 :])
                for place, twin in zip(places, groups[-1], strict=True)
            ]
        for group in groups:
            group += [_Entry(other(None), rng.choice(DIGITS)) for _ in range(size - len(group))]
            rng.shuffle(group)
        found = listed(f"dial {n} takes {digit}" for n, digit in enumerate(answer, 1))
        return Design(
            [self._prop(group, display, hard) for group in groups],
            self._lock([sample for sample, _ in pairs]),
            self.rule,
            f"By the {self.noun} that fits each, {found}.",
            wrong,
        )

    def solve(self, things: Sequence[Thing]) -> Iterable[str]:
        exhibits = [thing for thing in of_kind(things, self.exhibit.kind) if thing.params]
        tags = of_kind(things, character)

        def digit(sample: Params) -> str | None:
            found = [nearest(e, tags).params for e in exhibits if self.fits(sample, e.params)]
            return found[0][0] if len(found) == 1 and found[0] else None

        samples = of_kind(things, self.sample.kind)
        return codes([digit(each.params) if each.params else None for each in samples])

    def _prop(self, group: Sequence[_Entry], display: Display, hard: Difficulty) -> Prop:
        things, (kind, detail, told, key) = list(display.stands), self.exhibit
        for (params, digit, needed), (spot, tag) in zip(group, display.slots, strict=True):
            things.append(Thing(kind, params, detail=detail, needed=needed).at(*spot))
            things.append(character_clue(digit, hard.lettering(_NUMERALS), needed).at(*tag))
        facts = [(f"{self.noun} {entry.digit}", "form", told(*entry.params)) for entry in group]
        text = "; ".join(f"{name} is {form}" for name, _, form in facts)
        return Prop(things, [Sight(f"numbered {self.noun}s ({key}): {text}", facts)])

    def _lock(self, samples: Sequence[Params]) -> Prop:
        kind, detail, told, key = self.sample
        things = [
            Thing(kind, params, detail=detail, needed=True).at(x, 0.012, 0.0005)
            for params, x in zip(samples, dial_places(len(samples)), strict=True)
        ]
        facts = [(f"dial {n}", "form", told(*params)) for n, params in enumerate(samples, 1)]
        text = "; ".join(f"{name} has {form}" for name, _, form in facts)
        return Prop(things, [Sight(f"a lock with a picture over each dial ({key}): {text}", facts)])
