"""What opens one lock: a question with its clues, or an item. Nothing here has a place yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import perm
from random import Random

from levels.art import Exhibit
from levels.figures import make_figure
from levels.puzzles import Mechanism, make_puzzle
from levels.question import Fact, KeyStep, Question, Solution
from levels.rooms.art import BOOKLET, Badged, Page
from levels.schema import View
from levels.sentences.puzzle import make_sentences

# Three figures of four options, or six statements, make a code with 64 values.
FIGURES, STATEMENTS = 3, 6
# A lock with fewer answers than this takes one attempt, and any other three.
_FEW_ANSWERS = 300


@dataclass(frozen=True)
class Riddle:
    mechanism: str
    parts: tuple[Exhibit | str, ...]
    """What must be found: clues to look at, and the names of items to take."""
    question: Question | None = None
    solution: Callable[[Sequence[str]], Solution] | None = None
    """Takes the views of its clues, or of its pages."""
    answers: int = 0
    """How many equally likely answers there are to someone who has seen no clue."""
    decoys: tuple[Exhibit, ...] = ()
    pages: tuple[View, ...] = ()
    """Views that taking its booklet opens. They get their names with their place."""
    item: str | None = None
    target: str | None = None
    """What a lock that takes an item displays."""

    @property
    def attempts(self) -> int:
        return 1 if self.answers < _FEW_ANSWERS else 3


def answers_of(mechanism: Mechanism) -> int:
    return perm(len(mechanism.symbols), mechanism.length) - (mechanism.task == "sequence")


def puzzle(rng: Random, lock: str, mechanism: Mechanism, clues: int, decoys: int) -> Riddle:
    made = make_puzzle(mechanism, rng, clues=clues, decoys=decoys, badge=lock)
    answers = answers_of(mechanism)
    return Riddle(mechanism.name, made.clues, made.question, made.solution, answers, made.decoys)


def key(colour: str, broken: bool) -> Riddle:
    name = f"{colour} key"
    parts = (f"{name} head", f"{name} blade") if broken else (name,)
    return Riddle("halves" if broken else "key", parts, item=name, target=f"{colour} padlock")


def figures(rng: Random, lock: str) -> Riddle:
    made = [make_figure(rng) for _ in range(FIGURES)]
    letters = "".join(made[0].question.options)
    asked = " ".join(f"Page {n}: {one.question.text}" for n, one in enumerate(made, 1))
    text = (
        f"What is the {FIGURES}-letter code? Its letters answer pages 1 to {FIGURES} of the "
        f"{BOOKLET}, in order. {asked}"
    )
    pages = tuple(
        View(
            name="page",
            picture=Page(heading=f"{lock.upper()}: PAGE {n}", picture=one.picture),
            label=f"{BOOKLET} page {n}",
            facts=one.facts,
            needs=(BOOKLET,),
        )
        for n, one in enumerate(made, 1)
    )

    def solution(views: Sequence[str]) -> Solution:
        parts = [one.solution(view) for one, view in zip(made, views, strict=True)]
        return _joined("".join(part.answer for part in parts), parts, views)

    question = Question(task="password", text=text, alphabet=letters, length=FIGURES)
    return Riddle("figures", (BOOKLET,), question, solution, len(letters) ** FIGURES, pages=pages)


def sentences(rng: Random, lock: str) -> Riddle:
    made = make_sentences(rng, STATEMENTS)
    asked = " ".join(f"({n}) {one.question.text}" for n, one in enumerate(made, 1))
    text = (
        f"What is the {STATEMENTS}-letter code? For each statement in order, write T if it is true "
        f"of the picture marked {lock.upper()}, and F if it is false. {asked}"
    )
    facts = tuple(dict.fromkeys(fact for one in made for fact in one.facts))
    clue = Exhibit(content=Badged(content=made[0].content, badge=lock), facts=facts)

    def solution(views: Sequence[str]) -> Solution:
        answer = "".join("T" if one.truth else "F" for one in made)
        return _joined(answer, [one.solution(views[0]) for one in made], views)

    question = Question(task="password", text=text, alphabet="FT", length=STATEMENTS)
    return Riddle("sentences", (clue,), question, solution, 2**STATEMENTS)


def _joined(answer: str, parts: Sequence[Solution], views: Sequence[str]) -> Solution:
    """The solution of a code that has one letter from each of several puzzles."""
    seen = (step for part in parts for step in part.paths[0] if step.kind == "see")
    letters = [
        KeyStep(
            kind="conclude",
            text=f"Letter {place} of the code is {letter}.",
            facts=(Fact(subject="code", attribute=f"position {place}", value=letter),),
        )
        for place, letter in enumerate(answer, 1)
    ]
    result = Fact(subject="code", attribute="value", value=answer)
    last = KeyStep(kind="conclude", text=f"The code is {answer}.", facts=(result,))
    return Solution(
        answer=answer,
        evidence=(tuple(views),),
        paths=((*dict.fromkeys(seen), *letters, last),),
        captions=tuple(dict.fromkeys(caption for part in parts for caption in part.captions)),
    )
