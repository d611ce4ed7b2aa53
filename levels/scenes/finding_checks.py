"""Whether the rooms of the naming tasks are fair."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from levels.findings import Finding
from levels.picture import DEFAULT_SIZE
from levels.props import checks as props
from levels.scenes.art.stands import modelled
from levels.scenes.checks import Survey, code_guesses_of, survey_checks
from levels.scenes.finding import MODELLED_PAIRS, OBJECTS
from levels.scenes.mechanism import Mechanism
from levels.scenes.picture import Shot
from levels.schema import Level
from levels.validity.groups import Check, check_group
from levels.validity.logic import solution_of


def check_props(task: str, levels: Sequence[Level], drawn: int) -> list[Finding]:
    measured = survey_checks(lru_cache(maxsize=1)(lambda level: [Survey(None, level)]))
    checks: dict[str, Check] = {
        "solving": lambda level: props.problems(level, OBJECTS),
        "objects": lambda level: list(_misplaced(level)),
        **{name: measured[name] for name in ("legible", "margins", "pixels")},
    }
    chance = 1 / len(MODELLED_PAIRS)
    return check_group(task, levels, drawn, checks, lambda one: {dict(one.tags)["pair"]: chance})


def check_password_clues(
    mechanisms: Mapping[str, Mechanism], levels: Sequence[Level], drawn: int
) -> list[Finding]:
    def mechanism(level: Level) -> Mechanism:
        return mechanisms[dict(level.tags)["mechanism"]]

    checks = survey_checks(lru_cache(maxsize=1)(lambda level: [Survey(mechanism(level), level)]))
    checks["keys"] = lambda level: list(_wrong_keys(level))
    return check_group(
        "password_clue", levels, drawn, checks, lambda one: code_guesses_of(mechanism(one), one)
    )


def _misplaced(level: Level) -> Iterator[str]:
    """Each close-up draws the object that the solver is told of, and no other."""
    for view in level.views[level.views.index(level.view(level.exit.view)) :]:
        assert isinstance(view.picture, Shot)
        things = (
            view.picture.room.things[n] for n in np.unique(view.picture.ids(DEFAULT_SIZE // 4))
        )
        drawn = {thing.params[0] for thing in things if thing.kind is modelled}
        if drawn != {fact.subject for fact in view.facts}:
            yield f"{view.name} draws {' and '.join(sorted(drawn)) or 'no object'}"


def _wrong_keys(level: Level) -> Iterator[str]:
    solution, scenes = solution_of(level), {view.name for view in level.views}
    named = [{key[0] for key in keys} & scenes for keys in (solution.keys, *solution.other_keys)]
    if named != [set(views) - {level.exit.view} for views in solution.evidence]:
        yield "the keys are not the scenes that hold the clues"
    if shared := {name for foil in solution.foils for name in foil} & set[str]().union(*named):
        yield f"{min(shared)} is both a key and a foil"
