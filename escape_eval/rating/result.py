"""`rating.json`: a rating, computed from a run's log alone."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from escape_eval.log import Episode
from escape_eval.rating.curves import Fit, Results
from escape_eval.store.files import LOG_FILE, save
from escape_eval.store.journal import read_episodes
from levels.frozen import Frozen
from levels.scenes.ladder import MAX_RUNG

RATING_FILE = "rating.json"


class Rung(Frozen):
    rung: int
    rooms: int
    solved: int
    fitted: float
    """The chance of solving a room here, by the fit."""


class Rating(Frozen):
    version: Literal[1]
    rating: float | None
    """The rung at which half the rooms are solved. None unless `place` is "within"."""
    low: float | None
    high: float | None
    """The 95% interval. None is an open end: below rung 1, or above the highest rung tried."""
    place: Literal["below", "within", "above"]
    rooms: int
    rungs: tuple[Rung, ...]
    """From 1 to the highest tried."""

    def value_text(self) -> str:
        if self.rating is not None:
            return f"{self.rating:.1f}"
        return "below rung 1" if self.place == "below" else f"above rung {len(self.rungs)}"

    def interval_text(self) -> str:
        if self.high == 1:
            return "below 1"
        if self.low == len(self.rungs):
            return f"above {len(self.rungs)}"
        low = "below 1" if self.low is None else f"{self.low:.1f}"
        high = f"above {len(self.rungs)}" if self.high is None else f"{self.high:.1f}"
        return f"{low} to {high}"

    def __str__(self) -> str:
        tried = ", the highest tried" if self.place == "above" else ""
        return (
            f"Rating: {self.value_text()}{tried} "
            f"(95% interval: {self.interval_text()}; rooms: {self.rooms})"
        )


def write_rating(folder: Path) -> Rating | None:
    if rating := rating_of(read_episodes(folder / LOG_FILE)):
        save(folder / RATING_FILE, rating)
    return rating


def rating_of(episodes: Iterable[Episode]) -> Rating | None:
    """Of any finished episodes on `scenes`, however their rungs were chosen. None if none."""
    finished = (each for each in episodes if each.error is None and "rung" in each.tags)
    return rating_from([(int(each.tags["rung"]), bool(each.strict)) for each in finished])


def rating_from(results: Results) -> Rating | None:
    if not results:
        return None
    fit = Fit(results, max(MAX_RUNG, max(results)[0]))
    rating, low, high = fit.placement()
    rungs = tuple(
        Rung(
            rung=rung,
            rooms=sum(played == rung for played, _ in results),
            solved=results.count((rung, True)),
            fitted=round(chance, 4),
        )
        for rung, chance in enumerate(fit.chances()[: max(results)[0]], 1)
    )
    return Rating(
        version=1,
        rating=rating,
        low=low,
        high=high,
        place="below" if fit.below_ladder else "above" if rating is None else "within",
        rooms=len(results),
        rungs=rungs,
    )
