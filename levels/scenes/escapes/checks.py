"""Whether a whole room is fair, judged from the ids of its pictures in each state."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import lru_cache

import numpy as np

from levels.boxes import WHOLE, contains, overlap
from levels.findings import Finding
from levels.picture import DEFAULT_SIZE
from levels.scenes.art.stands import modelled, name_tag
from levels.scenes.camera import box_around
from levels.scenes.changing import Moment, corners_of
from levels.scenes.checks import Survey, answers_of, code_guesses_of, survey_checks
from levels.scenes.mechanism import Mechanism
from levels.scenes.picture import Shot
from levels.scenes.render.world import world_of
from levels.schema import Level, Lock, View
from levels.validity.groups import Check, check_group

# The best that blind guesses may do at any lock.
_LOCK_CHANCE = 0.05
# An object is recognised from this many pixels, if this much of it is uncovered.
_RECOGNISED, _UNCOVERED = 600, 0.9
_PROBE = 160


def check_escapes(
    name: str,
    mechanisms: Mapping[str, Mechanism],
    levels: Sequence[Level],
    drawn: int,
    further: Mapping[str, Check],
) -> list[Finding]:
    def coded(level: Level) -> list[tuple[Lock, Mechanism]]:
        names = dict(level.tags)["mechanisms"].split("+")
        locks = (lock for lock in level.locks if lock.solution)
        return [(lock, mechanisms[name]) for lock, name in zip(locks, names, strict=True)]

    @lru_cache(maxsize=1)
    def surveys(level: Level) -> list[Survey]:
        return [Survey(mechanism, _alone(level, lock)) for lock, mechanism in coded(level)]

    checks: dict[str, Check] = {
        **further,
        "guessing": lambda level: [p for each in coded(level) for p in _guessable(level, *each)],
        "hidden": lambda level: list(_exposed(level)),
        "items": lambda level: list(_item_problems(level)),
        "tags": lambda level: list(_mistagged(level)),
        **survey_checks(surveys),
    }
    found = check_group(
        name, levels, drawn, checks, lambda level: code_guesses_of(coded(level)[-1][1], level)
    )
    # A container always holds something, so here places are not meant to be at chance.
    return [finding for finding in found if finding.check != "blind places"]


def _shot(view: View, events: Set[str]) -> tuple[Shot, Moment]:
    shot = view.picture_after(events)
    assert isinstance(shot, Shot) and isinstance(shot.room, Moment)
    return shot, shot.room


def _alone(level: Level, lock: Lock) -> Level:
    """The room just before a lock opens, with that lock's puzzle alone."""
    events = level.events_without(lock.name)
    room = _shot(level.views[0], events)[1].source.for_lock(lock.name, events)
    views = tuple(
        View(name=view.name, picture=Shot(room=room, camera=_shot(view, events)[0].camera))
        for view in level.views
    )
    only = lock.model_copy(update={"needs": ()})
    return Level(id=level.id, family=level.family, views=views, locks=(only,))


def _guessable(level: Level, lock: Lock, mechanism: Mechanism) -> Iterator[str]:
    if lock.attempts / answers_of(mechanism, level).total > _LOCK_CHANCE:
        yield f"the {lock.name} can be guessed"
    parts = _shot(level.views[0], set())[1].source.parts
    hiding = {e for p in parts if p.owner == lock.name and p.thing.needed for e in p.hidden_by}
    if early := hiding - set(lock.needs):
        yield f"the {lock.name} takes guesses before {min(early)}"


def _exposed(level: Level) -> Iterator[str]:
    """With all else done, no zoom on any view shows a pixel of what an event should reveal."""
    parts = _shot(level.views[0], set())[1].source.parts
    for event in sorted({event for part in parts for event in part.hidden_by}):
        events = level.events_without(event)
        for view in level.views:
            shot, room = _shot(view, events)
            hidden = [number for number, part in room.parts.items() if event in part.hidden_by]
            if _shows_any(shot, hidden):
                yield f"{view.name} shows what {event} should reveal"


def _shows_any(shot: Shot, things: Sequence[int]) -> bool:
    if not things:
        return False
    corners = np.array(corners_of(shot.room.things[number] for number in things))
    if not shot.camera.frames(corners[None])[1][0]:
        return False
    box = overlap(box_around(shot.camera.project(corners)[0]), WHOLE) or WHOLE
    return bool(np.isin(shot.ids(_PROBE, box), things).any())


def _item_problems(level: Level) -> Iterator[str]:
    """Items and their targets are in plain sight, a click finds an item, and then it is gone."""
    for item in level.items:
        shot, room = _shot(level.view(item.view or ""), level.events_without(item.name))
        if fault := _faint(shot, room, item.name):
            yield f"the {item.name} is {fault} in {item.view}"
        elif not _is_boxed(shot, _objects(room, item.name), item.name):
            yield f"a click on the {item.name} does not take it"
        for view in level.views:
            shot, room = _shot(view, level.events_without())
            if _shows_any(shot, _objects(room, item.name)):
                yield f"{view.name} still shows the {item.name} once it is taken"
    for lock in level.locks:
        shot, room = _shot(level.view(lock.view), level.events_without(lock.name))
        if lock.item and (fault := _faint(shot, room, lock.name)):
            yield f"what the {lock.item} is for is {fault} in {lock.view}"


def _objects(room: Moment, owner: str) -> list[int]:
    return [n for n, p in room.parts.items() if p.owner == owner and p.thing.kind is modelled]


def _faint(shot: Shot, room: Moment, owner: str) -> str | None:
    things = _objects(room, owner)
    count = np.count_nonzero(np.isin(shot.ids(DEFAULT_SIZE), things))
    if count < _RECOGNISED:
        return "too small"
    alone = np.count_nonzero(world_of(room).ids(shot.camera.lens(DEFAULT_SIZE), things) >= 0)
    return "covered" if count < _UNCOVERED * alone else None


def _is_boxed(shot: Shot, things: Sequence[int], name: str) -> bool:
    pixels = (np.argwhere(np.isin(shot.ids(_PROBE), things))[:, ::-1] + 0.5) / _PROBE
    return contains(shot.targets().get(name, (0, 0, 0, 0)), box_around(pixels))


def _mistagged(level: Level) -> Iterator[str]:
    """Where several locks take codes, each view of a clue names that clue's lock and no other."""
    coded = [(lock, lock.solution) for lock in level.locks if lock.solution]
    for lock, solution in coded if len(coded) > 1 else ():
        for view in sorted(set(solution.evidence[0]) - {lock.view}):
            shot, room = _shot(level.view(view), level.events_without(lock.name))
            tags = [n for n, part in room.parts.items() if part.thing.kind is name_tag]
            named = {room.things[n].params[0] for n in tags if _shows_any(shot, [n])}
            if named != {lock.name}:
                yield f"a clue of the {lock.name}, in {view}, has the tags {sorted(named)}"
