"""The mechanisms of the flat suites, as printed cards that stand in the room."""

from collections.abc import Iterable, Sequence
from functools import partial
from random import Random

from PIL import Image

from levels.puzzles import mechanism as cards
from levels.puzzles.marks import WIDTH
from levels.puzzles.paint import Card
from levels.puzzles.puzzle import make_puzzle
from levels.puzzles.reading import says
from levels.scenes.art.lettering import CREAM
from levels.scenes.art.paints import DARK_WOOD
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Answers, Design, Mechanism, Prop, Sight, of_kind
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, sheet
from levels.scenes.spec import Thing
from levels.scenes.textures import Texture

# Small, and seen from near: a card's largest digits must not be legible from across the room.
_WIDE, _FIELD = 0.08, 0.096
_SMALLEST, _LARGEST = 10 * _WIDE / WIDTH, 88 * _WIDE / WIDTH


def printed(mechanism: cards.Mechanism) -> Mechanism:
    answers = Answers(mechanism.symbols, mechanism.length)
    design, solve = partial(_design, mechanism), partial(_solve, mechanism)
    return Mechanism(
        mechanism.name, design, solve, "cards", lambda _: answers, mechanism.task, field=_FIELD
    )


def card(rng: Random, content: Card) -> Mesh:
    return sheet(_WIDE, _WIDE * 0.75, Paint(texture=Texture(_print, (content,)), gloss=0))


def card_stand(rng: Random) -> Mesh:
    return join(
        box(0.087, 0.067, 0.006, DARK_WOOD, 0.002).at(0, 0.0145, -0.0035),
        box(0.06, 0.015, 0.04, DARK_WOOD, 0.003).at(z=-0.014),
    )


def _print(content: Card) -> Image.Image:
    image, ink = Image.new("RGB", (512, 384), CREAM), content.paint(512, 384)
    image.paste(ink, mask=ink)
    return image.resize((512, 512), Image.Resampling.BICUBIC)


def _design(mechanism: cards.Mechanism, answer: str, hard: Difficulty, rng: Random) -> Design:
    clues = min(mechanism.clues, key=lambda count: abs(count - hard.clues))
    decoys = min(hard.traps, 2)
    puzzle = make_puzzle(mechanism, rng, clues=clues, decoys=decoys, answer=answer)
    texts = [clue.sight for clue in puzzle.design.clues] + ["a card stamped VOID"] * decoys
    props = []
    for number, (shown, text) in enumerate(
        zip((*puzzle.clues, *puzzle.decoys), texts, strict=True)
    ):
        face = Thing(card, (shown.content,), detail=_SMALLEST, gist=_LARGEST, needed=number < clues)
        sight = Sight(text, [(fact.subject, fact.attribute, fact.value) for fact in shown.facts])
        props.append(Prop([Thing(card_stand), face.at(y=0.048)], [sight]))
    return Design(
        props,
        reason=puzzle.design.reason,
        shortcuts=puzzle.shortcuts,
        question=puzzle.question.text,
    )


def _solve(mechanism: cards.Mechanism, things: Sequence[Thing]) -> Iterable[str]:
    read = [content for thing in of_kind(things, card) for content in thing.params]
    marks = [c.marks for c in read if isinstance(c, Card) and not says(c.all_marks(), "VOID")]
    return filter(mechanism.allows, mechanism.solve(marks))
