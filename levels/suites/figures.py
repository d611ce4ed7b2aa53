"""Multiple-choice figure puzzles under the ReasonBench protocol."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, Self

from pydantic import model_validator

from levels.figures.catalogue import DIMENSIONS, TASK_TYPES, TaskType, task_type
from levels.figures.checks import check_task_type
from levels.figures.pictures import PanelPicture
from levels.figures.puzzle import FigurePuzzle, compose
from levels.findings import Finding
from levels.frozen import Frozen
from levels.schema import MAIN_SCENE, Level, Lock, View
from levels.suite import Draw, Suite, SuiteLevels

Format = Literal["integrated", "separated"]

_REPLY = "Give the letter of your option between <ans> and </ans>."
TEMPLATES: dict[Format, str] = {
    "integrated": f"One picture shows a puzzle above its lettered options. {{}} {_REPLY}",
    "separated": f"Each picture shows one captioned part of a puzzle, or one option. {{}} {_REPLY}",
}
# A multiple of 4, 6 and 8, so that each task type uses each of its letters equally often.
_TESTS_PER_TYPE = 24


class Dials(Frozen):
    format: Format = "integrated"
    dimension: str | None = None
    mechanism: str | None = None

    @model_validator(mode="after")
    def _leaves_a_task_type(self) -> Self:
        if self.dimension not in (None, *DIMENSIONS):
            raise ValueError(
                f"unknown dimension {self.dimension!r}; choose {', '.join(DIMENSIONS)}"
            )
        if self.mechanism is not None:
            home = task_type(self.mechanism).dimension
            if self.dimension not in (None, home):
                raise ValueError(f"{self.mechanism} is {home}, not {self.dimension}")
        return self

    def task_types(self) -> list[TaskType]:
        return [
            kind
            for kind in TASK_TYPES.values()
            if self.dimension in (None, kind.dimension) and self.mechanism in (None, kind.name)
        ]


def build(draw: Draw, dials: Dials) -> Level:
    kind, answer = _choose(draw, dials.task_types())
    puzzle = compose(kind, draw.rng(kind.name), answer)
    if dials.format == "integrated":
        views = [View(name=MAIN_SCENE, picture=puzzle.picture, facts=puzzle.facts)]
        solution = puzzle.solution(MAIN_SCENE)
    else:
        views = _separate(puzzle)
        solution = puzzle.solution([view.name for view in views])
    text = TEMPLATES[dials.format].format(puzzle.question.text)
    lock = Lock(question=puzzle.question.model_copy(update={"text": text}), solution=solution)
    tags = (
        ("dimension", kind.dimension),
        ("mechanism", kind.name),
        ("format", dials.format),
        ("options", str(kind.options)),
    )
    return Level(id=draw.id, family=draw.family, views=tuple(views), locks=(lock,), tags=tags)


def _choose(draw: Draw, kinds: list[TaskType]) -> tuple[TaskType, int]:
    """The task type and the place of the right option.

    The test split deals both out in rounds. The others draw independently, because calibration
    levels must be exchangeable.
    """
    if draw.split != "test":
        rng = draw.rng("mix")
        kind = rng.choice(kinds)
        return kind, rng.randrange(kind.options)
    turn, place = divmod(draw.index, len(kinds))
    kind = _interleaved(kinds)[place]
    deal, card = divmod(turn, kind.options)
    rng = replace(draw, index=deal).rng(f"letters of {kind.name}")
    return kind, rng.sample(range(kind.options), kind.options)[card]


def _interleaved(kinds: list[TaskType]) -> list[TaskType]:
    """Spread each dimension over the round, so that a short run is a fair sample."""

    def share(kind: TaskType) -> float:
        peers = [other for other in kinds if other.dimension == kind.dimension]
        return (peers.index(kind) + 0.5) / len(peers)

    return sorted(kinds, key=share)


def _separate(puzzle: FigurePuzzle) -> list[View]:
    sheet = puzzle.sheet
    names, panels = (*sheet.panel_names, *sheet.option_names), (*sheet.panels, *sheet.options)
    return [
        View(
            name=f"scene{number}",
            label=name,
            picture=PanelPicture(panel=panel, caption=name),
            facts=sight.facts,
        )
        for number, (name, panel, sight) in enumerate(
            zip(names, panels, puzzle.shown, strict=True), 1
        )
    ]


def check(levels: SuiteLevels, drawn: int) -> Iterator[Finding]:
    for kind in levels.dials.task_types():
        yield from check_task_type(kind.name, levels.narrowed(mechanism=kind.name), drawn)


SUITE = Suite("figures", 1, build, Dials, test_size=_TESTS_PER_TYPE * len(TASK_TYPES), checks=check)
