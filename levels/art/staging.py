"""Furnishing a room: which piece carries each exhibit, and where it stands."""

import random
from collections.abc import Collection, Sequence
from itertools import combinations

from levels.art.content import Exhibit
from levels.art.furniture import COMMON, Furniture
from levels.art.pictures import ROWS, CloseUp, MainScene, Placement, footprint
from levels.art.themes import THEMES, Theme
from levels.errors import LevelError
from levels.schema import MAIN_SCENE, Change, View

MAX_EXHIBITS = 10

Spot = tuple[str, int]
# The middle of the floor stays clear unless the room is full.
_LAST_RESORT: tuple[Spot, ...] = (("front", 1), ("front", 2))


def stage(
    rng: random.Random, theme: str, exhibits: Sequence[Exhibit], avoid: Collection[str] = ()
) -> tuple[View, ...]:
    """The main scene, then a close-up of each exhibit in the order given.

    Furniture is chosen from each exhibit's `mount` and `furniture` alone, never from its content.
    No furniture or decor is, or looks like, a thing named in `avoid`. Without a door among the
    exhibits, the door is only scenery.
    """
    doors = sum(exhibit.mount == "door" for exhibit in exhibits)
    if not exhibits or doors > 1 or len(exhibits) - doors > MAX_EXHIBITS:
        raise LevelError(f"a room takes 1 to {MAX_EXHIBITS} exhibits and at most one door")
    look = THEMES.get(theme)
    places, scenery = _arrange(rng, look, exhibits, avoid)
    pairs = list(zip(exhibits, places, strict=True))

    def main_scene(events: Collection[str]) -> MainScene:
        shown = [
            place._replace(state="open") if exhibit.opens in events else place
            for exhibit, place in pairs
        ]
        order = sorted(shown + scenery, key=lambda place: (ROWS[place.row].base, place.column))
        return MainScene(theme=theme, placements=tuple(order))

    # The last change that applies is shown, so larger sets of events come later.
    openers = sorted({exhibit.opens for exhibit in exhibits if exhibit.opens})
    changes = tuple(
        Change(after=events, picture=main_scene(events))
        for count in range(1, len(openers) + 1)
        for events in combinations(openers, count)
    )
    return (
        View(name=MAIN_SCENE, picture=main_scene(()), label="room", changes=changes),
        *(_close_up(f"scene{n}", theme, *pair) for n, pair in enumerate(pairs, start=2)),
    )


def _arrange(
    rng: random.Random, theme: Theme, exhibits: Sequence[Exhibit], avoid: Collection[str]
) -> tuple[list[Placement], list[Placement]]:
    """A place for each exhibit, and the scenery that fills the rest of the room."""
    door = Placement("door", "door", rng.randrange(4), "keypad")
    columns = [column for column in range(4) if column != door.column]
    wall: list[Spot] = [("wall", column) for column in rng.sample(columns, 3)]
    floor: list[Spot] = [("back", column) for column in columns] + [("front", 0), ("front", 3)]
    free = {True: wall, False: rng.sample(floor, 5) + rng.sample(_LAST_RESORT, 2)}

    # Those with the least choice go first, and equals in random order.
    order = rng.sample(range(len(exhibits)), len(exhibits))
    order.sort(key=lambda n: (not exhibits[n].furniture, exhibits[n].mount != "container"))
    taken = set(avoid)
    places = {}
    for number in order:
        exhibit = exhibits[number]
        place = door
        if exhibit.mount != "door":
            piece = rng.choice(_candidates(theme, exhibit, taken, free))
            taken.add(piece.label)
            place = Placement(piece.label, *free[piece.hangs].pop(0))
        if exhibit.mount in ("container", "door"):
            place = place._replace(state=exhibit.fastener)
        places[number] = place

    scenery = [] if any(exhibit.mount == "door" for exhibit in exhibits) else [door]
    for hangs, spots in free.items():
        decor = [
            piece.label
            for piece in theme.furniture
            if piece.mount is None and piece.hangs == hangs and not piece.suggests(taken)
        ]
        rng.shuffle(decor)
        empty = [spot for spot in spots if spot not in _LAST_RESORT]
        scenery += [Placement(label, *spot) for label, spot in zip(decor, empty, strict=False)]
    return [places[number] for number in range(len(exhibits))], scenery


def _candidates(
    theme: Theme, exhibit: Exhibit, taken: set[str], free: dict[bool, list[Spot]]
) -> list[Furniture]:
    for pool in (theme.furniture, COMMON):
        fitting = [
            piece
            for piece in pool
            if piece.mount == exhibit.mount
            and exhibit.furniture in (None, piece.label)
            and not piece.suggests(taken)
            and free[piece.hangs]
        ]
        if fitting:
            return fitting
    wanted = f"{exhibit.furniture!r}" if exhibit.furniture else "furniture"
    raise LevelError(f"the {theme.name} has no {wanted} left for a {exhibit.mount} exhibit")


def _close_up(name: str, theme: str, exhibit: Exhibit, place: Placement) -> View:
    picture = CloseUp(theme=theme, label=place.label, content=exhibit.content)
    facts = exhibit.facts
    opened = (exhibit.opens,) if exhibit.opens else ()
    changes = [Change(after=opened, picture=picture, facts=facts)] if opened else []
    if place.state != "open":
        picture, facts = CloseUp(theme=theme, label=place.label, state=place.state), ()
    changes += [
        Change(
            after=tuple(dict.fromkeys(opened + later.after)),
            picture=CloseUp(theme=theme, label=place.label, content=later.content),
            facts=later.facts,
        )
        for later in exhibit.later
    ]
    left, top, right, bottom = footprint(THEMES.get(theme).catalogue[place.label], place)[0]
    return View(
        name=name,
        picture=picture,
        label=place.label,
        hotspot=(round(left, 4), round(top, 4), round(right, 4), round(bottom, 4)),
        facts=facts,
        changes=tuple(changes),
    )
