"""A level: views, locks and items. A single question is a room with one lock.

Progress is a set of *events*: the names of the locks opened, items obtained and buttons pressed.
Every `needs` or `after` field lists events, and holds once all of them have happened.
"""

import hashlib
from collections.abc import Iterable, Mapping, Set
from typing import Self

from pydantic import Field, SerializeAsAny, ValidationInfo, field_validator, model_validator

from levels.boxes import Box as Box
from levels.frozen import Frozen, optional
from levels.picture import Picture
from levels.question import KEYED_TASKS, Fact, Question, Solution

MAIN_SCENE = "scene1"
EXIT = "door"


class Change(Frozen):
    """How a view looks once some events have happened."""

    after: tuple[str, ...]
    picture: SerializeAsAny[Picture]
    facts: tuple[Fact, ...] = ()


class View(Frozen):
    """The main scene, or a close-up of something in it."""

    name: str = Field(min_length=1)
    picture: SerializeAsAny[Picture]
    label: str = ""
    """What the thing is called ("desk"). Players see it, so it says nothing about clues."""
    hotspot: Box | None = None
    """Where the thing stands in the main scene."""
    facts: tuple[Fact, ...] = ()
    """What the view displays, as data. Secret, like the solution."""
    needs: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    via: str | None = optional(None)
    """The view that leads to it. Until that one has been seen, this one is not offered."""

    def forms(self) -> "tuple[View | Change, ...]":
        """Its first look, and then each change."""
        return (self, *self.changes)

    def form_after(self, events: Set[str]) -> "View | Change":
        """The last change that applies, or else its first look."""
        return next((one for one in reversed(self.changes) if events >= set(one.after)), self)

    def picture_after(self, events: Set[str]) -> Picture:
        return self.form_after(events).picture


class Lock(Frozen):
    """Opened by answering a question, or by using an item on it."""

    name: str = Field(default=EXIT, min_length=1)
    question: Question | None = None
    solution: Solution | None = None
    item: str | None = None
    view: str = MAIN_SCENE
    needs: tuple[str, ...] = ()
    attempts: int = Field(default=1, ge=1)
    """The episode is lost with this many wrong answers."""
    hints: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _opens_one_way(self) -> Self:
        if (self.question is None) != (self.solution is None):
            raise ValueError(f"lock {self.name!r} needs both a question and its solution")
        if (self.question is None) == (self.item is None):
            raise ValueError(f"lock {self.name!r} needs either a question or an item")
        if self.question and self.solution:
            field = "keys" if self.question.task in KEYED_TASKS else "answer"
            if not getattr(self.solution, field):
                raise ValueError(f"a {self.question.task} question needs {field!r}")
        return self


def labelled(locks: Iterable[Lock], labels: Mapping[str, str]) -> tuple[Lock, ...]:
    """The locks, with the scenes' labels in each solution that has keys."""

    def told(lock: Lock) -> Lock:
        if not (lock.solution and lock.solution.keys):
            return lock
        solution = lock.solution.model_copy(update={"labels": tuple(labels.items())})
        return lock.model_copy(update={"solution": solution})

    return tuple(map(told, locks))


class Item(Frozen):
    """Something to carry: lying in a view, or made by combining two other items."""

    name: str = Field(min_length=1)
    view: str | None = None
    parts: tuple[str, str] | None = None
    needs: tuple[str, ...] = ()
    icon: SerializeAsAny[Picture] | None = None

    @model_validator(mode="after")
    def _comes_from_one_place(self) -> Self:
        if (self.view is None) == (self.parts is None):
            raise ValueError(f"item {self.name!r} needs either a view or parts")
        return self


class Button(Frozen):
    """Something that is worked once, with no code or item: a switch, a lever, a drawer's handle."""

    name: str = Field(min_length=1)
    view: str = MAIN_SCENE
    needs: tuple[str, ...] = ()
    says: str = ""
    """What the player is told on pressing it."""


