"""What a mechanism is, and the registry of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from levels.errors import LevelError
from levels.puzzles.marks import Marks
from levels.question import DIGITS, Fact
from levels.registry import Registry

MAX_CLUES = 4
LABELS = "ABCD"

# A fact as subject, attribute and value.
Triple = tuple[str, str, str]


@dataclass(frozen=True)
class Clue:
    """What one view displays: as marks, as a sentence and as facts."""

    marks: Marks
    sight: str
    """Completes "scene3 shows ..."."""
    triples: Sequence[Triple]

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(Fact(subject=s, attribute=a, value=v) for s, a, v in self.triples)


@dataclass(frozen=True)
class Design:
    """The clues that lead to one answer. Each of them must be needed."""

    clues: Sequence[Clue]
    reason: str = ""
    """How the clues combine, as a sentence. Empty if the answer is simply read."""
    one_source: Sequence[str] = ()
    """What a player would answer who used one kind of clue and ignored the rest."""


Designer = Callable[[str, int, Random], Design]
Solver = Callable[[Sequence[Marks]], Iterable[str]]


@dataclass(frozen=True)
class Mechanism:
    """A way to hide an answer in clues, with an independent way to find it again."""

    name: str
    design: Designer
    """Takes the answer, the number of clues and the only randomness that it may use."""
    solve: Solver
    """Every answer that fits the clues seen, lazily. Clues come in any order, or not at all."""
    clues: tuple[int, ...]
    """The numbers of clues that it can be spread over."""
    nouns: tuple[str, ...]
    """What a player would call the things on its clues, in words that the question lacks."""
    task: Literal["password", "sequence"] = "password"
    symbols: str = DIGITS
    """An answer is `length` different ones of these, all equally likely."""
    length: int = 4
    question: str = ""
    """The wording of a sequence question. A password's is the same for all mechanisms."""

    def __post_init__(self) -> None:
        if not self.clues or not set(self.clues) <= set(range(1, MAX_CLUES + 1)):
            raise LevelError(f"mechanism {self.name}: clues must be from 1 to {MAX_CLUES}")
        if not 2 <= self.length <= len(set(self.symbols)) == len(self.symbols):
            raise LevelError(f"mechanism {self.name}: needs `length` (2 or more) distinct symbols")
        if not self.nouns:
            raise LevelError(f"mechanism {self.name}: needs at least one noun")
        if self.task == "sequence" and not (self.question and 2 < self.length == len(self.symbols)):
            raise LevelError(
                f"mechanism {self.name}: a sequence needs a question, and a symbol for each of "
                "3 or more things"
            )

    def allows(self, answer: str) -> bool:
        """Whether this could be an answer. A sequence never keeps the question's order."""
        if self.task == "sequence" and answer == self.symbols:
            return False
        return len(answer) == len(set(answer) & set(self.symbols)) == self.length

    def draw_answer(self, rng: Random, *avoid: str) -> str:
        while True:
            answer = "".join(rng.sample(self.symbols, self.length))
            if self.allows(answer) and answer not in avoid:
                return answer


def sequence_mechanism(
    name: str,
    design: Designer,
    solve: Solver,
    clues: tuple[int, ...],
    things: str,
    how: str,
    nouns: tuple[str, ...],
) -> Mechanism:
    """A mechanism that asks for four `things`, labelled A to D, to be put in order."""
    question = f"The {things} are A to D from the left. List their four letters {how}."
    return Mechanism(name, design, solve, clues, nouns, "sequence", LABELS, 4, question)


_BUILT_IN = (
    "plain_code",
    "colour_order",
    "shape_order",
    "size_order",
    "roman_numerals",
    "letter_code",
    "symbol_legend",
    "counting",
    "clock_faces",
    "torn_note",
    "keypad_path",
    "digit_shift",
    "trophy_order",
    "bottle_levels",
    "book_years",
    "box_weights",
)
_MECHANISMS: Registry[Mechanism] = Registry(
    "mechanism", {name: f"levels.puzzles.mechanisms.{name}:MECHANISM" for name in _BUILT_IN}
)


def register_mechanism(mechanism: Mechanism) -> None:
    """Make it available by name. The default mix of a suite stays as it is."""
    _MECHANISMS.register(mechanism.name, mechanism)


def get_mechanism(name: str) -> Mechanism:
    mechanism = _MECHANISMS.get(name)
    if not isinstance(mechanism, Mechanism):
        raise LevelError(f"{name!r} is not a Mechanism")
    return mechanism


def built_in_mechanisms() -> list[Mechanism]:
    return [get_mechanism(name) for name in _BUILT_IN]


def mechanism_names() -> list[str]:
    return _MECHANISMS.names()
