"""A statement with scenes that make it true and scenes that make it false."""

import random
from dataclasses import dataclass
from typing import get_args

from levels.errors import LevelError
from levels.question import Fact, KeyStep, Question, Solution
from levels.sentences.grammar import Statement, random_statement
from levels.sentences.measures import describe, things
from levels.sentences.scenes import (
    COLOURS,
    SHAPES,
    Box,
    ImageType,
    Panel,
    Scene,
    Strip,
    nudge,
    random_scene,
)

IMAGE_TYPES: tuple[ImageType, ...] = get_args(ImageType)
_SIDES = ("left", "middle", "right")
_MOST_NUDGES, _MOST_STATEMENTS = 120, 8


@dataclass(frozen=True)
class SentencePuzzle:
    image_type: ImageType
    statement: Statement
    boxes: Scene

    @property
    def truth(self) -> bool:
        return self.statement.holds(self.boxes)

    @property
    def picture(self) -> Strip:
        return Strip(boxes=self.boxes)

    @property
    def content(self) -> Panel:
        return Panel(boxes=self.boxes)

    @property
    def question(self) -> Question:
        return Question(task="true_false", text=self.statement.text)

    @property
    def facts(self) -> tuple[Fact, ...]:
        """Each box's count of all things, of each colour and shape, and of what is asked about."""
        noun = "block" if self.image_type == "tower" else "item"
        measures = [things(noun), *(things(noun, colour=colour) for colour in COLOURS)]
        measures += [things(shape) for shape in SHAPES if self.image_type == "scatter"]
        facts = (
            Fact(subject=name, attribute=measure.many, value=str(measure.count(box)))
            for name, box in self._named_boxes()
            for measure in (*measures, *self.statement.measures)
        )
        return tuple(dict.fromkeys(facts))

    def solution(self, view: str) -> Solution:
        steps = []
        for name, box in self._named_boxes():
            counts = [(measure, measure.count(box)) for measure in self.statement.measures]
            seen = " and ".join(f"{count} {measure.named(count)}" for measure, count in counts)
            facts = tuple(Fact(subject=name, attribute=m.many, value=str(n)) for m, n in counts)
            steps.append(
                KeyStep(kind="see", text=f"The {name} has {seen}.", view=view, facts=facts)
            )
        for subject, what, count in self.statement.tally(self.boxes):
            fact = Fact(subject=subject, attribute=what, value=str(count))
            text = f"In the {subject}, the number of {what} is {count}."
            steps.append(KeyStep(kind="conclude", text=text, facts=(fact,)))
        answer = str(self.truth).lower()
        fact = Fact(subject="statement", attribute="truth", value=answer)
        steps.append(KeyStep(kind="conclude", text=f"The statement is {answer}.", facts=(fact,)))
        return Solution(
            answer=answer, evidence=((view,),), paths=(tuple(steps),), captions=(self._caption(),)
        )

    def _named_boxes(self) -> list[tuple[str, Box]]:
        holder = "tower" if self.image_type == "tower" else "box"
        return [(f"{side} {holder}", box) for side, box in zip(_SIDES, self.boxes, strict=True)]

    def _caption(self) -> str:
        return " ".join(
            f"The {name} has {describe(box, self.image_type)}." for name, box in self._named_boxes()
        )


def balanced_puzzles(
    rng: random.Random, image_type: ImageType, pairs: int
) -> tuple[SentencePuzzle, ...]:
    """One statement, and pairs of a true and a false scene, in random order.

    The scenes of a pair differ in one thing, so that true and false ones look alike.
    """
    while True:
        statement, scenes = random_statement(rng, image_type), list[Scene]()
        while len(scenes) < 2 * pairs and (pair := _either_side(rng, statement, image_type)):
            scenes += [tuple(rng.sample(scene, len(scene))) for scene in pair]
        if len(set(scenes)) == 2 * pairs:
            rng.shuffle(scenes)
            return tuple(SentencePuzzle(image_type, statement, scene) for scene in scenes)


def _either_side(rng: random.Random, statement: Statement, image_type: ImageType) -> list[Scene]:
    """Change a scene bit by bit until the truth turns. Some statements never do."""
    scene = random_scene(rng, image_type)
    truth = statement.holds(scene)
    for _ in range(_MOST_NUDGES):
        before, scene = scene, nudge(rng, scene, image_type)
        if statement.holds(scene) != truth:
            return [before, scene]
    return []


def make_sentences(
    rng: random.Random, count: int, image_type: ImageType | None = None
) -> tuple[SentencePuzzle, ...]:
    """Up to eight statements about one scene, whose truths are independent coin flips."""
    if not 1 <= count <= _MOST_STATEMENTS:
        raise LevelError(f"a scene takes 1 to {_MOST_STATEMENTS} statements, not {count}")
    image_type = image_type or rng.choice(IMAGE_TYPES)
    scene, statements = random_scene(rng, image_type), dict[str, Statement]()
    for truth in [rng.random() < 0.5 for _ in range(count)]:
        while True:
            statement = random_statement(rng, image_type)
            # Asking for the opposite of another scene keeps out those that are nearly always so.
            fits = statement.text not in statements and statement.holds(scene) == truth
            if fits and statement.holds(random_scene(rng, image_type)) != truth:
                break
        statements[statement.text] = statement
    return tuple(SentencePuzzle(image_type, each, scene) for each in statements.values())
