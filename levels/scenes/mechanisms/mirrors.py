"""Beams from lettered lamps, turned by mirrors across several views until each meets a digit."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from levels.puzzles.layout import because, listed, spares
from levels.question import DIGITS, Shortcut
from levels.scenes.art.lettering import character, character_clue
from levels.scenes.board import LETTERS, MIDDLE, Cell, Grid, lettered, long_board, long_views
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Answers, Design, Mechanism, Prop, Sight, codes, of_kind
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, extrude, sheet
from levels.scenes.spec import Thing
from levels.scenes.stages import view_centres

# The first columns hold the letters and the lamps, and the last one the digits.
_FIRST = 2
_SILVER, _LINE = Paint("#dff1ff", gloss=0.8, glow=0.5), Paint("#62788a", gloss=0)
_LIGHT = Paint("#ff5340", glow=1.2)


def mirrors(rng: Random, grid: Grid, view: int, slants: tuple[tuple[Cell, int], ...]) -> Mesh:
    """One view's cells. A slant of 1 falls to the right, and -1 rises. Both sides reflect."""
    first, pitch = view * grid.across, grid.pitch
    glass = box(pitch * 1.05, 0.003, 0.002, _SILVER).at(0, -0.0015, 0.001)
    turned = {slant: glass.turned(z=-45 * slant) for slant in (1, -1)}
    start, end = _FIRST * (view == 0), grid.across - (view == grid.views - 1)
    along, tall = box((end - start) * pitch, 0.0012, 0.0002, _LINE), grid.rows * pitch
    down = box(0.0012, tall, 0.0002, _LINE).at(y=-tall / 2)
    plate = sheet((end - start) * pitch, tall, Paint("#1a242b", gloss=0))
    return join(
        plate.at(grid.offset((start + end - 1) / 2, 0)[0], 0, -0.0004),
        [turned[slant].at(*grid.offset(column - first, row)) for (column, row), slant in slants],
        [along.at(*grid.offset((start + end - 1) / 2, row - 0.5)) for row in range(grid.rows + 1)],
        [down.at(grid.offset(column - 0.5, 0)[0]) for column in range(start + (view > 0), end + 1)],
    )


def beam_lamp(rng: Random, pitch: float) -> Mesh:
    """With the start of its beam."""
    arrow = [
        (-0.3, -0.05),
        (0.15, -0.05),
        (0.15, -0.2),
        (0.48, 0),
        (0.15, 0.2),
        (0.15, 0.05),
        (-0.3, 0.05),
    ]
    beam = extrude([(x * pitch, y * pitch) for x, y in arrow], 0.001, _LIGHT)
    return join(beam, ball(pitch * 0.17, _LIGHT, 10).at(-0.28 * pitch))


def _trace(grid: Grid, slants: Mapping[Cell, int], row: int) -> list[Cell]:
    """The cells that a lamp's beam crosses, and last the one where it leaves the mirrors."""
    path, (across, down) = [(_FIRST, row)], (1, 0)
    while _FIRST <= (cell := path[-1])[0] < grid.columns - 1 and 0 <= cell[1] < grid.rows:
        if slant := slants.get(cell):
            across, down = slant * down, slant * across
        path.append((cell[0] + across, cell[1] + down))
    return path


def _arrange(rng: Random, grid: Grid, lamps: Sequence[int], hard: Difficulty) -> dict[Cell, int]:
    """Pairs of mirrors that leave each asked beam arriving, and then some that no beam meets."""
    slants: dict[Cell, int] = {}
    for _ in range(40 + 20 * hard.clues):
        column, row = rng.choice(_trace(grid, slants, rng.choice(lamps))[:-1])
        other = rng.choice([each for each in range(grid.rows) if each != row])
        tried = slants | dict.fromkeys([(column, row), (column, other)], 1 if other > row else -1)
        if all(_trace(grid, tried, lamp)[-1][0] == grid.columns - 1 for lamp in lamps):
            slants = tried
        if len(slants) >= 8 + 4 * hard.clues:
            break
    lit = {cell for lamp in lamps for cell in _trace(grid, slants, lamp)}
    cells = [(c, r) for c in range(_FIRST, grid.columns - 1) for r in range(grid.rows)]
    dark = [cell for cell in cells if cell not in lit]
    return slants | {
        c: rng.choice((1, -1)) for c in rng.sample(dark, min(hard.lookalikes, len(dark)))
    }


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    grid = Grid(long_views(hard), {4: 12, 5: 14, 6: 15}[len(answer)])
    letters, asked = rng.sample(LETTERS, grid.rows), rng.sample(range(grid.rows), len(answer))
    slants = _arrange(rng, grid, asked, hard)
    met = {_trace(grid, slants, lamp)[-1][1]: d for lamp, d in zip(asked, answer, strict=True)}
    rest = iter(spares(rng, DIGITS, answer, grid.rows))
    digits = [met[row] if row in met else next(rest) for row in range(grid.rows)]

    things, sights = [Thing(long_board, (grid.views,))], []
    for view, x in enumerate(view_centres(grid.views)):
        mine = tuple(sorted(each for each in slants.items() if each[0][0] // grid.across == view))
        things.append(Thing(mirrors, (grid, view, mine), detail=0.0125, needed=True).at(x, MIDDLE))
        facts = [(f"column {c - 1} row {r + 1}", "mirror", "/\\"[s > 0]) for (c, r), s in mine]
        text = f"mirrors {listed(f'{slant} at {at}' for at, _, slant in facts) or 'nowhere'}"
        if view == 0:
            text += f", and on the left the lamps {listed(letters)} from the top, shining right"
        if view == grid.views - 1:
            text += f", and on the right the digits {listed(digits)} from the top"
        sights.append(Sight(text, facts))
    height = hard.lettering(round(grid.pitch * 0.56, 4))
    for row in range(grid.rows):
        things += [
            grid.put(character_clue(letters[row], height, row in asked), (0, row)),
            grid.put(Thing(beam_lamp, (round(grid.pitch, 4),)), (1, row)),
            grid.put(character_clue(digits[row], height, row in met), (grid.columns - 1, row)),
        ]
    wanted = [letters[lamp] for lamp in asked]
    return Design(
        [Prop(things, sights)],
        lettered(wanted),
        "For each letter on the door's lock, follow that lamp's beam by the mirrors to a digit.",
        f"Along the beams, {because(wanted, answer)}.",
        [Shortcut(kind="one_source", answer="".join(digits[lamp] for lamp in asked))],
    )


def solve(things: Sequence[Thing]) -> Iterable[str]:
    stretches, signs = of_kind(things, mirrors), of_kind(things, character)
    asked = [sign.params[:1] for sign in signs if sign.piece != stretches[0].piece]
    found = {}
    if all(stretch.params for stretch in stretches):
        grid, slants = stretches[0].params[0], dict(s for each in stretches for s in each.params[2])
        on_board = {
            grid.cell_of(sign, stretches): sign.params[:1]
            for sign in signs
            if sign.piece == stretches[0].piece and sign.params
        }
        for row in range(grid.rows):
            if (0, row) in on_board and (end := _trace(grid, slants, row)[-1]) in on_board:
                found[on_board[0, row]] = on_board[end][0]
    return codes([found.get(letter) for letter in asked])


MECHANISM = Mechanism(
    "mirrors", design, solve, "mirrors", lambda hard: Answers(length=hard.length), views=long_views
)
