"""A code written on an object. Higher up it comes in parts, each under an emblem of the lock."""

from collections.abc import Iterable, Sequence
from itertools import product
from random import Random

from levels.puzzles.layout import listed
from levels.question import DIGITS, Shortcut
from levels.scenes.art.carriers import CARRIERS, FACE_HEIGHT
from levels.scenes.art.lettering import EMBLEMS, emblem, label
from levels.scenes.art.locks import dial_places
from levels.scenes.art.paints import BRASS
from levels.scenes.ladder import Rung
from levels.scenes.mechanism import Answers, Design, Mechanism, Prop, Sight, codes, of_kind
from levels.scenes.mesh import Mesh
from levels.scenes.solids import box
from levels.scenes.spec import Thing
from levels.scenes.theme import FORMS

_HEIGHT, _EMBLEM = 0.028, 0.031
_WORDS = ("SALT", "TEA", "HOME", "INK", "MAPS", "OIL", "SOAP", "WAX", "RUM", "MINT", "DUST", "PINS")
_TINTS = ("#2f6f4f", "#8a2f2a", "#2c4f86", "#9a6a22", "#5b3a70", "#2d7078")


def design(answer: str, rung: Rung, rng: Random) -> Design:
    if rung.number == 1:
        props = [_prop(rng, rung, answer, "", True)]
        return Design(props + [_prop(rng, rung, word, "", False) for word in rng.sample(_WORDS, 2)])
    parts = min(4, 2 ** ((rung.number - 1) // 2))
    length, marks = 4 // parts, rng.sample(list(EMBLEMS), min(parts + rung.number, len(EMBLEMS)))
    texts = [answer[n : n + length] for n in range(0, 4, length)]
    texts += ["".join(rng.choices(DIGITS, k=length)) for _ in marks[parts:]]
    props = [_prop(rng, rung, texts[n], mark, n < parts) for n, mark in enumerate(marks)]
    because = listed(f"the {mark} gives {texts[n]}" for n, mark in enumerate(marks[:parts]))
    wrong = [Shortcut(kind="decoy", answer=text + answer[length:]) for text in texts[parts:]]
    wrong.append(Shortcut(kind="one_source", answer="".join(reversed(texts[:parts]))))
    rule = "It is written somewhere in the room, under the emblem that the door's lock shows."
    return Design(props, _lock(marks[:parts]), rule, f"In the lock's order, {because}.", wrong)


def bracket(rng: Random, width: float) -> Mesh:
    """Gathers the dials that one emblem stands for."""
    return box(width, 0.004, 0.002, BRASS).at(z=0.001)


def _lock(marks: Sequence[str]) -> Prop:
    dials, length, things = dial_places(4), 4 // len(marks), []
    for number, mark in enumerate(marks):
        left, right = dials[number * length], dials[(number + 1) * length - 1]
        shown = Thing(emblem, (mark, _EMBLEM), detail=_EMBLEM, needed=True)
        line = Thing(bracket, (round(right - left + 0.05, 3),))
        things += [shown.at((left + right) / 2), line.at((left + right) / 2, -0.045)]
    text = f"a lock with the emblems {listed(marks)} over its dials"
    return Prop(things, [Sight(text, [("emblems", "order", listed(marks))])])


def _prop(rng: Random, rung: Rung, text: str, mark: str, needed: bool) -> Prop:
    carrier = Thing(rng.choice(CARRIERS), form=rng.randrange(FORMS), tint=rng.choice(_TINTS))
    height, heading = rung.lettering(_HEIGHT), "CODE" if needed and not mark else ""
    writing = Thing(label, (text, height, heading, mark), detail=height, needed=needed)
    x, z = round(rng.uniform(-0.04, 0.04), 3), 0.03
    things = [carrier.at(x, 0, z), writing.at(x, FACE_HEIGHT, z)]
    words = (
        f"{text} under a {mark}" if mark else f"the code {text}" if needed else f"the word {text}"
    )
    return Prop(
        things, [Sight(f"{words}, on a {carrier.name}", [(mark or carrier.name, "text", text)])]
    )


def solve(things: Sequence[Thing]) -> Iterable[str]:
    labels = [thing.params for thing in of_kind(things, label) if thing.params]
    marks = [thing.params[0] if thing.params else None for thing in of_kind(things, emblem)]
    marks = marks or ["CODE"]
    parts = [
        [text for text, _, heading, under in labels if mark in (heading, under)]
        or codes([None] * (4 // len(marks)))
        for mark in marks
    ]
    return map("".join, product(*parts))


MECHANISM = Mechanism("written_code", design, solve, lambda rung: Answers(repeats=True))
