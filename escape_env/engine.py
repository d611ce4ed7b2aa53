"""The rules of play, as pure functions from a level and a state to the next state."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeVar

from escape_env.actions import LOOKING, Action, Refused, fold, other_readings, quote
from escape_env.pointing import DEFAULT_EXTENT, MAX_DEPTH, Look, clicked_point, zoomed_window
from escape_env.scoring import score_reply
from levels.boxes import WHOLE, Box, area, contains, smallest_at, within
from levels.frozen import Frozen, optional
from levels.picture import DEFAULT_SIZE, Picture, filled_by, zoomed
from levels.schema import Button, Item, Level, Lock, View

Outcome = Literal["correct", "wrong", "unparsed", "abstained", "timeout"]
Named = TypeVar("Named", View, Lock, Item, Button)

# Logs tell by these words that an action gained something.
MADE, TAKEN, PRESSED = "You make", "You take", "You press"


class Attempt(Frozen):
    """One try at a lock."""

    lock: str
    reply: str
    parsed: str | None
    score: float
    strict: int
    seen: tuple[str, ...]
    """The views that the player had seen by then, in order."""
    looks: tuple[Look, ...] = optional(())
    """If the player had zoomed: each view and window seen by then, in order."""
    early: tuple[Look, ...] = optional(())
    """Those that were seen only while this lock's clue was hidden, as in a shut drawer."""


@dataclass(frozen=True)
class State:
    view: str
    sights: tuple[tuple[str, int], ...]
    """Each view seen, with the stage that it was in, in order of first sight."""
    events: frozenset[str] = frozenset()
    inventory: tuple[str, ...] = ()
    failures: tuple[str, ...] = ()
    """The lock of each wrong answer."""
    hints: tuple[str, ...] = ()
    """The lock of each hint given."""
    outcome: Outcome | None = None
    window: Box = WHOLE
    """The part of the view that is in front of the player."""
    depth: int = 0
    """How many zooms led to that window."""
    looks: tuple[Look, ...] = ()
    """Each view and window seen, in order of first sight."""
    zooms: frozenset[tuple[Look, int]] = frozenset()
    """Each zoom seen, with the stage that its view was in."""

    @property
    def seen(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name, _ in self.sights))


class Transition(NamedTuple):
    state: State
    message: str
    attempt: Attempt | None = None


def start(level: Level) -> State:
    main = level.views[0].name
    return State(view=main, sights=((main, 0),), looks=(Look(main),))


def apply(level: Level, state: State, action: Action, extent: int = DEFAULT_EXTENT) -> Transition:
    """Carry out an action, or raise `Refused`. Coordinates run from 0 to `extent`."""
    if action.verb in _POINTING:
        result = _POINTING[action.verb](level, state, action, extent)
    else:
        result = _VERBS[action.verb](level, state, _as_meant(level, state, action))
    return result._replace(state=_look(level, result.state))


def is_look(verb: str, message: str) -> bool:
    """A click that takes or presses is none, so that it costs no more than the same in words."""
    return verb in LOOKING and not message.startswith((TAKEN, PRESSED))


def picture_shown(level: Level, state: State) -> Picture:
    return zoomed(level.view(state.view).picture_after(state.events), state.window)


def places_in_view(level: Level, state: State) -> Mapping[str, Box]:
    """Where the views within reach lie in the whole of the current one."""
    picture = level.view(state.view).picture_after(state.events)
    places = picture.places() or _hotspots(level, state, picture)
    return {
        view.name: places[view.name] for view in open_views(level, state) if view.name in places
    }


def targets_in_view(level: Level, state: State) -> Mapping[str, Box]:
    """Where the items, buttons and closed locks lie in the whole of the current view."""
    shown = level.view(state.view).picture_after(state.events).targets()
    names = [item.name for item in items_in_view(level, state)]
    names += [button.name for button in buttons_in_view(level, state)]
    names += [k.name for k in level.locks if k.view == state.view and k.name not in state.events]
    return {name: shown[name] for name in names if name in shown}


