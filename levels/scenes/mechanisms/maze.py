"""A maze that runs through several views. The code is the digits on the way through it."""

from collections.abc import Iterable, Sequence, Set
from random import Random

from levels.puzzles.layout import listed
from levels.question import DIGITS, Shortcut
from levels.scenes.art.lettering import EMBLEMS, character, character_clue
from levels.scenes.art.locks import dial_places, lock_plate
from levels.scenes.board import MIDDLE, Cell, Grid, long_board, long_views
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Design, Mechanism, Prop, Sight, codes, of_kind
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, extrude
from levels.scenes.spec import Thing
from levels.scenes.stages import view_centres

# A way between two cells, the left or upper one first.
Passage = tuple[Cell, Cell]

_WALL, _THICK = Paint("#e0b565", gloss=0.3, glow=0.15), 0.003
_ENDS = {"circle": "#2fc46a", "star": "#f0483e"}


def walls(rng: Random, grid: Grid, view: int, open_ways: tuple[Passage, ...]) -> Mesh:
    """Those of one view's cells: to the right and below, and along the maze's own edge."""
    across = box(grid.pitch + _THICK, _THICK, 0.002, _WALL).at(0, -_THICK / 2, 0.001)
    down, ways, first, parts = across.turned(z=90), set(open_ways), view * grid.across, []
    for column in range(first - (view == 0), first + grid.across):
        for row in range(-1, grid.rows):
            if row >= 0 and ((column, row), (column + 1, row)) not in ways:
                parts.append(down.at(*grid.offset(column - first + 0.5, row)))
            if column >= 0 and ((column, row), (column, row + 1)) not in ways:
                parts.append(across.at(*grid.offset(column - first, row + 0.5)))
    return join(parts)


def maze_end(rng: Random, shape: str, size: float) -> Mesh:
    outline = [(x * size, y * size) for x, y in EMBLEMS[shape]]
    return extrude(outline, 0.002, Paint(_ENDS[shape], glow=0.4))


def route_sign(rng: Random, dials: int) -> Mesh:
    """From the circle to the star, by a path that passes a question mark over each dial."""
    xs = dial_places(dials)
    return join(
        maze_end(rng, "circle", 0.022).at(xs[0], 0.045),
        maze_end(rng, "star", 0.028).at(xs[-1], 0.045),
        box(xs[-1] - xs[0], 0.003, 0.001, _WALL).at(y=-0.0115),
        [box(0.003, 0.046, 0.001, _WALL).at(x, -0.01) for x in (xs[0], xs[-1])],
        [character(rng, "?", 0.016).at(x, -0.01, 0.001) for x in xs],
    )


def _carve(rng: Random, grid: Grid) -> set[Passage]:
    """A tree, so there is one way between any two cells. Restarts give it many branches."""
    growing, seen, ways = [(0, 0)], {(0, 0)}, set()
    while growing:
        place = -1 if rng.random() < 0.8 else rng.randrange(len(growing))
        free = [
            (column, row)
            for column, row in _around(growing[place])
            if 0 <= column < grid.columns and 0 <= row < grid.rows and (column, row) not in seen
        ]
        if not free:
            growing.pop(place)
            continue
        seen.add(cell := rng.choice(free))
        ways.add((min(growing[place], cell), max(growing[place], cell)))
        growing.append(cell)
    return ways


def _around(cell: Cell) -> list[Cell]:
    column, row = cell
    return [(column + 1, row), (column - 1, row), (column, row + 1), (column, row - 1)]


