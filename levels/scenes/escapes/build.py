"""From a staged room to a level: its rules, and each view in each of its forms."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set

from levels.question import Fact
from levels.scenes.art.stands import icon_room
from levels.scenes.build import question_of, solution_of
from levels.scenes.dressing import LOCK_VIEW, cameras_of, facts_of, views_of
from levels.scenes.escapes.blueprint import Blueprint, Code, draw_blueprint, target_of
from levels.scenes.escapes.staging import SWITCH, Spot, Staged, staged
from levels.scenes.finding import without_lookalikes
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Mechanism
from levels.scenes.picture import Shot
from levels.scenes.theme import Theme
from levels.schema import EXIT, Button, Change, Item, Level, Lock, View, reachable
from levels.suite import Draw

# A lock with fewer answers than this takes one attempt, and any other three.
_FEW_ANSWERS = 300


def build_escape(
    draw: Draw,
    depth: int,
    first_choice: Mechanism,
    others: Sequence[Mechanism],
    hard: Difficulty,
    theme: Theme,
) -> Level:
    plans = draw_blueprint(draw.rng(f"locks at depth {depth}"), depth, hard, first_choice, others)
    stage = staged(draw.rng("room"), without_lookalikes(theme), plans, hard)
    rules = _Rules(plans, stage, hard)
    mechanisms = "+".join(each.mechanism.name for each in plans.openers if isinstance(each, Code))
    tags = {"theme": theme.name, "depth": depth, "mechanisms": mechanisms}
    return Level(
        id=draw.id,
        family=draw.family,
        views=tuple(rules.views()),
        locks=tuple(map(rules.lock, range(depth))),
        items=rules.items,
        buttons=rules.buttons,
        tags=tuple((name, str(value)) for name, value in (tags | hard._asdict()).items()),
        pointing=True,
    )


def _revealed_by(spot: Spot) -> tuple[str, ...]:
    return (*spot.behind, *[SWITCH] * spot.find.in_the_dark)


class _Rules:
    def __init__(self, plans: Blueprint, stage: Staged, hard: Difficulty) -> None:
        self._plans, self._stage, self._hard = plans, stage, hard
        self._fronts = [*(view for view, _ in stage.fronts[:-1]), LOCK_VIEW]
        self.items = tuple(
            Item(name=find.item, view=views[0], needs=behind, icon=_icon(find.item))
            for find, views, behind in stage.spots
            if find.item
        )
        (view, latch), unlocked = stage.fronts[-1], plans.containers[-1].name
        self.buttons = (
            Button(name=latch, view=view, says=f"The {unlocked} opens."),
            *(
                Button(name=SWITCH, view=views[0], needs=behind, says="The lamp comes on.")
                for find, views, behind in stage.spots
                if find.in_the_dark
            ),
        )
        self._waits = {each.name: set(each.needs) for each in self.items}
        self._waits |= {each.name: set(each.needs) for each in self.buttons}
        for number, (name, opener) in enumerate(zip(plans.locks, plans.openers, strict=True)):
            self._waits[name] = {opener} if isinstance(opener, str) else set(self._hiding(number))

    def lock(self, number: int) -> Lock:
        name, opener = self._plans.locks[number], self._plans.openers[number]
        view, spots = self._fronts[number], self._spots(number)
        where = sorted((v for spot in spots for v in spot.views), key=lambda v: (len(v), v))
        first_hint = f"Look at {', '.join(where)}."
        if isinstance(opener, str):
            hints = (first_hint, f"It takes the {opener}.")
            return Lock(name=name, item=opener, view=view, hints=hints)
        mechanism, answer, design = opener
        question = question_of(mechanism, design, self._hard)
        text = re.sub(r"\bdoor\b", name, question.text)
        if sum(isinstance(each, Code) for each in self._plans.openers) > 1:
            text += f" Its clues are tagged {name.upper()}."
        pairs = [(view, design.lock.sights[0])] if design.lock else []
        pairs += [
            p for s in spots if s.find.prop for p in zip(s.views, s.find.prop.sights, strict=True)
        ]
        sights = {shown: sight for shown, sight in pairs if sight}
        room = self._stage.room.for_lock(name, reachable(self._waits, {name, EXIT}))
        cameras = cameras_of(room, self._stage.furnished)
        return Lock(
            name=name,
            question=question.model_copy(update={"text": text}),
            solution=solution_of(room, cameras, sights, design, answer, question),
            view=view,
            # Half a clue can leave few enough codes to guess, so a lock waits for all of its clues.
            needs=self._hiding(number),
            attempts=1 if mechanism.answers(self._hard).total < _FEW_ANSWERS else 3,
            hints=(first_hint, f"The answer starts with {answer[0]}."),
        )

    def views(self) -> Iterator[View]:
        room, furnished, labels, _, _ = self._stage
        for view in views_of(room.at(set()), furnished, labels, self._facts(set())):
            assert isinstance(view.picture, Shot)
            cameras = [view.picture.camera, *room.moves.get(view.name, ())[1:]]
            states = self._states(room.events_seen_by(cameras))
            yield view.model_copy(update={"changes": tuple(self._changes(view.name, states))})

    def _spots(self, lock: int) -> list[Spot]:
        """Of what a lock needs."""
        own = (spot for spot in self._stage.spots if spot.find.lock == lock)
        return [spot for spot in own if not spot.find.prop or spot.find.prop.needed]

    def _hiding(self, lock: int) -> tuple[str, ...]:
        return tuple(dict.fromkeys(e for spot in self._spots(lock) for e in _revealed_by(spot)))

    def _with_causes(self, events: Set[str]) -> frozenset[str]:
        found = set(events)
        while more := {need for event in found for need in self._waits[event]} - found:
            found |= more
        return frozenset(found)

    def _states(self, events: Set[str]) -> list[list[str]]:
        """Each set of these events that play can reach. The last change that applies is shown, so
        larger sets come later."""
        states = {frozenset[str]()}
        for event in sorted(events):
            states |= {state | (self._with_causes({event}) & events) for state in states}
        return sorted((sorted(state) for state in states if state), key=lambda s: (len(s), s))

    def _changes(self, view: str, states: Sequence[Sequence[str]]) -> Iterator[Change]:
        for state in states:
            room = self._stage.room.at(events := self._with_causes(set(state)))
            camera = cameras_of(room, self._stage.furnished)[view]
            facts = self._facts(events).get(view, ())
            yield Change(after=tuple(state), picture=Shot(room=room, camera=camera), facts=facts)

    def _facts(self, events: Set[str]) -> Mapping[str, tuple[Fact, ...]]:
        """What each close-up displays."""
        plans, facts = self._plans, {}
        for container, (view, event) in zip(plans.containers, self._stage.fronts, strict=True):
            state = "open" if event in events else "shut"
            facts[view] = [Fact(subject=container.name, attribute="state", value=state)]
        for name, opener, view in zip(plans.locks, plans.openers, self._fronts, strict=True):
            shown = facts.setdefault(view, []) if name not in events else []
            if isinstance(opener, str):
                shown.append(Fact(subject=target_of(opener), attribute="place", value=name))
            elif opener.design.lock and (sight := opener.design.lock.sights[0]):
                shown += facts_of(sight)
        for spot in self._stage.spots:
            find, views, _ = spot
            if not events >= set(_revealed_by(spot)) or find.item in events:
                continue
            for view, sight in zip(views, find.prop.sights if find.prop else [None], strict=True):
                item = [Fact(subject=find.item, attribute="scene", value=view)] * bool(find.item)
                facts.setdefault(view, []).extend(facts_of(sight) if sight else item)
        return {view: tuple(found) for view, found in facts.items()}


def _icon(item: str) -> Shot:
    room, camera = icon_room(item)
    return Shot(room=room, camera=camera, clickable=False)