def open_views(level: Level, state: State) -> list[View]:
    known = {None, *state.seen}
    return [v for v in level.views if state.events.issuperset(v.needs) and v.via in known]


def unseen_views(level: Level, state: State) -> list[View]:
    """Views within reach that were never seen, or that have changed since."""
    return [view for view in open_views(level, state) if sight_of(view, state) not in state.sights]


def known_locks(level: Level, state: State) -> list[Lock]:
    """Closed locks that the player has found and can try."""
    seen = state.seen
    return [
        lock
        for lock in level.locks
        if lock.name not in state.events
        and state.events.issuperset(lock.needs)
        and (lock.view in seen or level.is_single_question)
    ]


def waiting_locks(level: Level, state: State) -> list[Lock]:
    """Locks that the player has found, and that do not respond until something else happens."""
    seen = state.seen
    return [
        lock for lock in level.locks if lock.view in seen and not state.events >= set(lock.needs)
    ]


def items_in_view(level: Level, state: State) -> list[Item]:
    return [
        item
        for item in level.items
        if item.view == state.view
        and item.name not in state.events
        and state.events.issuperset(item.needs)
    ]


def buttons_in_view(level: Level, state: State) -> list[Button]:
    return [
        button
        for button in level.buttons
        if button.view == state.view
        and button.name not in state.events
        and state.events.issuperset(button.needs)
    ]


def attempts_left(lock: Lock, state: State) -> int:
    return lock.attempts - state.failures.count(lock.name)


def sight_of(view: View, state: State) -> tuple[str, int]:
    stages = [n for n, change in enumerate(view.changes, 1) if state.events >= set(change.after)]
    return view.name, max(stages, default=0)


def _look(level: Level, state: State) -> State:
    sight, look = sight_of(level.view(state.view), state), Look(state.view, state.window)
    if look not in state.looks:
        state = replace(state, looks=(*state.looks, look))
    if state.window != WHOLE:
        state = replace(state, zooms=state.zooms | {(look, sight[1])})
    # A change may lie outside the window, so only the whole view counts as seeing it.
    if sight not in state.sights and state.window == WHOLE:
        state = replace(state, sights=(*state.sights, sight))
    return state


def _hotspots(level: Level, state: State, picture: Picture) -> Mapping[str, Box]:
    spots = {view.name: view.hotspot for view in level.views if view.hotspot}
    if not spots or state.view != level.views[0].name:
        return {}
    filled = filled_by(picture.draw(DEFAULT_SIZE))
    return {name: within(filled, box) for name, box in spots.items()}


def _attempt(state: State, **fields: Any) -> Attempt:
    has_zoomed = any(look.window != WHOLE for look in state.looks)
    return Attempt(seen=state.seen, looks=state.looks if has_zoomed else (), **fields)


def _early_looks(level: Level, state: State, lock: Lock) -> tuple[Look, ...]:
    """The key steps say which facts a view must show."""
    steps = [step for path in (lock.solution.paths if lock.solution else ()) for step in path]

    def tells(look: Look, stage: int) -> bool:
        forms = level.view(look.view).forms()
        cited = {fact for step in steps if step.view == look.view for fact in step.facts}
        shown = [cited.intersection(form.facts) for form in forms]
        return not any(shown[stage] < other for other in shown)

    had = {*((Look(name), stage) for name, stage in state.sights), *state.zooms}
    telling = {look for look, stage in had if tells(look, stage)}
    return tuple(look for look in state.looks if look not in telling)


