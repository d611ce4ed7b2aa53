"""From a blueprint to a level: hiding each part, staging the room, and writing its rules."""

from dataclasses import dataclass, field
from itertools import combinations
from random import Random

from levels.art import Exhibit, Later, stage
from levels.art.pictures import CloseUp
from levels.props.build import LOOK_ALIKES
from levels.question import Fact
from levels.rooms.art import BOOKLET, ItemIcon, Latch, Tray
from levels.rooms.blueprint import Blueprint
from levels.rooms.graph import Node
from levels.rooms.riddles import Riddle
from levels.schema import EXIT, Item, Lock, View


@dataclass(eq=False)
class _Place:
    """One close-up. It holds a clue or some items, behind a lock or in the open."""

    lock: str | None = None
    clue: Exhibit | None = None
    items: list[str] = field(default_factory=list)
    view: str = ""


def furnish(
    rng: Random, blueprint: Blueprint, theme: str
) -> tuple[tuple[View, ...], tuple[Lock, ...], tuple[Item, ...]]:
    riddles = blueprint.riddles
    places, holders = _hide(rng, blueprint)
    main, *close_ups = stage(rng, theme, [_exhibit(p, riddles) for p in places], LOOK_ALIKES)
    views = [_as_it_can_be(main, blueprint.nodes)]
    for place, view in zip(places, close_ups, strict=True):
        place.view = view.name
        views.append(_with_latch(view, riddles[place.lock]) if place.lock else view)
    items = [
        Item(name=name, view=place.view, needs=_opened(place), icon=ItemIcon(name=name))
        for place in places
        for name in place.items
    ]
    fronts, locks = {place.lock: place.view for place in places}, []
    for node in blueprint.nodes:
        riddle, where = riddles[node.name], [place.view for place in holders[node.name]]
        if riddle.pages:
            where = [f"scene{len(views) + n}" for n in range(1, len(riddle.pages) + 1)]
            pages = zip(riddle.pages, where, strict=True)
            views += [page.model_copy(update={"name": name}) for page, name in pages]
        if riddle.item and riddle.item not in riddle.parts:
            first, second = map(str, riddle.parts)
            made = riddle.item
            items.append(Item(name=made, parts=(first, second), icon=ItemIcon(name=made)))
        locks.append(_lock(node, riddle, fronts[node.name], where))
    return tuple(views), tuple(locks), tuple(items)


def _hide(rng: Random, blueprint: Blueprint) -> tuple[list[_Place], dict[str, list[_Place]]]:
    """Every close-up in random order, and for each lock those that hold its parts."""
    locked = {node.name: _Place(node.name) for node in blueprint.nodes}
    places, holders = list(locked.values()), {}
    for node in blueprint.nodes:
        riddle = blueprint.riddles[node.name]
        in_the_open = [_Place() for _ in range(len(riddle.parts) - len(node.feeders))]
        chosen = [*(locked[name] for name in node.feeders), *in_the_open]
        rng.shuffle(chosen)
        for place, part in zip(chosen, riddle.parts, strict=True):
            if isinstance(part, str):
                place.items.append(part)
            else:
                place.clue = part
        holders[node.name] = chosen
        places += [*in_the_open, *(_Place(clue=decoy) for decoy in riddle.decoys)]
    shelves = [*(place for place in places if place.items), _Place()]
    for name in blueprint.useless_items:
        shelf = rng.choice(shelves)
        shelf.items.insert(rng.randint(0, len(shelf.items)), name)
    places += shelves[-1:] if shelves[-1].items else []
    places += [_Place(clue=filler) for filler in blueprint.fillers]
    rng.shuffle(places)
    return places, holders


def _opened(place: _Place) -> tuple[str, ...]:
    return (place.lock,) if place.lock else ()


def _exhibit(place: _Place, riddles: dict[str, Riddle]) -> Exhibit:
    if place.lock == EXIT:
        return Exhibit(mount="door", opens=EXIT)
    shown = place.clue or _tray(place.items)
    if not place.lock:
        return shown
    fastener = "keyhole" if riddles[place.lock].item else "keypad"
    box = {"mount": "container", "opens": place.lock, "furniture": place.lock, "fastener": fastener}
    return shown.model_copy(update=box)


def _tray(items: list[str]) -> Exhibit:
    # The last change that applies is shown, so larger sets of taken items come later.
    full, *later = (
        Later(
            after=taken,
            content=Tray(names=tuple(None if name in taken else name for name in items)),
            facts=tuple(
                Fact(subject=name, attribute="place", value="shelf")
                for name in items
                if name not in taken
            ),
        )
        for count in range(len(items) + 1)
        for taken in combinations(items, count)
    )
    return Exhibit(content=full.content, facts=full.facts, mount="stand", later=tuple(later))


def _with_latch(view: View, riddle: Riddle) -> View:
    if riddle.target is None:
        return view
    assert isinstance(view.picture, CloseUp)
    picture = view.picture.model_copy(update={"content": Latch(target=riddle.target)})
    fact = Fact(subject=riddle.target, attribute="place", value=view.label)
    return view.model_copy(update={"picture": picture, "facts": (fact,)})


def _as_it_can_be(main: View, nodes: list[Node]) -> View:
    """Without the pictures of sets of open locks that play cannot reach."""
    feeders = {node.name: set(node.feeders) for node in nodes}
    changes = [c for c in main.changes if all(feeders[name] <= set(c.after) for name in c.after)]
    return main.model_copy(update={"changes": tuple(changes)})


def _lock(node: Node, riddle: Riddle, view: str, where: list[str]) -> Lock:
    first_hint = f"Look at {', '.join(sorted(where, key=lambda name: (len(name), name)))}."
    if riddle.solution is None:
        hints = (first_hint, f"It takes the {riddle.item}.")
        return Lock(name=node.name, item=riddle.item, view=view, hints=hints)
    solution = riddle.solution(where)
    return Lock(
        name=node.name,
        question=riddle.question,
        solution=solution,
        view=view,
        # Half a clue can leave few enough codes to guess, so a keypad waits for all of its clues.
        needs=(BOOKLET,) if riddle.pages else node.feeders,
        attempts=riddle.attempts,
        hints=(first_hint, f"The answer starts with {solution.answer[0]}."),
    )
