"""One figure puzzle: its sheet, its facts and its solution."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from levels.errors import LevelError
from levels.figures.catalogue import TASK_TYPES, TaskType, task_type
from levels.figures.draft import Figure, Offer, Stem
from levels.figures.pictures import SheetPicture
from levels.figures.sheet import INSTRUCTIONS, Sheet
from levels.figures.verify import defensible
from levels.question import Fact, KeyStep, Question, Solution

T = TypeVar("T")

_MOST_OFFERS, _MOST_STEMS = 10, 500


@dataclass(frozen=True)
class FigurePuzzle:
    mechanism: str
    dimension: str
    sheet: Sheet
    answer: str
    rules: tuple[KeyStep, ...]
    shown: tuple[KeyStep, ...]
    """What each panel shows, then each option."""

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
        return tuple(fact for step in self.shown for fact in step.facts)

    def solution(self, view: str | Sequence[str]) -> Solution:
        """The solution, given the view that shows it all, or a view for each panel and option."""
        views = [view] * len(self.shown) if isinstance(view, str) else view
        panels = range(len(self.sheet.panels))
        right = len(panels) + self.sheet.letters.index(self.answer)

        def see(place: int) -> KeyStep:
            return self.shown[place].model_copy(update={"view": views[place]})

        verdict = Fact(subject="answer", attribute="option", value=self.answer)
        steps = (
            *map(see, panels),
            *self.rules,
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
            captions=tuple(step.text for step in self.shown),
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
    """Draw the options, then a question whose right option stands at `answer`."""
    for _ in range(_MOST_OFFERS):
        offer = kind.make(rng)
        states = rng.sample(offer.options, kind.options)
        options = [offer.draw(state) for state in states]
        # Dropping options because one answer has no question would tie them to the answer. Where
        # that can happen, they are kept only if every answer has one.
        places = range(kind.options) if offer.may_fail else [answer]
        stems = {place: _stem(offer, states[place], options) for place in places}
        if (stem := stems[answer]) and all(stems.values()):
            sheet = _sheet(offer, stem, options)
            names = (*sheet.panel_names, *sheet.option_names)
            shown = tuple(map(_sight, names, (*stem.figures, *options)))
            letter, rules = sheet.letters[answer], tuple(map(_conclusion, stem.rules))
            return FigurePuzzle(kind.name, kind.dimension, sheet, letter, rules, shown)
    raise LevelError(f"{kind.name}: found no question with one right option")


def _stem(offer: Offer[T], right: T, options: Sequence[Figure]) -> Stem | None:
    """A question that does not support two options by accident.

    One whose key is simply wrong is left for the checks to find.
    """
    for _ in range(_MOST_STEMS):
        if (stem := offer.pose(right)) and len(defensible(_sheet(offer, stem, options))) <= 1:
            return stem
    return None


def _sheet(offer: Offer[T], stem: Stem, options: Sequence[Figure]) -> Sheet:
    return Sheet(
        ask=offer.ask,
        panels=tuple(figure.marks for figure in stem.figures),
        options=tuple(figure.marks for figure in options),
    )


def _sight(name: str, figure: Figure) -> KeyStep:
    facts = tuple(Fact(subject=name, attribute=key, value=value) for key, value in figure.facts)
    parts = [
        f"{value} {key.removesuffix('s') if value == '1' else key}"
        if key.endswith("s") and value.isdigit()
        else f"{key}: {value}"
        for key, value in figure.facts
    ]
    text = f"{name[0].upper()}{name[1:]} shows {'; '.join(filter(None, [*parts, figure.detail]))}."
    return KeyStep(kind="see", text=text, facts=facts)


def _conclusion(rule: str) -> KeyStep:
    held = re.findall(r"\[(.*?)\]", rule)
    pairs = zip(held[::2], held[1::2], strict=True)
    facts = tuple(Fact(subject=subject, attribute="rule", value=value) for subject, value in pairs)
    return KeyStep(kind="conclude", text=re.sub(r"[][]", "", rule), facts=facts)
