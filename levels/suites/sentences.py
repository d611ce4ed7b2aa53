"""True or false? Fresh Tower and Scatter scenes, in groups of four that share a statement."""

from dataclasses import replace
from functools import lru_cache

from levels.frozen import Frozen
from levels.schema import MAIN_SCENE, Level, Lock, View
from levels.sentences.checks import check_sentences
from levels.sentences.puzzle import SentencePuzzle, balanced_puzzles
from levels.sentences.scenes import ImageType
from levels.suite import Draw, Suite

GROUP_SIZE = 4
MIX: dict[ImageType, int] = {"tower": 1, "scatter": 1}


class Dials(Frozen):
    image_type: ImageType | None = None


@lru_cache(maxsize=64)
def _group(draw: Draw, image_type: ImageType) -> tuple[SentencePuzzle, ...]:
    return balanced_puzzles(draw.rng(), image_type, pairs=GROUP_SIZE // 2)


def build(draw: Draw, dials: Dials) -> Level:
    number, member = divmod(draw.index, GROUP_SIZE)
    group = replace(draw, index=number)
    puzzle = _group(group, dials.image_type or group.from_mix(MIX))[member]
    solution = puzzle.solution(MAIN_SCENE)
    return Level(
        id=draw.id,
        family=f"{draw.suite}/{draw.version}/{draw.split}/group{number}",
        views=(View(name=MAIN_SCENE, picture=puzzle.picture, facts=puzzle.facts),),
        locks=(Lock(question=puzzle.question, solution=solution),),
        tags=(
            ("image_type", puzzle.image_type),
            ("mechanism", puzzle.statement.form),
            ("label", solution.answer),
            ("group_size", str(GROUP_SIZE)),
        ),
    )


SUITE = Suite("sentences", 1, build, Dials, test_size=400, checks=check_sentences)
