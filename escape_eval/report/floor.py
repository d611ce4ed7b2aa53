"""A room from above: where the player stood at each step, and the places that held clues."""

from collections.abc import Sequence

from escape_env.engine import State
from escape_env.evidence import clues_in
from escape_env.pointing import Look
from escape_eval.report.calls import Json
from escape_eval.report.clues import looks_that_count
from levels.question import Solution
from levels.schema import Level


def floor_of(level: Level, states: Sequence[State]) -> Json | None:
    """None unless all views are cameras in one room."""
    found = {view.name: view.picture.standpoint() for view in level.views}
    views = {name: standpoint for name, standpoint in found.items() if standpoint}
    if len(views) < len(found):
        return None
    read: dict[str, bool] = {}
    for lock in level.locks:
        if lock.solution and lock.solution.evidence:
            looks = looks_that_count(level, lock, states)
            for name in lock.solution.evidence[0]:
                read[name] = read.get(name, True) and _was_read(lock.solution, name, looks)
    clues = [{"view": name, "label": level.view(name).label, "read": read[name]} for name in read]
    return {"outlines": level.views[0].picture.floor_plan(), "views": views, "clues": clues}


def _was_read(solution: Solution, view: str, looks: Sequence[Look]) -> bool:
    """From anywhere: a deep zoom on a wall does as well as a visit."""
    held = {sighting.clue for sighting in solution.sightings if sighting.view == view}
    read = {clue for look in looks for clue in clues_in(solution, look)}
    return held <= read if held else any(look.view == view for look in looks)
