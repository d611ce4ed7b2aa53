"""Which looks settle a question.

With sightings, a question is settled once each clue has one of them met, so a deep zoom on a wall
can stand in for a close-up. Without them only the views in `evidence` count. A view that changes
counts as seen once it has shown the facts that the key steps cite.
"""

from collections.abc import Sequence
from itertools import pairwise

from escape_env.pointing import MAX_MAGNIFICATION, Look, in_coordinates, spelled
from levels.boxes import WHOLE, Box, longer_side
from levels.question import Sighting, Solution


def settled_at(solution: Solution, seen: Sequence[str | Look]) -> int | None:
    """After how many of `seen` the question was first settled. None if never, or unknown.

    A name stands for a look at that whole view.
    """
    looks = [Look(one) if isinstance(one, str) else one for one in seen]
    if solution.sightings:
        unread = {sighting.clue for sighting in solution.sightings}
        for count, look in enumerate(looks, 1):
            if not (unread := unread - clues_in(solution, look)):
                return count
        return None
    views = [look.view for look in looks]
    counts = [
        max((views.index(view) + 1 for view in needed), default=1)
        for needed in solution.evidence
        if set(needed) <= set(views)
    ]
    return min(counts, default=None)


def clues_in(solution: Solution, look: Look) -> set[str]:
    return {sighting.clue for sighting in solution.sightings if sighting.met_by(*look)}


def looks_for(solution: Solution, views: Sequence[str], zoom: bool) -> list[Look]:
    """A look at each of `views`, followed by the zooms on it that its clues need.

    A clue that cannot be read in any of them adds a view that shows it.
    """
    read = {clue for view in views for clue in clues_in(solution, Look(view))}
    usable = [one for one in solution.sightings if one.span >= 1 or (zoom and _within_reach(one))]
    groups: dict[str, list[list[Sighting]]] = {view: [] for view in views}
    for sighting in sorted(usable, key=lambda one: (one.view not in views, -one.span)):
        if sighting.clue in read:
            continue
        read.add(sighting.clue)
        zooms = groups.setdefault(sighting.view, [])
        if shared := next((group for group in zooms if _fit([*group, sighting])), None):
            shared.append(sighting)
        elif sighting.span < 1:
            zooms.append([sighting])
    return [
        Look(view, window)
        for view, zooms in groups.items()
        for window in (WHOLE, *map(_window, zooms))
    ]


def route(solution: Solution, views: Sequence[str], zoom: bool) -> list[Look]:
    """Where each step of a shortest tour leads. `views` are all the level's, the main one first."""
    main, steps = views[0], []
    close_ups = [[name for name in needed if name != main] for needed in solution.evidence]
    needed = min(close_ups, key=len, default=[] if solution.sightings else views[1:])
    for before, look in pairwise(looks_for(solution, [main, *needed], zoom)):
        # A second zoom on a view starts from the whole of it again.
        if look.window != WHOLE and before != Look(look.view):
            steps.append(Look(look.view))
        steps.append(look)
    return steps


def zoom_to(solution: Solution, look: Look, extent: int) -> str:
    """The zoom from the whole view, with as few decimals as leave the same clues legible."""
    for decimals in range(10):
        numbers = in_coordinates(look.window, extent, decimals)
        left, top, right, bottom = (number / extent for number in numbers)
        if clues_in(solution, Look(look.view, (left, top, right, bottom))) >= clues_in(
            solution, look
        ):
            break
    return f"zoom {spelled(numbers)}"


def _within_reach(sighting: Sighting) -> bool:
    return sighting.span * MAX_MAGNIFICATION >= 1 and _fit([sighting])


def _around(sightings: Sequence[Sighting]) -> Box:
    lefts, tops, rights, bottoms = zip(*(one.box for one in sightings), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _fit(sightings: Sequence[Sighting]) -> bool:
    return all(one.met_by(one.view, _around(sightings)) for one in sightings)


def _window(sightings: Sequence[Sighting]) -> Box:
    """A square midway between the tightest and the widest that would do."""
    box = _around(sightings)
    tightest = max(longer_side(box), 1 / MAX_MAGNIFICATION)
    side = (tightest + min(one.span for one in sightings)) / 2
    left, top = (min(max((box[n] + box[n + 2] - side) / 2, 0), 1 - side) for n in (0, 1))
    return left, top, left + side, top + side
