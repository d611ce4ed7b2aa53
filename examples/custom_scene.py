"""A mechanism made of things: each digit is the number of beads on the rod of one colour.

escape levels show --suite scenes,mechanism=examples.custom_scene:MECHANISM,rung=2 --answers
escape levels check --suite scenes,mechanism=examples.custom_scene:MECHANISM --seeds 50
"""

from levels.scenes import (
    Answers,
    Design,
    Mechanism,
    Paint,
    Prop,
    Sight,
    Thing,
    ball,
    box,
    codes,
    dial_places,
    join,
    of_kind,
)

COLOURS = {"red": "#d01616", "yellow": "#ffdf1f", "green": "#12ad6e", "blue": "#1f4fe0"}
BEAD = 0.014  # In metres: about 14 px in a close-up, and under 2 px from across the room.


def rod(rng, colour, count):
    """A kind of thing is a function from its randomness and its parameters to a mesh."""
    bead = ball(BEAD / 2, Paint(COLOURS[colour], gloss=0.6))
    return join(
        box(0.06, 0.02, 0.06, Paint("dark wood")),
        box(0.003, 0.17, 0.003, Paint("metal", metal=1)),
        [bead.at(y=0.02 + BEAD * (number + 0.5)) for number in range(count)],
    )


def dot(rng, colour):
    return join(box(0.02, 0.02, 0.002, Paint()), ball(BEAD / 2, Paint(COLOURS[colour])).at(y=0.01))


def design(answer, difficulty, rng):
    colours = rng.sample(list(COLOURS), 4)
    props = [
        Prop(
            [Thing(rod, (colour, int(digit)), detail=BEAD, needed=True)],
            [Sight(f"{digit} {colour} beads", [(f"{colour} beads", "count", digit)])],
        )
        for colour, digit in zip(colours, answer, strict=True)
    ]
    dots = [
        Thing(dot, (colour,), detail=BEAD, needed=True).at(x)
        for colour, x in zip(colours, dial_places(4), strict=True)
    ]
    lock = Prop(dots, [Sight(f"the colours {', '.join(colours)}", [])])
    return Design(props, lock, rule="Count the beads of each colour on the door's lock.")


def solve(things):
    """Every answer that fits. A clue that the player cannot make out has no `params`."""
    counts = {each.params[:1]: str(each.params[1]) for each in of_kind(things, rod) if each.params}
    return codes([counts.get(each.params) for each in of_kind(things, dot)])


MECHANISM = Mechanism("beads", design, solve, "beads", lambda _: Answers("123456789", 4, True))
