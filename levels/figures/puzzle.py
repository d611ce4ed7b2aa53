"""One figure puzzle: its sheet, its facts and its solution."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from levels.errors import LevelError
from levels.figures.catalogue import TASK_TYPES, TaskType, task_type
from levels.figures.draft import Figure
from levels.figures.pictures import SheetPicture
from levels.figures.sheet import INSTRUCTIONS, Sheet
from levels.figures.verify import defensible
from levels.question import Fact, KeyStep, Question, Solution

_MOST_STEMS = 2000


@dataclass(frozen=True)
class FigurePuzzle:
    mechanism: str
    dimension: str
    sheet: Sheet
    answer: str
    rules: tuple[str, ...]
    shown: tuple[tuple[Fact, ...], ...]
    """The facts of each panel, then of each option."""

    @property
    def picture(self) -> SheetPicture:
        """The whole puzzle, with lettered options."""
        return SheetPicture(sheet=self.sheet)

    @property
    def question(self) -> Question:
        text = INSTRUCTIONS[self.sheet.ask]
        return Question(task="choice", text=text, options=self.sheet.letters)

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(fact for facts in self.shown for fact in facts)

    def solution(self, view: str | Sequence[str]) -> Solution:
        """The solution, given the view that shows it all, or a view for each panel and option."""
        views = [view] * len(self.shown) if isinstance(view, str) else view
        panels = range(len(self.sheet.panels))
        right = len(panels) + self.sheet.letters.index(self.answer)

        def see(place: int) -> KeyStep:
            facts = self.shown[place]
            return KeyStep(kind="see", text=_describe(facts), view=views[place], facts=facts)

        verdict = Fact(subject="answer", attribute="option", value=self.answer)
        steps = (
            *map(see, panels),
            *(KeyStep(kind="conclude", text=rule) for rule in self.rules),
            see(right),
            KeyStep(kind="conclude", text=f"The answer is {self.answer}.", facts=(verdict,)),
        )
        # The panels settle it with the right option, or with all of the wrong ones.
        wrong = [place for place in range(len(views)) if place != right]
        evidence = (
            tuple(dict.fromkeys(views[place] for place in places))
            for places in ((*panels, right), wrong)
        )
        return Solution(
            answer=self.answer,
            evidence=tuple(dict.fromkeys(evidence)),
            paths=(steps,),
            captions=tuple(map(_describe, self.shown)),
        )


def make_figure(rng: Random, mechanism: str | None = None) -> FigurePuzzle:
    """A puzzle of one task type, or of a random one that has four options."""
    usual = [kind for kind in TASK_TYPES.values() if kind.options == 4]
    kind = rng.choice(usual) if mechanism is None else task_type(mechanism)
    return compose(kind, rng, rng.randrange(kind.options))


def right_options(picture: SheetPicture) -> tuple[str, ...]:
    """The letters that the verifier can defend from the picture's marks alone."""
    return defensible(picture.sheet)


def compose(kind: TaskType, rng: Random, answer: int) -> FigurePuzzle:
    """Draw the options, then a question whose right option stands at `answer`.

    The options are never drawn again, since that would tie them to the answer. A question is, if
    by accident it also supports another option. One whose key is simply wrong is left for the
    checks to find.
    """
    offer = kind.make(rng)
    states = rng.sample(offer.options, kind.options)
    options = [offer.draw(state) for state in states]
    for _ in range(_MOST_STEMS):
        if (stem := offer.pose(states[answer])) is None:
            continue
        sheet = Sheet(
            ask=offer.ask,
            panels=tuple(figure.marks for figure in stem.figures),
            options=tuple(figure.marks for figure in options),
        )
        if len(defensible(sheet)) <= 1:
            names = (*sheet.panel_names, *sheet.option_names)
            shown = tuple(map(_facts, names, (*stem.figures, *options)))
            letter = sheet.letters[answer]
            return FigurePuzzle(kind.name, kind.dimension, sheet, letter, tuple(stem.rules), shown)
    raise LevelError(f"{kind.name}: found no question with one right option")


def _facts(name: str, figure: Figure) -> tuple[Fact, ...]:
    return tuple(Fact(subject=name, attribute=key, value=value) for key, value in figure.facts)


def _describe(facts: Sequence[Fact]) -> str:
    name = facts[0].subject
    values = "; ".join(f"{fact.attribute}: {fact.value}" for fact in facts)
    return f"{name[0].upper()}{name[1:]} shows {values}."
