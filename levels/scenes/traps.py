"""Fair traps: corrections that swap two symbols of the answer.

The puzzle looks complete without them. The cue is a tag under the lock, which counts them.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from random import Random

from levels.question import Shortcut
from levels.scenes.art.carriers import on_carrier
from levels.scenes.art.lettering import notice
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Design, Prop, Sight, of_kind
from levels.scenes.mesh import Mesh
from levels.scenes.spec import Thing
from levels.scenes.stages import view_centres

Swap = tuple[int, int]

# A close-up that takes in less than this has no room for a note.
NOTE_FIELD = 0.3
_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_HEIGHT = 0.0135
_CHORES = (
    ("REMINDER", "water the", "ferns"),
    ("REMINDER", "oil the", "hinges"),
    ("TO DO", "mend the", "shutters"),
    ("TO DO", "sweep the", "chimney"),
    ("ON LOAN", "return by", "spring"),
)


def draw_swaps(rng: Random, length: int, count: int) -> list[Swap]:
    """None undoes the one before it."""
    swaps: list[Swap] = []
    for _ in range(count):
        swaps.append(rng.choice([s for s in combinations(range(length), 2) if [s] != swaps[-1:]]))
    return swaps


def swapped(answer: str, swaps: Iterable[Swap]) -> str:
    symbols = list(answer)
    for first, second in swaps:
        symbols[first], symbols[second] = symbols[second], symbols[first]
    return "".join(symbols)


def correction(rng: Random, number: int, swap: Swap, height: float) -> Mesh:
    first, second = (_ORDINALS[place] for place in swap)
    return notice(rng, (f"CORRECTION {number}", "swap the", f"{first} and {second}"), height)


def corrections_tag(rng: Random, count: int) -> Mesh:
    lines = ("Then apply", f"corrections 1 to {count}" if count > 1 else "the correction")
    return notice(rng, lines, _HEIGHT)


def with_traps(
    design: Design, before: str, swaps: Sequence[Swap], hard: Difficulty, views: int, rng: Random
) -> Design:
    """`design` leads to `before`, and the swaps from there to the answer."""
    height, notes = hard.lettering(_HEIGHT), []
    for number, swap in enumerate(swaps, 1):
        told = f"swap the {_ORDINALS[swap[0]]} and {_ORDINALS[swap[1]]}"
        sight = Sight(f"correction {number}: {told}", [(f"correction {number}", "text", told)])
        real = Thing(correction, (number, swap, height), detail=height, needed=True)
        chore = Thing(notice, (rng.choice(_CHORES), height), detail=height)
        notes += [_note(rng, real, sight, views), _note(rng, chore, None, views)]
    tag = Thing(corrections_tag, (len(swaps),), detail=_HEIGHT, needed=True).at(0, -0.228, -0.015)
    things, (told_of_lock,) = design.lock or Prop((), [None])
    text, triples = told_of_lock or Sight("a lock", ())
    count = ("lock", "corrections", str(len(swaps)))
    sight = Sight(f"{text}, and a tag that counts {len(swaps)} corrections", [*triples, count])
    after = swapped(before, swaps)
    return design._replace(
        props=[*notes, *design.props],
        lock=Prop([*things, tag], [sight]),
        rule=f"{design.rule} Then apply the corrections that the lock's tag announces.".strip(),
        reason=f"{design.reason} The corrections turn {before} into {after}.".strip(),
        shortcuts=[*design.shortcuts, Shortcut(kind="one_source", answer=before)],
    )


def corrected(answers: Iterable[str], things: Sequence[Thing]) -> Iterable[str]:
    """What the corrections among `things` make of a mechanism's answers."""
    notes = sorted(thing.params for thing in of_kind(things, correction))
    for answer in answers:
        if all(notes) and all(tag.params for tag in of_kind(things, corrections_tag)):
            yield swapped(answer, (swap for _, swap, _ in notes))
        else:
            yield from {swapped(answer, [s]) for s in combinations(range(len(answer)), 2)}


def _note(rng: Random, writing: Thing, sight: Sight | None, views: int) -> Prop:
    """In the middle of one view of its stage, where no neighbour sees it."""
    view = rng.randrange(views)
    things = [thing.at(view_centres(views)[view]) for thing in on_carrier(rng, writing, sway=0)]
    return Prop(things, [sight if each == view else None for each in range(views)])
