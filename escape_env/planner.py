"""Proves that a room can be escaped, and finds the shortest way out.

Nothing in a room is ever undone, and an item stays in the inventory until its last job is done. So
a room that can be escaped from the start can be escaped from every state with attempts left.

A clue is read in the last form that its view can take while the lock is closed. Past 2,000 search
states or 32 combinations of evidence, the room is still proved, but no minimum is claimed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from math import prod

from escape_env import engine
from escape_env.actions import Refused, parse_action
from escape_env.pointing import DEFAULT_EXTENT
from escape_env.requirements import DeadEnd, Job, clue_choices, jobs_for, require_reachable
from levels.schema import Level

# Ordering the looks is NP-hard in general. Generated rooms stay far below these limits.
MAX_STATES = 2_000
MAX_CLUE_CHOICES = 32


@dataclass(frozen=True)
class Plan:
    actions: tuple[str, ...]
    shortest: bool
    """False if a lock does not name its evidence, if it has sightings, which can be met in more
    ways than are tried, or if the search was cut short by its limits."""


@dataclass(frozen=True)
class _Progress:
    view: str
    done: frozenset[str]
    actions: tuple[str, ...]
    zoomed: bool = False


def plan(level: Level, *, zoom: bool | None = None, extent: int = DEFAULT_EXTENT) -> Plan:
    """The fewest actions that escape, with each lock's evidence seen before its code is entered.

    The plan has been played through the engine. Raises `DeadEnd`, naming the cause, if none exists.
    `zoom` is as for the environment, and coordinates run from 0 to `extent`.
    """
    require_reachable(level)
    choices = clue_choices(level, extent if (level.pointing if zoom is None else zoom) else None)
    found: list[tuple[str, ...]] = []
    exact = prod(map(len, choices.values())) <= MAX_CLUE_CHOICES
    failure = None
    for picked in islice(product(*choices.values()), MAX_CLUE_CHOICES):
        try:
            jobs = jobs_for(level, dict(zip(choices, picked, strict=True)))
        except DeadEnd as error:
            failure = failure or error
            continue
        actions, complete = _search(level, jobs)
        found.append(actions)
        exact &= complete
        if not exact:
            # No minimum can be claimed now, and one way out is proof enough.
            break
    if failure and not found:
        raise failure
    best = min(found, key=len)
    _rehearse(level, best, extent)
    solutions = [lock.solution for lock in level.locks if lock.solution]
    told = all(solution.evidence and not solution.sightings for solution in solutions)
    return Plan(best, shortest=exact and told)


def dead_end(level: Level) -> str | None:
    """Why the room cannot be escaped, or None if it can."""
    try:
        plan(level)
    except DeadEnd as error:
        return str(error)
    return None


def shortest_steps(level: Level) -> int | None:
    """None where that is not known."""
    try:
        found = plan(level)
    except DeadEnd:
        return None
    return len(found.actions) if found.shortest else None


def _search(level: Level, jobs: list[Job]) -> tuple[tuple[str, ...], bool]:
    """Breadth first over looks, since the other actions are the same in any order."""
    frontier = [_work(jobs, _Progress(level.views[0].name, frozenset(), ()))]
    visited, complete = set(), True
    while True:
        following = []
        for now in frontier:
            if level.exit.name in now.done:
                return now.actions, complete
            for after in _looks(level, jobs, now):
                if (after.view, after.done) not in visited:
                    visited.add((after.view, after.done))
                    following.append(after)
        if len(visited) > MAX_STATES and len(following) > 1:
            complete, following = False, [max(following, key=lambda after: len(after.done))]
        frontier = following


def _looks(level: Level, jobs: list[Job], now: _Progress) -> list[_Progress]:
    found = []
    for view in dict.fromkeys(job.view for job in _ready(jobs, now.done) if job.view):
        after = _work(jobs, _Progress(view, now.done, (*now.actions, f"inspect {view}")))
        if all(job.name in after.done for job in jobs if job.view == view):
            # This look is needed at some time and never again, so now is as good as any.
            return [after]
        found.append(after)
    return found


def _ready(jobs: list[Job], done: frozenset[str]) -> Iterator[Job]:
    return (job for job in jobs if job.name not in done and job.needs <= done)


def _work(jobs: list[Job], now: _Progress) -> _Progress:
    """Do all that can be done without another look."""
    while job := next((j for j in _ready(jobs, now.done) if _at_hand(j, now)), None):
        done, actions = now.done | {job.name}, now.actions + job.actions
        now = _Progress(now.view, done, actions, now.zoomed or job.zooms)
    return now


def _at_hand(job: Job, now: _Progress) -> bool:
    needs_whole_view = job.zooms or not job.actions
    return job.view is None or (job.view == now.view and not (now.zoomed and needs_whole_view))


def _rehearse(level: Level, actions: tuple[str, ...], extent: int) -> None:
    state = engine.start(level)
    for action in actions:
        try:
            state, message, attempt = engine.apply(level, state, parse_action(action), extent)
        except Refused as refusal:
            raise DeadEnd(f"the action {action!r} is needed, but is refused: {refusal}") from None
        if attempt and not attempt.strict:
            raise DeadEnd(f"the action {action!r} is needed, but fails: {message}")
    if state.outcome != "correct":
        raise DeadEnd(f"the {level.exit.name} is still closed after {'; '.join(actions)}")
