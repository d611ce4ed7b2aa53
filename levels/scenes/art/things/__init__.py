"""The small things that clutter surfaces, by theme. A kind that is repeated is commoner."""

from levels.scenes.art.things import reading
from levels.scenes.spec import Kind

THINGS: dict[str, tuple[Kind, ...]] = dict.fromkeys(
    ("study", "ship", "laboratory", "crypt", "cabin"),
    (reading.row_of_books, reading.vase, reading.candlestick),
)
