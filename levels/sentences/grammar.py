"""Statements, each built together with the function that decides it."""

import operator
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from levels.sentences.measures import (
    COLOUR_COUNT,
    ENDS,
    NUMBERS,
    Measure,
    random_things,
    things,
)
from levels.sentences.scenes import COLOURS, SHAPES, Box, ImageType, Scene

_COMPARE = {"exactly": operator.eq, "at least": operator.ge, "at most": operator.le}
# How many of the three boxes may fit.
_QUANTIFIERS = {
    "At least one {} has": (1, 2, 3),
    "Exactly one {} has": (1,),
    "Exactly two {} have": (2,),
    "At least two {} have": (2, 3),
    "Every {} has": (3,),
    "No {} has": (0,),
}


class Statement(NamedTuple):
    form: str
    text: str
    measures: tuple[Measure, ...]
    """What has to be counted in each box."""
    holds: Callable[[Scene], bool]
    tally: Callable[[Scene], list[tuple[str, str, int]]]
    """What the counts add up to: where, of what, and how many."""


class _Clause(NamedTuple):
    """Something that can be said of one box, or of all boxes together."""

    words: str
    measures: tuple[Measure, ...]
    test: Callable[..., bool]
    singular: bool = False

    def fits(self, boxes: Sequence[Box]) -> bool:
        return self.test(*(sum(map(measure.count, boxes)) for measure in self.measures))


def random_statement(rng: random.Random, image_type: ImageType) -> Statement:
    """It may be one that no scene, or every scene, satisfies."""
    forms = {_of_boxes: 14, _of_all: 4, _joined: 4, _of_pairs: 1}
    return rng.choices(list(forms), list(forms.values()))[0](rng, image_type)


def _amount(rng: random.Random, measure: Measure, most: int, none: bool = True) -> _Clause:
    word = rng.choice(["exactly", "exactly", "at least", "at least", "at most", *["no"] * none])
    if word == "no":
        return _Clause(f"no {measure.many}", (measure,), operator.not_)
    number = min(rng.randint(1, most), rng.randint(1, most))
    words = f"{word} {NUMBERS[number]} {measure.named(number)}"
    return _Clause(words, (measure,), lambda count: _COMPARE[word](count, number), number == 1)


def _more(rng: random.Random, image_type: ImageType) -> _Clause:
    one = other = random_things(rng, image_type, placed=False)
    # Neither kind may contain the other, as "circles" does "blue circles".
    while _nested(one, other):
        other = random_things(rng, image_type, placed=False)
    return _Clause(f"more {one.many} than {other.many}", (one, other), operator.gt)


def _nested(one: Measure, other: Measure) -> bool:
    first, second = ({*measure.one.split()} - {"item"} for measure in (one, other))
    return first <= second or second <= first


def _in_a_box(rng: random.Random, image_type: ImageType, none: bool) -> _Clause:
    kind = rng.random()
    if kind < 0.12:
        return _more(rng, image_type)
    if kind < 0.24:
        number, noun = rng.randint(1, 3), "blocks" if image_type == "tower" else "items"
        words = f"{noun} of exactly {NUMBERS[number]} {COLOUR_COUNT.named(number)}"
        return _Clause(words, (COLOUR_COUNT,), lambda count: count == number)
    measure = random_things(rng, image_type)
    if measure.one.endswith(ENDS):
        return _Clause(f"a {measure.one}", (measure,), bool)
    clause = _amount(rng, measure, 4, none)
    # No box is empty, so this would say nothing.
    empty = clause.words in ("at least one block", "at least one item", "at most four blocks")
    return _in_a_box(rng, image_type, none) if empty else clause


def _of_boxes(rng: random.Random, image_type: ImageType) -> Statement:
    opening = rng.choice(list(_QUANTIFIERS))
    one, many = _holder(image_type)
    # "No box has no ..." and "Every box has no ..." are hard to read, and can be read two ways.
    none = not opening.startswith(("No", "Every"))
    clauses = [_in_a_box(rng, image_type, none) for _ in range(2)]
    if rng.random() < 0.65 or _repeats(clauses):
        del clauses[1]
    words = ("both " if len(clauses) > 1 else "") + " and ".join(c.words for c in clauses)

    def fitting(scene: Scene) -> int:
        return sum(all(clause.fits([box]) for clause in clauses) for box in scene)

    return Statement(
        "quantified",
        f"{opening.format(many if opening.endswith('have') else one)} {words}.",
        tuple(measure for clause in clauses for measure in clause.measures),
        lambda scene: fitting(scene) in _QUANTIFIERS[opening],
        lambda scene: [("picture", f"{many} with {words}", fitting(scene))],
    )


def _holder(image_type: ImageType) -> tuple[str, str]:
    return ("tower", "towers") if image_type == "tower" else ("box", "boxes")


def _repeats(clauses: Sequence[_Clause]) -> bool:
    names = [measure.one for clause in clauses for measure in clause.measures]
    return len(set(names)) < len(names)


def _there(clause: _Clause) -> str:
    end = " of a tower" if clause.measures[0].one.endswith(ENDS) else ""
    return f"here {'is' if clause.singular else 'are'} {clause.words}{end}"


def _totals(
    form: str, text: str, clauses: Sequence[_Clause], join: Callable[..., bool] = all
) -> Statement:
    measures = tuple(measure for clause in clauses for measure in clause.measures)
    return Statement(
        form,
        text,
        measures,
        lambda scene: join(clause.fits(scene) for clause in clauses),
        lambda scene: [("picture", each.many, sum(map(each.count, scene))) for each in measures],
    )


def _of_all(rng: random.Random, image_type: ImageType) -> Statement:
    if rng.random() < 0.3:
        clause = _more(rng, image_type)
    else:
        clause = _amount(rng, random_things(rng, image_type), 6)
    return _totals("total", f"In all, t{_there(clause)}.", [clause])


def _joined(rng: random.Random, image_type: ImageType) -> Statement:
    clauses = [_amount(rng, random_things(rng, image_type), 3) for _ in range(2)]
    if _repeats(clauses) or any(c.measures[0].one in ("item", "block") for c in clauses):
        return _joined(rng, image_type)
    first, second = map(_there, clauses)
    if rng.random() < 0.5:
        return _totals("joined", f"In all, t{first} and t{second}.", clauses)
    return _totals("joined", f"In all, t{first}, or t{second}, or both.", clauses, any)


def _of_pairs(rng: random.Random, image_type: ImageType) -> Statement:
    noun = "block" if image_type == "tower" else rng.choice(("item", *SHAPES))
    measure = things(noun, colour=rng.choice(("", *COLOURS)) if noun not in SHAPES else "")
    alike, many = rng.random() < 0.5, _holder(image_type)[1]

    def pairs(scene: Scene) -> int:
        counts = [measure.count(box) for box in scene]
        return sum(counts[at] == counts[at - 1] for at in range(len(counts)))

    words = f"the same number of {measure.many}"
    return Statement(
        "pairs",
        f"{'At least' if alike else 'No'} two {many} have {words}.",
        (measure,),
        lambda scene: bool(pairs(scene)) == alike,
        lambda scene: [("picture", f"pairs of {many} with {words}", pairs(scene))],
    )
