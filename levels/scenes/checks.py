"""Whether rooms are fair, judged from the pixels that each view gives to each clue.

Each needed clue must be uncovered and large enough in its evidence, and have contrast. No view may
show one between illegible and legible. A solver that sees only the drawn clues must find exactly
the recorded answer, and must not with one view of the evidence held back. No answer, symbol or
place may beat chance.
"""

import math
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property, lru_cache, partial
from itertools import islice

import numpy as np

from levels.boxes import WHOLE, Box, centred, longer_side
from levels.findings import Finding
from levels.picture import DEFAULT_SIZE
from levels.question import Sighting
from levels.scenes.camera import Camera, box_around
from levels.scenes.evidence import ILLEGIBLE, LEGIBLE, clue_name
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Answers, Mechanism
from levels.scenes.picture import Shot
from levels.scenes.render.world import world_of
from levels.scenes.spec import Thing
from levels.scenes.traps import corrected
from levels.schema import Level
from levels.validity.chance import Guesses, code_guesses
from levels.validity.groups import Check, check_group
from levels.validity.logic import solution_of

# A pixel count is rougher than the projection that evidence is measured by.
_ROUGHLY = 0.9
# Less of a clue than this, at the edge of a picture, gives nothing away.
_SLIVER = 0.3
# The least difference, out of 255 in some channel, between a clue's dark and light pixels.
_CONTRAST = 50
# Fewer pixels than this are counted again, more finely.
_FEW, _PROBE = 400, 137


def check_mechanism(mechanism: Mechanism, levels: Sequence[Level], drawn: int) -> list[Finding]:
    checks = survey_checks(lru_cache(maxsize=1)(lambda level: [Survey(mechanism, level)]))
    return check_group(mechanism.name, levels, drawn, checks, partial(code_guesses_of, mechanism))


def survey_checks(surveys: "Callable[[Level], Sequence[Survey]]") -> dict[str, Check]:
    """`surveys` gives one for each lock of a level."""

    def of_each(check: Callable[[Survey], Iterator[str]]) -> Check:
        return lambda level: [problem for survey in surveys(level) for problem in check(survey)]

    return {
        "legible": of_each(Survey.illegible),
        "margins": of_each(Survey.borderline),
        "unique": of_each(Survey.ambiguous),
        "leaks": of_each(Survey.leaks),
        "pixels": of_each(Survey.faint),
    }