def _route(ways: Set[Passage], start: Cell, goal: Cell) -> list[Cell]:
    towards, waiting = {goal: goal}, [goal]
    for cell in waiting:
        for other in _around(cell):
            if other not in towards and (min(cell, other), max(cell, other)) in ways:
                towards[other] = cell
                waiting.append(other)
    route = [start]
    while route[-1] != goal:
        route.append(towards[route[-1]])
    return route


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    grid = Grid(long_views(hard), min(7 + (hard.clues - 1) // 2, 15))
    ways = _carve(rng, grid)
    ends = rng.sample([(column, rng.randrange(grid.rows)) for column in (0, grid.columns - 1)], 2)
    route = _route(ways, *ends)[1:-1]
    # One digit stands in the middle of each view, which no other view sees.
    middles = [view * grid.across + grid.across // 2 for view in range(grid.views)]
    marked = [rng.choice([cell for cell in route if cell[0] == column]) for column in middles]
    marked += rng.sample([cell for cell in route if cell not in marked], len(answer) - grid.views)
    digits = dict(zip(sorted(marked, key=route.index), answer, strict=True))
    cells = [(column, row) for column in range(grid.columns) for row in range(grid.rows)]
    aside = [cell for cell in cells if cell not in (*route, *ends)]
    for cell in rng.sample(aside, min(2 * hard.lookalikes, len(aside) // 3)):
        digits[cell] = rng.choice(DIGITS)

    things, sights = [Thing(long_board, (grid.views,))], []
    for view, x in enumerate(view_centres(grid.views)):
        mine = tuple(sorted(way for way in ways if way[0][0] // grid.across == view))
        stretch = Thing(walls, (grid, view, mine), detail=0.0125, gist=grid.pitch, needed=True)
        things.append(stretch.at(x, MIDDLE))
        signs = [*digits.items(), *zip(ends, ("the start", "the goal"), strict=True)]
        sights.append(_sight(grid, view, set(mine), sorted(signs)))
    height = hard.lettering(round(min(0.016, grid.pitch * 0.52), 4))
    things += [grid.put(character_clue(d, height, at in marked), at) for at, d in digits.items()]
    things += [
        grid.put(Thing(maze_end, (shape, round(grid.pitch * 0.7, 4))), cell)
        for shape, cell in zip(_ENDS, ends, strict=True)
    ]
    return Design(
        [Prop(things, sights)],
        Prop([Thing(route_sign, (len(answer),))], [Sight("a path from a circle to a star", ())]),
        "It is the digits on the way through the maze, from the green circle to the red star.",
        f"From the start to the goal, the way passes {listed(answer)}.",
        [Shortcut(kind="one_source", answer=answer[::-1])],
    )


def _sight(grid: Grid, view: int, ways: Set[Passage], signs: Sequence[tuple[Cell, str]]) -> Sight:
    columns = range(view * grid.across, (view + 1) * grid.across)

    def exits(cell: Cell) -> str:
        right, _, below, _ = _around(cell)
        return "R" * ((cell, right) in ways) + "D" * ((cell, below) in ways) or "-"

    rows = " / ".join(" ".join(exits((c, row)) for c in columns) for row in range(grid.rows))
    facts = [(f"column {c + 1} row {r + 1}", "text", s) for (c, r), s in signs if c in columns]
    text = (
        f"columns {columns[0] + 1} to {columns[-1] + 1} of a maze, open to the right (R) and down"
    )
    return Sight(
        f"{text} (D) row by row as {rows}, with {listed(f'{s} at {at}' for at, _, s in facts)}",
        facts,
    )


def solve(things: Sequence[Thing]) -> Iterable[str]:
    stretches = of_kind(things, walls)
    if not all(stretch.params for stretch in stretches):
        return codes([None] * of_kind(things, lock_plate)[0].params[0])
    grid, ways = stretches[0].params[0], {way for each in stretches for way in each.params[2]}
    ends = {each.params[0]: grid.cell_of(each, stretches) for each in of_kind(things, maze_end)}
    signs = {grid.cell_of(each, stretches): each.params for each in of_kind(things, character)}
    route = _route(ways, ends["circle"], ends["star"])
    return codes([signs[cell][0] if signs[cell] else None for cell in route if cell in signs])


MECHANISM = Mechanism("maze", design, solve, "maze", views=long_views)
