"""Running checks on levels of one kind."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from levels.findings import Finding
from levels.puzzles import Mechanism
from levels.puzzles.paint import Card
from levels.schema import Level
from levels.suite import SuiteLevels
from levels.validity import chance, legibility, logic

Check = Callable[[Level], list[str]]


def check_group(
    name: str,
    levels: Sequence[Level],
    drawn: int,
    checks: Mapping[str, Check],
    guesses: Callable[[Level], chance.Guesses],
) -> list[Finding]:
    """The check called "pixels" sees only the first `drawn` levels. Blind guessers come last."""
    tested = {
        check: min(drawn, len(levels)) if check == "pixels" else len(levels) for check in checks
    }
    failures: dict[str, list[str]] = {check: [] for check in checks if tested[check]}
    blind, family = chance.BlindGuessers(), None
    for index, level in enumerate(levels):
        for check, run in checks.items():
            if index < tested[check] and (problems := run(level)):
                failures[check].append(f"{level.id}: {problems[0]}")
        # A room's variants are not independent draws, so only the first of them counts.
        if level.family != family:
            blind.add(level, guesses(level))
        family = level.family
    failures["blind answers"] = blind.answer_problems()
    failures["blind places"] = blind.place_problems()
    return [
        Finding.of(name, check, tested.get(check, len(levels)), failed)
        for check, failed in failures.items()
    ]


def check_mechanism(mechanism: Mechanism, levels: Sequence[Level], drawn: int) -> list[Finding]:
    checks: dict[str, Check] = {
        "solving": partial(logic.puzzle_problems, mechanism),
        "layout": legibility.layout_problems,
        "pixels": partial(legibility.pixel_problems, Card),
    }
    guesses = partial(chance.puzzle_guesses, mechanism)
    return check_group(mechanism.name, levels, drawn, checks, guesses)


def check_puzzles(levels: SuiteLevels, drawn: int) -> Iterator[Finding]:
    """Each mechanism that the dials of `cvqa` or `cpvqa` leave open."""
    dials = levels.dials
    for mechanism in dials.mechanisms(None if dials.task == "password_clue" else dials.task):
        narrowed = levels.narrowed(mechanism=dials.mechanism or mechanism.name)
        yield from check_mechanism(mechanism, narrowed, drawn)