class Survey:
    """One level's clues, as the ids of its pictures show them. Each check yields its problems."""

    def __init__(self, mechanism: Mechanism | None, level: Level) -> None:
        """With no mechanism it can measure clues, but not solve them."""
        self._mechanism, self._solution = mechanism, solution_of(level)
        self._shots = {v.name: v.picture for v in level.views if isinstance(v.picture, Shot)}
        self._world = world_of(next(iter(self._shots.values())).room)
        self._things = self._world.room.things
        self._clues = [number for number, thing in enumerate(self._things) if thing.detail]
        self._needed = [clue for clue in self._clues if self._things[clue].needed]

    def illegible(self) -> Iterator[str]:
        """Each needed clue is large enough in its evidence, zoomed no more than is recorded."""
        for clue in self._needed:
            sighting = self._best(clue)
            if sighting is None:
                yield f"no view of the evidence shows the {self._name(clue)}"
                continue
            count, zoom = self._counted(clue, sighting.view), 1 / min(sighting.span, 1)
            size = self._things[clue].detail * self._scale(clue, count) * zoom
            if size < LEGIBLE * _ROUGHLY:
                yield f"the {self._name(clue)} has {size:.1f} px in {sighting.view}"
            if count < _ROUGHLY * self._counted(clue, sighting.view, alone=True):
                yield f"the {self._name(clue)} is covered in {sighting.view}"

    def borderline(self) -> Iterator[str]:
        """No view shows a whole needed clue at a size between illegible and legible."""
        for view, counts in self._counts.items():
            for clue in self._needed:
                size = self._things[clue].detail * self._scale(clue, counts[clue])
                if ILLEGIBLE < size < LEGIBLE * _ROUGHLY and self._share(clue, view) > _ROUGHLY:
                    yield f"the {self._name(clue)} has {size:.1f} px in {view}"

    def ambiguous(self) -> Iterator[str]:
        """The needed clues give the answer and no other, with the look-alikes and without."""
        answer = self._solution.answer
        for readable in (self._clues, self._needed):
            if (found := self._solve(set(readable))) != [answer]:
                yield f"the clues give {' or '.join(found) or 'nothing'}, not {answer}"
        if any(shortcut.answer == answer for shortcut in self._solution.shortcuts):
            yield "a shortcut gives the right answer"

    def leaks(self) -> Iterator[str]:
        """With one view of the evidence held back, all the others together settle nothing."""
        shown = {view: self._may_show(view) for view in self._shots}
        for view in set.intersection(*map(set, self._solution.evidence)):
            rest = set[int]().union(*(clues for name, clues in shown.items() if name != view))
            if self._solve(rest) == [self._solution.answer]:
                yield f"the answer is settled without {view}"

    def faint(self) -> Iterator[str]:
        """In colour, each needed clue stands out within itself or from what is around it."""
        for clue in self._needed:
            if sighting := self._best(clue):
                left, top, right, bottom = box = self._box(clue, sighting.view)
                box = centred(box, (right - left) * 1.1, (bottom - top) * 1.1)
                pixels = np.asarray(self._shots[sighting.view].draw_part(box, 96)).reshape(-1, 3)
                contrast = np.ptp(np.percentile(pixels, (2, 98), axis=0), axis=0).max()
                if contrast < _CONTRAST:
                    yield f"the {self._name(clue)} has a contrast of {contrast:.0f}"

    @cached_property
    def _counts(self) -> dict[str, np.ndarray]:
        """The pixels of each thing in each view. One that no clue reaches into is not drawn."""
        counts = {}
        for view, shot in self._shots.items():
            if (self._world.ids(shot.camera.lens(DEFAULT_SIZE // 2), self._clues) >= 0).any():
                ids = shot.ids(DEFAULT_SIZE).ravel()
                counts[view] = found = (
                    np.bincount(ids + 1, minlength=len(self._things) + 1)[1:] * 1.0
                )
                for clue in self._clues:
                    if 0 < found[clue] < _FEW:
                        found[clue] = self._counted(clue, view)
        return counts

    def _counted(self, clue: int, view: str, alone: bool = False) -> float:
        """A clue's pixels in a view, with their fractions."""
        box = self._box(clue, view)
        ids = self._world.ids(self._shots[view].camera.lens(_PROBE, box), [clue] if alone else None)
        return float(
            np.count_nonzero(ids == clue) * (longer_side(box) * DEFAULT_SIZE / _PROBE) ** 2
        )

    @cached_property
    def _areas(self) -> dict[int, float]:
        """Of each clue seen head on and alone, in square metres."""
        areas, away = {}, 20.0
        for clue in self._clues:
            thing = self._things[clue]
            (left, bottom, _), (right, top, _) = thing.mesh.bounds
            eye = thing.pose.point((left + right) / 2, (bottom + top) / 2, away)
            side = 1.05 * max(right - left, top - bottom)
            ids = self._world.ids(
                Camera(eye, thing.pose.turn, 0, side / away).lens(2 * _PROBE), [clue]
            )
            areas[clue] = float(np.mean(ids == clue)) * side**2
        return areas

    def _scale(self, clue: int, count: float) -> float:
        """Pixels a metre, where the clue has `count` pixels."""
        return math.sqrt(count / self._areas[clue])

    def _share(self, clue: int, view: str) -> float:
        """How much of a clue is in the picture and uncovered."""
        camera = self._shots[view].camera
        box = box_around(camera.project(self._world.corners(clue).astype(float))[0])
        ids = self._world.ids(camera.lens(_PROBE, box), [clue])
        whole = np.count_nonzero(ids == clue) * (longer_side(box) * DEFAULT_SIZE / _PROBE) ** 2
        return float(self._counts[view][clue] / max(whole, 1e-9))

    def _may_show(self, view: str) -> set[int]:
        """What a keen eye might make out. In a close-up that includes all that a zoom would."""
        if view not in self._counts:
            return set()
        close = any(place.view == view for place in self._world.room.places)
        found = set()
        for clue in self._clues:
            thing, count = self._things[clue], self._counts[view][clue]
            large = max(thing.gist, thing.detail) * self._scale(clue, count) > ILLEGIBLE
            if count and (large or close) and self._share(clue, view) > _SLIVER:
                found.add(clue)
        return found

    def _solve(self, readable: Set[int]) -> list[str]:
        def masked(number: int, thing: Thing) -> Thing:
            return thing._replace(params=()) if thing.detail and number not in readable else thing

        assert self._mechanism
        things = [masked(number, thing) for number, thing in enumerate(self._things)]
        return list(islice(corrected(self._mechanism.solve(things), things), 2))

    def _best(self, clue: int) -> Sighting | None:
        name, views = self._name(clue), self._solution.evidence[0]
        found = (s for s in self._solution.sightings if s.clue == name and s.view in views)
        return max(found, key=lambda sighting: sighting.span, default=None)

    def _box(self, clue: int, view: str) -> Box:
        """Around the clue, but within the picture."""
        spots, _ = self._shots[view].camera.project(self._world.corners(clue).astype(float))
        return box_around(np.clip(spots, WHOLE[:2], WHOLE[2:]))

    def _name(self, clue: int) -> str:
        return clue_name(self._world, clue)


def answers_of(mechanism: Mechanism, level: Level) -> Answers:
    tags = dict(level.tags)
    return mechanism.answers(Difficulty(*(int(tags[name]) for name in Difficulty._fields)))


def code_guesses_of(mechanism: Mechanism, level: Level) -> Guesses:
    answers = answers_of(mechanism, level)
    # An order that is never the alphabet's makes each other one slightly more likely.
    part = (answers.total + 1) / answers.total / len(answers.symbols)
    return code_guesses(solution_of(level).answer, 1 / answers.total, part)
