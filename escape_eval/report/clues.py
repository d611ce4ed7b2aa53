"""The pictures that settle a lock, and whether the player saw them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from escape_env.engine import State
from escape_env.evidence import clues_in, looks_for
from escape_env.pointing import Look
from levels.boxes import WHOLE
from levels.picture import Picture, zoomed
from levels.question import Solution
from levels.schema import Level, Lock

Status = Literal["seen", "seen before it showed this", "seen from too far", "never seen"]


class ShownClue(NamedTuple):
    look: Look
    picture: Picture
    status: Status


def clues_of(level: Level, lock: Lock, states: Sequence[State]) -> list[ShownClue]:
    """Each is drawn as it is once all that comes before the lock is done."""
    solution = lock.solution
    if not (solution and (solution.evidence or solution.sightings)):
        return []
    events, main = level.events_without(lock.name), level.views[0].name
    looks = looks_that_count(level, lock, states)
    seen = {look.view for look in looks}
    views = min(solution.evidence, key=lambda one: (len(set(one) - seen), len(one)), default=())
    needed = [Look(view) for view in views or [main]]
    if solution.sightings:
        needed = _first_to_show_each_clue(solution, [*looks, *looks_for(solution, views, True)])

    def status(look: Look) -> Status:
        if look in looks:
            return "seen"
        if look.view in seen and look.window != WHOLE:
            return "seen from too far"
        visited = any(state.view == look.view for state in states)
        return "seen before it showed this" if visited else "never seen"

    return [
        ShownClue(
            look, zoomed(level.view(look.view).picture_after(events), look.window), status(look)
        )
        for look in needed
    ]


def looks_that_count(level: Level, lock: Lock, states: Sequence[State]) -> list[Look]:
    """Those at views that already showed what they hold for this lock."""
    events = level.events_without(lock.name)
    showing = (state for state in states if _shows_as_much(level, state, events))
    return list(dict.fromkeys(Look(state.view, state.window) for state in showing))


def _first_to_show_each_clue(solution: Solution, looks: Sequence[Look]) -> list[Look]:
    first: dict[str, Look] = {}
    for look in looks:
        for clue in clues_in(solution, look):
            first.setdefault(clue, look)
    return list(dict.fromkeys(first.values()))


def _shows_as_much(level: Level, state: State, events: set[str]) -> bool:
    """A shut drawer does not show what lies in it, but an item taken since hides no clue."""
    view = level.view(state.view)
    then, wanted = view.form_after(state.events), view.form_after(events)
    return then is wanted or (bool(wanted.facts) and set(wanted.facts) <= set(then.facts))
