"""Turning the fields of a file, and the pictures beside it, into a level."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, overload

from pydantic import ValidationError

from levels.errors import LevelError, explain
from levels.files.forms import (
    MAX_VIEWS,
    ButtonForm,
    ChangeForm,
    ItemForm,
    LevelForm,
    LockForm,
    QuestionForm,
    ViewForm,
)
from levels.files.images import StoredPicture, stored_picture
from levels.files.questions import build_question
from levels.schema import Button, Change, Item, Level, Lock, View

_ATTEMPTS_IN_A_ROOM = 3


class FileLevels(Sequence[Level]):
    """Levels on disk, each read when it is asked for."""

    @abstractmethod
    def _read(self, place: int) -> Level: ...

    @overload
    def __getitem__(self, index: int) -> Level: ...
    @overload
    def __getitem__(self, index: slice) -> list[Level]: ...
    def __getitem__(self, index: int | slice) -> Level | list[Level]:
        places = range(len(self))[index]
        return self._read(places) if isinstance(places, int) else [*map(self._read, places)]


@contextmanager
def blame(where: object) -> Iterator[None]:
    """Put the file or the field in front of any complaint."""
    try:
        yield
    except ValidationError as error:
        raise LevelError(f"{where}: {explain(error)}") from error
    except (ValueError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error)
        named = str(cause).startswith(f"{where}: ")
        raise LevelError(cause if named else f"{where}: {cause}") from error


def scene_name(name: str) -> str | None:
    """The proper name, "scene2", of "Scene 2" or "scene_02"."""
    found = re.fullmatch(r"\s*scene[\s_-]*([0-9]{1,6})\s*", name, re.I)
    return f"scene{int(found[1])}" if found else None


def build_level(fields: Any, folder: Path, scenes: Mapping[str, str], name: str) -> Level:
    """`scenes` holds the file of each view that was found without being listed."""
    form = LevelForm.model_validate(fields)
    builder = _Builder(form, folder, scenes)
    level = Level(
        id=form.id or name,
        family=form.family or name,
        views=builder.views(),
        locks=builder.locks(),
        items=tuple(builder.item(item) for item in form.items),
        tags=tuple(form.tags.items() if isinstance(form.tags, dict) else form.tags),
        pointing=form.pointing,
        buttons=tuple(builder.button(button) for button in form.buttons),
    )
    _check_way_out(level)
    if form.family:
        return level
    # Two collections may both have a "room1", and those are not one room.
    return level.model_copy(update={"family": f"{level.id}#{level.fingerprint()[:8]}"})


def _check_way_out(level: Level) -> None:
    """Nothing is ever undone, so doing all that can be done shows whether a room can be won."""
    waiting = level.waits()
    while ready := [name for name, needs in waiting.items() if not needs & waiting.keys()]:
        waiting = {name: needs for name, needs in waiting.items() if name not in ready}
    if waiting:
        stuck = (f"{n} waits for {min(needs & waiting.keys())}" for n, needs in waiting.items())
        raise ValueError(f"the room cannot be finished: {', '.join(stuck)}")


class _Builder:
    def __init__(self, form: LevelForm, folder: Path, scenes: Mapping[str, str]) -> None:
        self._form = form
        # One large file may be named by every view.
        self._picture = cache(partial(stored_picture, folder))
        listed = {scene_name(name) or name: view for name, view in form.views.items()}
        if len(listed) < len(form.views):
            raise ValueError("views: a scene is listed twice")
        claimed = {view.image for view in listed.values()} | {item.icon for item in form.items}
        claimed |= {change.image for view in listed.values() for change in view.changes}
        self._files = {n: file for n, file in scenes.items() if n in listed or file not in claimed}
        # Views stand in the order of their files, unless "views" gives the picture of each one.
        names = [n for n in self._files if n not in listed or not listed[n].image]
        self._views = {
            name: listed.get(name) or ViewForm()
            for name in ([*self._files, *listed] if names else listed)
        }
        if not self._views:
            raise ValueError("the level has no pictures; expected scene1.png, scene2.png, ...")
        if len(self._views) > MAX_VIEWS:
            raise ValueError(f"{len(self._views):,} views is over the limit of {MAX_VIEWS}")
        self._main = next(iter(self._views))
        if names and self._main != "scene1":
            raise ValueError(f"the first picture is {self._main}, but the main scene is scene1")

    def views(self) -> tuple[View, ...]:
        return tuple(self._view(name, view) for name, view in self._views.items())

    def locks(self) -> tuple[Lock, ...]:
        form = self._form
        asked = form.model_fields_set & set(QuestionForm.model_fields)
        if not form.locks:
            only = LockForm.model_construct(**{name: getattr(form, name) for name in asked})
            return (self._lock(only),)
        if asked:
            raise ValueError(f"{min(asked)}: in a level with 'locks', this belongs in one of them")
        locks = []
        for lock in form.locks:
            with blame(f"locks.{lock.name}"):
                locks.append(self._lock(lock))
        return tuple(locks)

    def item(self, form: ItemForm) -> Item:
        with blame(f"items.{form.name}"):
            return Item(
                name=form.name,
                view=self._view_name(form.view) if form.view else None,
                parts=form.parts,
                needs=form.needs,
                icon=self._picture(form.icon) if form.icon else None,
            )

    def button(self, form: ButtonForm) -> Button:
        with blame(f"buttons.{form.name}"):
            view = self._view_name(form.view) if form.view else self._main
            return Button(name=form.name, view=view, needs=form.needs, says=form.says)

    def _view(self, name: str, form: ViewForm) -> View:
        with blame(name):
            file = form.image or self._files.get(name)
            if file is None:
                raise ValueError(f"no picture; add {name}.png, or name a file as its 'image'")
            return View(
                name=name,
                picture=self._showing(file, form),
                label=form.label,
                hotspot=form.hotspot,
                facts=form.facts,
                needs=form.needs,
                via=self._view_name(form.via) if form.via else None,
                changes=tuple(
                    Change(
                        after=each.after,
                        picture=self._showing(each.image, each),
                        facts=each.facts,
                    )
                    for each in form.changes
                ),
            )

    def _showing(self, file: str, form: ViewForm | ChangeForm) -> StoredPicture:
        shows = tuple((self._view_name(name), box) for name, box in form.places.items())
        level = self._form
        known = [one.name for each in (level.items, level.buttons, level.locks) for one in each]
        if unknown := [name for name in form.targets if name not in known]:
            raise ValueError(f"targets: there is no item, button or lock {unknown[0]!r}")
        holds = tuple(form.targets.items())
        return self._picture(file).model_copy(update={"shows": shows, "holds": holds})

    def _lock(self, form: LockForm) -> Lock:
        asks = not form.item or bool(form.question or form.answer)
        question, solution = build_question(form, self._view_name) if asks else (None, None)
        in_a_room = len(self._form.locks) > 1 or bool(self._form.items or self._form.buttons)
        return Lock(
            name=form.name,
            question=question,
            solution=solution,
            item=form.item,
            view=self._view_name(form.view) if form.view else self._main,
            needs=form.needs,
            attempts=form.attempts or (_ATTEMPTS_IN_A_ROOM if asks and in_a_room else 1),
            hints=form.hints,
        )

    def _view_name(self, written: str) -> str:
        name = scene_name(written) or written
        if name not in self._views:
            raise ValueError(f"there is no view {written!r}; the views: {', '.join(self._views)}")
        return name
