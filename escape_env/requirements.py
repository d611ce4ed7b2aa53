"""What must be done to get out of a room, as jobs that wait for one another."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from escape_env.evidence import looks_for, zoom_to
from levels.boxes import WHOLE
from levels.errors import LevelError
from levels.schema import Level, Lock, View, reachable


class DeadEnd(LevelError):
    """The room cannot be escaped."""


class Job(NamedTuple):
    """An event to bring about, or something to see."""

    name: str
    needs: frozenset[str]
    view: str | None = None
    """What must be in front of the player."""
    actions: tuple[str, ...] = ()
    zooms: bool = False
    """It starts from the whole view, and leaves the player zoomed in."""


def require_reachable(level: Level) -> None:
    """Play ends at the exit, so nothing can come after it."""
    needs = level.waits()
    possible = reachable(needs, {level.exit.name})
    if stuck := [name for name in reversed(needs) if not needs[name] <= possible]:
        raise DeadEnd(_chain(needs, possible, stuck[0], level.exit.name))


def clue_choices(level: Level, extent: int | None = None) -> dict[str, list[tuple[Job, ...]]]:
    """For each lock that asks a question, the sets of sights that would settle it.

    Zooms are among them if `extent` gives the end of the coordinates.
    """
    choices = {}
    for lock in level.locks:
        if lock.solution is None:
            continue
        before = level.events_without(lock.name)
        everything = tuple(view.name for view in level.views if before >= level.needs_of(view.name))
        options, failure = [], None
        for views in lock.solution.evidence or (everything,):
            try:
                options.append(tuple(_sights(level, lock, views, before, extent)))
            except DeadEnd as error:
                failure = failure or error
        if failure and not options:
            raise failure
        choices[lock.name] = options
    return choices


def _sights(
    level: Level, lock: Lock, views: Sequence[str], before: Set[str], extent: int | None
) -> Iterator[Job]:
    assert lock.solution is not None
    for look in looks_for(lock.solution, views, zoom=bool(extent)):
        job = _sight(level, lock, level.view(look.view), before)
        if extent and look.window != WHOLE:
            action = zoom_to(lock.solution, look, extent)
            job = job._replace(name=f"{job.name} with {action}", actions=(action,), zooms=True)
        yield job


def _look_at(level: Level, view: str) -> Job:
    """Seeing a view in any form, after the one that leads to it."""
    first = [f"\nsee {via}"] if (via := level.view(view).via) else []
    return Job(f"\nsee {view}", level.needs_of(view).union(first), view)


def _sight(level: Level, lock: Lock, view: View, before: Set[str]) -> Job:
    """A clue is read in the last form that its view can take while the lock is closed."""
    where = f"the clue for the {lock.name} is in {view.name}"
    if lacking := level.needs_of(view.name) - before:
        raise DeadEnd(f"{where}, which needs {min(lacking)}, which cannot come first")
    if not (lock.solution and lock.solution.evidence):
        # Nothing says where the clue is, so waiting for a change could invent a dead end.
        return _look_at(level, view.name)
    last = next((c for c in reversed(view.changes) if before >= set(c.after)), None)
    if not (last or view).facts:
        if late := next((c for c in view.changes if c.facts and set(c.after) - before), None):
            event = min(set(late.after) - before)
            raise DeadEnd(f"{where}, which shows it only after {event}, which cannot come first")
        if last and (view.facts or any(change.facts for change in view.changes)):
            raise DeadEnd(f"{where}, which stops showing it after {', '.join(last.after)}")
    after = last.after if last else ()
    # The line break keeps these names apart from those of locks and items.
    name = f"\nsee {view.name}" + (f" after {' and '.join(after)}" if after else "")
    return Job(name, _look_at(level, view.name).needs.union(after), view.name)


def jobs_for(level: Level, clues: Mapping[str, tuple[Job, ...]]) -> list[Job]:
    """The jobs that the exit depends on, given the sights that settle each question."""
    needs, looks = level.waits(), {view.name: _look_at(level, view.name) for view in level.views}
    jobs: dict[str, Job] = {}
    for lock in level.locks:
        found = () if level.is_single_question else (looks[lock.view],)
        sights = clues.get(lock.name, ()) + found
        code = lock.solution and lock.solution.model_reply()
        action = f"enter {code} at {lock.name}" if code else f"use {lock.item} on {lock.name}"
        first = frozenset(needs[lock.name] | {sight.name for sight in sights})
        jobs |= {job.name: job for job in (*sights, Job(lock.name, first, None, (action,)))}
    for item in level.items:
        action = "combine {} with {}".format(*item.parts) if item.parts else f"take {item.name}"
        first = frozenset(needs[item.name]).union(looks[item.view].needs if item.view else ())
        jobs[item.name] = Job(item.name, first, item.view, (action,))
    for button in level.buttons:
        first = looks[button.view].needs | needs[button.name]
        jobs[button.name] = Job(button.name, first, button.view, (f"press {button.name}",))
    jobs |= {looks[view.via].name: looks[view.via] for view in level.views if view.via}

    all_needs = {name: job.needs for name, job in jobs.items()}
    if level.exit.name not in (possible := reachable(all_needs)):
        raise DeadEnd(_chain(all_needs, possible, level.exit.name, level.exit.name))
    wanted = {level.exit.name}
    while more := {need for name in wanted for need in all_needs[name]} - wanted:
        wanted |= more
    return [job for name, job in jobs.items() if name in wanted]


def _chain(needs: Mapping[str, Set[str]], possible: Set[str], start: str, way_out: str) -> str:
    """Follow what `start` waits for, until that comes full circle or reaches the exit."""
    names = [start]
    while names[-1] not in names[:-1] and (lacking := needs[names[-1]] - possible):
        names.append(min(lacking))
    first, *rest = (name.replace("\nsee ", "a look at ") for name in names)
    ending = ", which ends the game" if names[-1] == way_out and way_out not in names[:-1] else ""
    return f"{first} needs {', which needs '.join(rest)}{ending}"
