"""Running every check on a suite, group by group."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from levels.errors import LevelError
from levels.frozen import Frozen
from levels.props import checks as props
from levels.props.catalogue import PAIRS
from levels.puzzles import Mechanism, reading
from levels.puzzles.paint import Card
from levels.schema import Level
from levels.suite import SuiteLevels, load_suite
from levels.suites import cpvqa, cvqa, starter
from levels.validity import chance, legibility, logic

Check = Callable[[Level], list[str]]


class Finding(Frozen):
    """One check of one mechanism or task."""

    group: str
    check: str
    tested: int
    failures: int
    """Levels that failed. For a check of the whole sample, the blind guesses that beat chance."""
    detail: str = ""
    """The first failure."""

    @property
    def passed(self) -> bool:
        return self.failures == 0


class Report(Frozen):
    suite: str
    findings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)


@dataclass(frozen=True)
class Group:
    """Levels of one kind, and how to check them."""

    name: str
    levels: Sequence[Level]
    checks: Mapping[str, Check]
    pixels: Check
    guesses: Callable[[Level], chance.Guesses]


def check_suite(
    name: str = "cpvqa", *, seeds: int = 1000, drawn: int = 20, split: str = "train"
) -> Report:
    """Check the first `seeds` levels of each mechanism and prop task, and render the first `drawn`.

    Dials may follow the name. No level is skipped or drawn again.
    """
    if drawn < 0:
        raise LevelError(f"cannot draw {drawn} levels")
    if (levels := load_suite(name, split, seeds)).suite.name == "sentences":
        from levels.sentences.checks import check_sentences

        return Report(suite=name, findings=tuple(check_sentences(levels, drawn)))
    if levels.suite.name == "figures":
        from levels.figures.checks import check_figures

        return Report(suite=name, findings=tuple(check_figures(levels, drawn)))
    groups = _groups(load_suite(name, split, seeds))
    findings = tuple(finding for group in groups for finding in check_group(group, drawn))
    return Report(suite=name, findings=findings)


def check_group(group: Group, drawn: int) -> list[Finding]:
    checks = {**group.checks, **({"pixels": group.pixels} if drawn else {})}
    failures: dict[str, list[str]] = {check: [] for check in checks}
    tally, family = chance.Tally(), None
    for index, level in enumerate(group.levels):
        for check, run in checks.items():
            if (check != "pixels" or index < drawn) and (problems := run(level)):
                failures[check].append(f"{level.id}: {problems[0]}")
        # A room's variants are not independent draws, so only the first of them counts.
        if level.family != family:
            tally.add(level, group.guesses(level))
        family = level.family
    failures["blind answers"] = tally.answer_problems()
    failures["blind places"] = tally.place_problems()
    return [
        Finding(
            group=group.name,
            check=check,
            tested=min(drawn, len(group.levels)) if check == "pixels" else len(group.levels),
            failures=len(failed),
            detail=failed[0] if failed else "",
        )
        for check, failed in failures.items()
    ]


def _groups(levels: SuiteLevels) -> Iterator[Group]:
    def narrowed(**changes: str) -> SuiteLevels:
        dials = levels.dials.model_copy(update=changes)
        return SuiteLevels(levels.suite, levels.split, len(levels), dials)

    dials = levels.dials
    if levels.suite is starter.SUITE:
        yield _starter_group(levels)
        return
    if not isinstance(dials, cvqa.Dials | cpvqa.Dials):
        raise LevelError(f"there are no checks for the suite {levels.suite.name}")
    if isinstance(dials, cvqa.Dials):
        for task in ("prop_collection", "prop_usage"):
            if dials.only_task() in (None, task):
                checks = {"solving": props.problems}
                yield Group(task, narrowed(task=task), checks, props.pixel_problems, _pair_guess)
    task_of_puzzles = None if dials.task == "password_clue" else dials.task
    for mechanism in dials.mechanisms(task_of_puzzles):
        name = dials.mechanism or mechanism.name
        yield puzzle_group(mechanism, narrowed(mechanism=name))


def puzzle_group(mechanism: Mechanism, levels: Sequence[Level]) -> Group:
    checks: dict[str, Check] = {
        "solving": partial(logic.puzzle_problems, mechanism),
        "layout": legibility.layout_problems,
    }
    pixels = partial(legibility.pixel_problems, Card)
    return Group(mechanism.name, levels, checks, pixels, partial(chance.puzzle_guesses, mechanism))


def _pair_guess(level: Level) -> chance.Guesses:
    return {f"the {dict(level.tags)['pair']}": 1 / len(PAIRS)}


def _starter_group(levels: Sequence[Level]) -> Group:
    def solving(level: Level) -> list[str]:
        return logic.solving_problems(
            level,
            logic.contents(level, starter.DoorCode),
            lambda seen: [note.code for note in seen] or reading.codes([None] * 4),
        )

    def guesses(level: Level) -> chance.Guesses:
        return chance.code_guesses(logic.solution_of(level).answer, 1e-4, 0.1)

    pixels = partial(legibility.pixel_problems, starter.DoorCode)
    return Group("plain_code", levels, {"solving": solving}, pixels, guesses)