def _find(name: str, among: Iterable[Named], kind: str) -> Named:
    choices, wanted = list(among), fold(name)
    found = [thing for thing in choices if thing.name == name]
    found = found or [thing for thing in choices if fold(thing.name) == wanted]
    found = found or [
        thing for thing in choices if wanted and fold(getattr(thing, "label", "")) == wanted
    ]
    if len(found) == 1:
        return found[0]
    names = ", ".join(thing.name for thing in choices)
    advice = f"Choose from: {names}." if names else "There is none."
    raise Refused(f"{quote(name)} is not {kind}. {advice}")


def _as_meant(level: Level, state: State, action: Action) -> Action:
    """The first reading whose parts are all things that the player knows."""
    if not (others := list(other_readings(action))):
        return action
    locks = (*known_locks(level, state), *waiting_locks(level, state))
    names = {fold(name) for name in (*state.inventory, *(lock.name for lock in locks))}
    for one in (action, *others):
        if fold(one.target) in names and (one.verb == "enter" or fold(one.thing) in names):
            return one
    return action


def _held(level: Level, state: State, name: str) -> Item:
    held = (item for item in level.items if item.name in state.inventory)
    return _find(name, held, "an item that you hold")


def _lock(level: Level, state: State, name: str) -> Lock:
    for lock in waiting_locks(level, state):
        if fold(lock.name) == fold(name):
            raise Refused(f"The {lock.name} does not respond yet.")
    return _find(name, known_locks(level, state), "a closed lock that you have found")


def _without(state: State, *names: str) -> State:
    return replace(state, inventory=tuple(name for name in state.inventory if name not in names))


def _gain(state: State, item: Item) -> State:
    return replace(
        state, events=state.events | {item.name}, inventory=(*state.inventory, item.name)
    )


def _open(level: Level, state: State, lock: Lock, attempt: Attempt) -> Transition:
    outcome: Outcome | None = "correct" if lock is level.exit else None
    state = replace(state, events=state.events | {lock.name}, outcome=outcome)
    return Transition(state, f"The {lock.name} opens.", attempt)


def _inspect(level: Level, state: State, action: Action) -> Transition:
    view = _find(action.thing, open_views(level, state), "a scene that you can inspect")
    return Transition(
        replace(state, view=view.name, window=WHOLE, depth=0), f"You inspect {view.name}."
    )


def _zoom(level: Level, state: State, action: Action, extent: int) -> Transition:
    window = zoomed_window(state.window, action, extent)
    if state.depth >= MAX_DEPTH:
        raise Refused(f"Zooms go {MAX_DEPTH} deep. To zoom out: inspect {state.view}.")
    state = replace(state, window=window, depth=state.depth + 1)
    return Transition(state, f"You zoom in on {state.view}.")


def _click(level: Level, state: State, action: Action, extent: int) -> Transition:
    x, y = clicked_point(state.window, action, extent)
    picture, places = (
        level.view(state.view).picture_after(state.events),
        places_in_view(level, state),
    )
    name = None
    if contains(state.window, (x, y, x, y)):
        x, y = (min(max(at, 0.0), 1.0) for at in (x, y))
        name = picture.place_at(x, y) if picture.places() else smallest_at(places, x, y)
        targets = targets_in_view(level, state)
        target = smallest_at(targets, x, y)
        if target and area(targets[target]) <= area(places.get(name or "", WHOLE)):
            return _handle(level, state, target)
    if name is None or name not in places:
        raise Refused("There is no place to go to at that point.")
    return _inspect(level, state, Action("inspect", name))


def _handle(level: Level, state: State, name: str) -> Transition:
    """What a click on an item, a button or a lock does."""
    if any(item.name == name for item in level.items):
        return _take(level, state, Action("take", name))
    if any(button.name == name for button in level.buttons):
        return _press(level, state, Action("press", name))
    how = "enter CODE at" if _lock(level, state, name).question else "use ITEM on"
    raise Refused(f"The {name} is locked. To open it: {how} {name}.")


