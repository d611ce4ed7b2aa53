"""A puzzle: a question, its answer and its clues, not yet placed in any room."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from levels.art import Exhibit
from levels.errors import LevelError
from levels.puzzles.mechanism import Clue, Design, Mechanism, get_mechanism
from levels.puzzles.paint import Card
from levels.question import DIGITS, LETTERS, Fact, KeyStep, Question, Shortcut, Solution

VOID_RULE = "Ignore anything stamped VOID."
_STAMP = Fact(subject="clue", attribute="stamp", value="void")
_RIVALS = 1000


@dataclass(frozen=True)
class Puzzle:
    """Stage `clues` and `decoys` anywhere, then ask for the `solution` with their view names."""

    mechanism: Mechanism
    question: Question
    answer: str
    clues: tuple[Exhibit, ...]
    decoys: tuple[Exhibit, ...]
    shortcuts: tuple[Shortcut, ...]
    design: Design

    def key_steps(self, views: Sequence[str]) -> tuple[KeyStep, ...]:
        """`views` names where each of `clues` is."""
        steps = [
            KeyStep(kind="see", text=f"{view} shows {clue.sight}.", view=view, facts=shown.facts)
            for view, clue, shown in zip(views, self.design.clues, self.clues, strict=True)
        ]
        return (*steps, *conclusions(self.mechanism.task, self.answer, self.design.reason))

    def solution(self, views: Sequence[str]) -> Solution:
        """`views` names where each of `clues` is."""
        steps = self.key_steps(views)
        return Solution(
            answer=self.answer,
            evidence=(tuple(sorted(set(views), key=lambda name: (len(name), name))),),
            paths=(steps,),
            captions=tuple(step.text for step in steps if step.kind == "see"),
            shortcuts=self.shortcuts,
        )


def conclusions(task: str, answer: str, reason: str) -> tuple[KeyStep, ...]:
    """The key steps that follow what was seen."""
    subject = "code" if task == "password" else "sequence"
    places = tuple(
        Fact(subject=subject, attribute=f"position {place}", value=symbol)
        for place, symbol in enumerate(answer, 1)
    )
    result = Fact(subject=subject, attribute="value", value=answer)
    last = KeyStep(kind="conclude", text=f"The {subject} is {answer}.", facts=(result,))
    return (KeyStep(kind="conclude", text=reason, facts=places), last) if reason else (last,)


def make_puzzle(
    mechanism: Mechanism | str,
    rng: Random,
    *,
    clues: int | None = None,
    decoys: int = 0,
    answer: str | None = None,
    badge: str = "",
) -> Puzzle:
    """Build a puzzle. A `badge`, such as the name of its lock, is printed on each clue.

    The same `rng` state with another `answer` changes only what must change.
    """
    if isinstance(mechanism, str):
        mechanism = get_mechanism(mechanism)
    seed = rng.getrandbits(64)
    clues = rng.choice(mechanism.clues) if clues is None else clues
    answer = mechanism.draw_answer(rng) if answer is None else answer
    if clues not in mechanism.clues:
        counts = " or ".join(map(str, mechanism.clues))
        raise LevelError(f"mechanism {mechanism.name} takes {counts} clues, not {clues}")
    if not mechanism.allows(answer):
        raise LevelError(f"mechanism {mechanism.name} cannot have the answer {answer!r}")
    design = mechanism.design(answer, clues, Random(seed))
    wrong = [Shortcut(kind="one_source", answer=lazy) for lazy in dict.fromkeys(design.one_source)]
    if mechanism.task == "sequence":
        wrong.append(Shortcut(kind="echo", answer=mechanism.symbols))
    misleading: dict[str, Clue] = {}
    for _ in range(decoys):
        misled, clue = _decoy(mechanism, design, seed, rng, [answer, *misleading])
        misleading[misled] = clue
        wrong.append(Shortcut(kind="decoy", answer=misled))
    return Puzzle(
        mechanism,
        _question(mechanism, badge, decoys),
        answer,
        tuple(_exhibit(clue, badge, void=False) for clue in design.clues),
        tuple(_exhibit(clue, badge, void=True) for clue in misleading.values()),
        tuple(shortcut for shortcut in wrong if shortcut.answer != answer),
        design,
    )


def _decoy(
    mechanism: Mechanism, design: Design, seed: int, rng: Random, taken: list[str]
) -> tuple[str, Clue]:
    """A look-alike of one clue, and the one wrong answer that it leads to in that clue's place."""
    count = len(design.clues)
    for attempt in range(_RIVALS):
        other = "".join(rng.sample(mechanism.symbols, mechanism.length))
        rival = mechanism.design(other, count, Random(seed))
        for index in rng.sample(range(count), count):
            seen = [clue.marks for clue in design.clues]
            seen[index] = rival.clues[index].marks
            found = list(islice(mechanism.solve(seen), 2))
            if len(found) != 1 or found[0] in taken:
                continue
            # A few chains of comparisons can be misled only into the question's own order.
            if mechanism.allows(found[0]) or attempt >= _RIVALS / 2:
                return found[0], rival.clues[index]
    raise LevelError(f"mechanism {mechanism.name}: no change to a single clue gives a new answer")


def _exhibit(clue: Clue, badge: str, *, void: bool) -> Exhibit:
    facts = clue.facts + ((_STAMP,) if void else ())
    return Exhibit(content=Card(marks=clue.marks, badge=badge, void=void), facts=facts)


def _question(mechanism: Mechanism, badge: str, decoys: int) -> Question:
    words, alphabet = mechanism.question, mechanism.symbols
    if mechanism.task == "password":
        # The wording and the keypad are the same for all, so neither tells the mechanism.
        used = set(mechanism.symbols)
        unit, alphabet = "character", DIGITS + LETTERS
        if used <= set(DIGITS):
            unit, alphabet = "digit", DIGITS
        elif used <= set(LETTERS):
            unit, alphabet = "letter", LETTERS
        words = f"What is the {mechanism.length}-{unit} code?"
    if badge:
        words += f" Use the clues marked {badge.upper()}."
    if decoys:
        words += f" {VOID_RULE}"
    keypad = "".join(sorted(alphabet))
    return Question(task=mechanism.task, text=words, alphabet=keypad, length=mechanism.length)