class Level(Frozen):
    """One room. The first view is the main scene, and the last lock is the way out."""

    id: str = Field(min_length=1)
    family: str = Field(min_length=1)
    """Shared by a room and its variants. Splits and intervals treat a family as one room."""
    views: tuple[View, ...] = Field(min_length=1)
    locks: tuple[Lock, ...] = Field(min_length=1)
    items: tuple[Item, ...] = ()
    tags: tuple[tuple[str, str], ...] = ()
    """Pairs to group results by (theme, mechanism). Secret, like the solution."""
    pointing: bool = False
    """Whether zoom and click are on, where the environment does not say."""
    buttons: tuple[Button, ...] = optional(())

    @field_validator("locks")
    @classmethod
    def _know_labels(cls, locks: tuple[Lock, ...], info: ValidationInfo) -> tuple[Lock, ...]:
        views = info.data.get("views", ())
        return labelled(locks, {view.name: view.label for view in views if view.label})

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        views = [view.name for view in self.views]
        items = [item.name for item in self.items]
        events = [lock.name for lock in self.locks] + items + [each.name for each in self.buttons]
        for kind, names in (("view", views), ("lock or item", events)):
            folded = [name.casefold() for name in names]
            if len(set(folded)) < len(folded):
                twice = next(name for name in folded if folded.count(name) > 1)
                raise ValueError(f"two of a {kind} are called {twice!r}")
        for view in self.views:
            after = tuple(event for change in view.changes for event in change.after)
            _require(view.name, "lock or item", view.needs + after, events)
            _require(view.name, "view", (view.via,), views)
        for view in self.views:
            self.way_to(view.name)
        for button in self.buttons:
            _require(button.name, "lock or item", button.needs, events)
            _require(button.name, "view", (button.view,), views)
        for lock in self.locks:
            _require(lock.name, "lock or item", lock.needs, events)
            _require(lock.name, "item", (lock.item,), items)
            _require(lock.name, "view", (lock.view,), views)
            for needed in lock.solution.evidence if lock.solution else ():
                _require(lock.name, "view", needed, views)
            for sighting in lock.solution.sightings if lock.solution else ():
                _require(lock.name, "view", (sighting.view,), views)
        for item in self.items:
            _require(item.name, "lock or item", item.needs, events)
            _require(item.name, "item", item.parts or (), items)
            _require(item.name, "view", (item.view,), views)
        if self.views[0].needs or self.views[0].via:
            raise ValueError("the main scene cannot need anything")
        return self

    @property
    def exit(self) -> Lock:
        return self.locks[-1]

    @property
    def is_single_question(self) -> bool:
        return len(self.locks) == 1 and not self.items and not self.buttons

    @property
    def task(self) -> str:
        """The question's task, or "escape" for a whole room."""
        question = self.exit.question
        return question.task if question and self.is_single_question else "escape"

    def view(self, name: str) -> View:
        return {view.name: view for view in self.views}[name]

    def lock(self, name: str) -> Lock:
        return {lock.name: lock for lock in self.locks}[name]

    def way_to(self, name: str) -> list[View]:
        """The views that lead to one, from the first that is offered outright, and then itself."""
        way = [self.view(name)]
        while before := way[0].via:
            if any(view.name == before for view in way):
                raise ValueError(f"the view {before!r} is reached only via itself")
            way.insert(0, self.view(before))
        return way

    def needs_of(self, view: str) -> frozenset[str]:
        """The events without which a view cannot be reached."""
        return frozenset(event for each in self.way_to(view) for event in each.needs)

    def waits(self) -> dict[str, set[str]]:
        """The events that the rules put before each event. Clues play no part here."""
        waits = {
            lock.name: {*lock.needs, *self.needs_of(lock.view), *filter(None, [lock.item])}
            for lock in self.locks
        }
        for item in self.items:
            waits[item.name] = {*item.needs, *(item.parts or self.needs_of(item.view or ""))}
        return waits | {one.name: {*one.needs, *self.needs_of(one.view)} for one in self.buttons}

    def events_without(self, *barred: str) -> set[str]:
        """All that can happen before the exit opens, while these do not."""
        return reachable(self.waits(), {*barred, self.exit.name})

    def labels(self) -> dict[str, str]:
        """The labels that scoring needs: none, unless some answer names scenes."""
        return dict(pair for lock in self.locks if lock.solution for pair in lock.solution.labels)

    def fingerprint(self) -> str:
        """A hash of the content. It ignores `id` and `family`, so a renamed copy matches."""
        pictures = [shown.picture.identity() for view in self.views for shown in view.forms()]
        rules = self.model_dump_json(
            exclude_defaults=True,
            exclude={
                "id": True,
                "family": True,
                "views": {"__all__": {"picture": True, "changes": {"__all__": {"picture"}}}},
                "items": {"__all__": {"icon"}},
            },
        )
        return hashlib.sha256("\n".join([rules, *pictures]).encode()).hexdigest()[:20]


def reachable(needs: Mapping[str, Set[str]], barred: Set[str] = frozenset()) -> set[str]:
    done: set[str] = set()
    while ready := {name for name in needs.keys() - done - barred if needs[name] <= done}:
        done |= ready
    return done


def _require(owner: str, kind: str, names: tuple[str | None, ...], known: list[str]) -> None:
    for name in names:
        if name is not None and name not in known:
            raise ValueError(f"{owner!r} refers to the {kind} {name!r}, which does not exist")
