"""Read or count one thing in one view of a puzzle room. There is nothing to combine."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from levels.frozen import Frozen
from levels.puzzles.mechanism import LABELS, built_in_mechanisms, get_mechanism
from levels.puzzles.room import PuzzleDials, build_room
from levels.question import DIGITS, LETTERS, Fact, KeyStep, Question, Solution
from levels.schema import Level, Lock
from levels.suite import Draw, Suite
from levels.validity.perception import check_perception

MIX = {"read": 3, "count": 1}
CLOSE_UP = "scene2"


class Dials(Frozen):
    kind: Literal["read", "count"] | None = None


class _Ask(NamedTuple):
    words: str
    answer: str
    lettered: bool = False


def build(draw: Draw, dials: Dials) -> Level:
    drawn: str = draw.from_mix(MIX)
    kind, rng = dials.kind or drawn, draw.rng("question")
    readable = [each for each in built_in_mechanisms() if each.name != "counting"]
    mechanism = get_mechanism("counting") if kind == "count" else rng.choice(readable)
    room = build_room(draw, "original", PuzzleDials(mechanism=mechanism.name), mechanism.task)
    view, fact, ask = rng.choice(
        [
            (view, fact, ask)
            for view in room.views
            for fact in view.facts
            if (fact.attribute == "count") == (kind == "count")
            for ask in _asks(fact)
        ]
    )
    text = f"Look at {CLOSE_UP}. {ask.words}"
    if ask.lettered:
        question = Question(task="choice", text=text, options=tuple(LABELS))
    else:
        alphabet = DIGITS if ask.answer.isdigit() else LETTERS
        question = Question(task="password", text=text, alphabet=alphabet, length=len(ask.answer))
    seen = f"In {CLOSE_UP}, the {fact.attribute} of {fact.subject} is {fact.value}."
    step = KeyStep(kind="see", text=seen, view=CLOSE_UP, facts=(fact,))
    solution = Solution(answer=ask.answer, evidence=((CLOSE_UP,),), paths=((step,),))
    return Level(
        id=draw.id,
        family=draw.family,
        # The other close-ups are left out, so that finding the view is no part of the question.
        views=(room.views[0], view.model_copy(update={"name": CLOSE_UP})),
        locks=(Lock(question=question, solution=solution),),
        tags=(
            ("theme", dict(room.tags)["theme"]),
            ("mechanism", mechanism.name),
            ("skill", "perception"),
            ("kind", kind),
        ),
    )


def _asks(fact: Fact) -> Iterator[_Ask]:
    """The questions that this fact alone settles."""
    subject, value = fact.subject, fact.value
    noun, _, name = subject.partition(" ")
    ends = ("smallest", "largest", "emptiest", "fullest")
    match noun, fact.attribute:
        case _, "count":
            yield _Ask(f"How many {subject}s does the clue show?", value)
        case "digit", "colour":
            yield _Ask(f"Which digit is printed in {value}?", name)
        case "digit", "shape":
            yield _Ask(f"Which digit is inside the {value}?", name)
        case "digit", "size" if value in ends:
            yield _Ask(f"Which digit has the {value} print?", name)
        case _, "hour":
            yield _Ask(f"Which hour does the {subject} show?", value)
        case _, "digit" | "year":
            yield _Ask(f"Which {fact.attribute} is written beside the {subject}?", value)
        case "numeral", "position":
            yield _Ask(f"Which place, as a digit, is written beside the numeral {name}?", value)
        case _, "text" if value.isdigit():
            yield _Ask("Which number is written on the clue?", value)
        case "row" | "digits", "order":
            where = f"in row {name} from the top" if name else "on the clue"
            things = "digits" if re.search(r"\d", value) else "letters"
            yield _Ask(f"Which {things} are {where}, from left to right?", value.replace(", ", ""))
        case "trophy", "colour":
            yield _Ask(f"Which letter is under the {value} trophy?", name, True)
        case "book" | "box", "shape":
            yield _Ask(f"Which letter is under the {noun} with the {value}?", name, True)
        case "bottle", "level" if value in ends:
            yield _Ask(f"Which letter is under the {value} bottle?", name, True)


SUITE = Suite("perception", 1, build, Dials, test_size=100, checks=check_perception)
