"""Fair traps: corrections that swap two symbols of the answer.

The puzzle looks complete without them. The cue is a tag under the lock, which counts them or
shows their seals.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, zip_longest
from random import Random

from levels.question import Shortcut
from levels.scenes.art.carriers import on_carrier
from levels.scenes.art.lettering import notice
from levels.scenes.ladder import SEALED, Difficulty
from levels.scenes.mechanism import Design, Prop, Sight, of_kind
from levels.scenes.mesh import Mesh
from levels.scenes.seals import read_seals, sealed, seals_tag
from levels.scenes.spec import Thing
from levels.scenes.stages import view_centres
from levels.scenes.swaps import Corrections, Swap, places_of, swapped

# A close-up that takes in less than this has no room for a note.
NOTE_FIELD = 0.3
_HEIGHT = 0.0135
_CHORES = (
    ("REMINDER", "water the", "ferns"),
    ("REMINDER", "oil the", "hinges"),
    ("TO DO", "mend the", "shutters"),
    ("TO DO", "sweep the", "chimney"),
    ("ON LOAN", "return by", "spring"),
)


def correction(rng: Random, number: int, swap: Swap, height: float) -> Mesh:
    return notice(rng, (f"CORRECTION {number}", "swap the", places_of(swap)), height)


def corrections_tag(rng: Random, count: int) -> Mesh:
    lines = ("Then apply", f"corrections 1 to {count}" if count > 1 else "the correction")
    return notice(rng, lines, _HEIGHT)


def with_traps(
    design: Design,
    before: str,
    swaps: Sequence[Swap],
    hard: Difficulty,
    views: int,
    field: float,
    rng: Random,
) -> Design:
    """`design` leads to `before`, and the swaps from there to the answer."""
    if hard.fineness >= SEALED:
        hidden = sealed(swaps, len(before), hard, views, field, rng)
        # By turns, so that a full room has look-alikes of both.
        props = [p for pair in zip_longest(hidden.props, design.props) for p in pair if p]
    else:
        hidden = _numbered(swaps, hard, views, rng)
        props = [*hidden.props, *design.props]
    things, (told_of_lock,) = design.lock or Prop((), [None])
    text, triples = told_of_lock or Sight("a lock", ())
    sight = Sight(f"{text}, and {hidden.told.text}", [*triples, *hidden.told.triples])
    after = swapped(before, swaps)
    return design._replace(
        props=props,
        lock=Prop([*things, *hidden.tag], [sight]),
        rule=f"{design.rule} Then apply the corrections that the lock's tag announces.".strip(),
        reason=f"{design.reason} The corrections turn {before} into {after}.".strip(),
        shortcuts=[
            *design.shortcuts,
            Shortcut(kind="one_source", answer=before),
            *(Shortcut(kind="decoy", answer=swapped(before, each)) for each in hidden.mistaken),
        ],
    )


def corrected(answers: Iterable[str], things: Sequence[Thing]) -> Iterable[str]:
    """What the corrections among `things` make of a mechanism's answers."""
    notes = sorted(thing.params for thing in of_kind(things, correction))
    swaps = [note[1] if note else None for note in notes] + read_seals(things)
    tags = [*of_kind(things, corrections_tag), *of_kind(things, seals_tag)]
    for answer in answers:
        if all(swaps) and all(tag.params for tag in tags):
            yield swapped(answer, filter(None, swaps))
        else:
            yield from {swapped(answer, [s]) for s in combinations(range(len(answer)), 2)}


def _numbered(swaps: Sequence[Swap], hard: Difficulty, views: int, rng: Random) -> Corrections:
    height, notes = hard.lettering(_HEIGHT), []
    for number, swap in enumerate(swaps, 1):
        told = f"swap the {places_of(swap)}"
        sight = Sight(f"correction {number}: {told}", [(f"correction {number}", "text", told)])
        real = Thing(correction, (number, swap, height), detail=height, needed=True)
        chore = Thing(notice, (rng.choice(_CHORES), height), detail=height)
        notes += [_note(rng, real, sight, views), _note(rng, chore, None, views)]
    tag = Thing(corrections_tag, (len(swaps),), detail=_HEIGHT, needed=True).at(0, -0.228, -0.015)
    count = ("lock", "corrections", str(len(swaps)))
    return Corrections(notes, [tag], Sight(f"a tag that counts {len(swaps)} corrections", [count]))


def _note(rng: Random, writing: Thing, sight: Sight | None, views: int) -> Prop:
    """In the middle of one view of its stage, where no neighbour sees it."""
    view = rng.randrange(views)
    things = [thing.at(view_centres(views)[view]) for thing in on_carrier(rng, writing, sway=0)]
    return Prop(things, [sight if each == view else None for each in range(views)])