def _answer(level: Level, state: State, action: Action) -> Transition:
    locks = [lock for lock in known_locks(level, state) if lock.question]
    locks = [lock for lock in locks if lock.view == state.view] or locks
    if len(locks) != 1:
        raise Refused("Name a lock that you have found: enter CODE at LOCK.")
    return _enter(level, state, Action("enter", action.thing, locks[0].name))


def _enter(level: Level, state: State, action: Action) -> Transition:
    lock = _lock(level, state, action.target)
    if not (lock.question and lock.solution):
        raise Refused(f"The {lock.name} takes an item, not a code.")
    mark = score_reply(action.thing, lock.question, lock.solution)
    attempt = _attempt(
        state,
        lock=lock.name,
        reply=action.thing,
        parsed=mark.parsed,
        score=mark.score,
        strict=mark.strict,
        early=_early_looks(level, state, lock),
    )
    if mark.strict:
        return _open(level, state, lock, attempt)
    state = replace(state, failures=(*state.failures, lock.name))
    left = attempts_left(lock, state)
    if not left:
        state = replace(state, outcome="unparsed" if mark.parsed is None else "wrong")
    cause = "No answer could be read from that." if mark.parsed is None else "That is not right."
    return Transition(state, f"{cause} Attempts left at the {lock.name}: {left}.", attempt)


def _take(level: Level, state: State, action: Action) -> Transition:
    item = _find(action.thing, items_in_view(level, state), "an item in this view")
    return Transition(_gain(state, item), f"{TAKEN} the {item.name}.")


def _press(level: Level, state: State, action: Action) -> Transition:
    button = _find(action.thing, buttons_in_view(level, state), "a button in this view")
    state = replace(state, events=state.events | {button.name})
    return Transition(state, f"{PRESSED} the {button.name}. {button.says}".strip())


def _use(level: Level, state: State, action: Action) -> Transition:
    item, lock = _held(level, state, action.thing), _lock(level, state, action.target)
    fits = int(lock.item == item.name)
    attempt = _attempt(
        state, lock=lock.name, reply=item.name, parsed=item.name, score=fits, strict=fits
    )
    if not fits:
        return Transition(state, f"The {item.name} does nothing to the {lock.name}.", attempt)
    return _open(level, _use_up(level, state, lock.name, item.name), lock, attempt)


def _combine(level: Level, state: State, action: Action) -> Transition:
    first, second = (_held(level, state, name).name for name in (action.thing, action.target))
    for item in level.items:
        ready = item.name not in state.events and state.events.issuperset(item.needs)
        if ready and item.parts in ((first, second), (second, first)):
            state = _gain(_use_up(level, state, item.name, first, second), item)
            return Transition(state, f"{MADE} the {item.name}.")
    return Transition(state, f"The {first} and the {second} do not go together.")


def _use_up(level: Level, state: State, event: str, *names: str) -> State:
    """Drop items that have done their last job. Keeping the others rules out dead ends."""
    done = state.events | {event}
    wanted = {lock.item for lock in level.locks if lock.name not in done}
    wanted.update(
        part for item in level.items if item.name not in done for part in item.parts or ()
    )
    return _without(state, *(name for name in names if name not in wanted))


def _hint(level: Level, state: State, action: Action) -> Transition:
    locks = [_lock(level, state, action.thing)] if action.thing else known_locks(level, state)
    for lock in locks:
        given = state.hints.count(lock.name)
        if given < len(lock.hints):
            state = replace(state, hints=(*state.hints, lock.name))
            return Transition(state, f"Hint for the {lock.name}: {lock.hints[given]}")
    raise Refused("There is no further hint.")


def _abstain(level: Level, state: State, action: Action) -> Transition:
    return Transition(replace(state, outcome="abstained"), "You give no answer.")


_POINTING = {"zoom": _zoom, "click": _click}
_VERBS = {
    "inspect": _inspect,
    "answer": _answer,
    "enter": _enter,
    "take": _take,
    "press": _press,
    "use": _use,
    "combine": _combine,
    "hint": _hint,
    "abstain": _abstain,
}
