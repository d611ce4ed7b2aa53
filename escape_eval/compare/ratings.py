"""The ratings of runs, as a table and as success against rung."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from escape_eval.compare.output import write_output
from escape_eval.compare.plots import (
    draw_estimates,
    figure_bytes,
    percent_axes,
    run_style,
    with_legend,
)
from escape_eval.compare.sheets import RUN_COLUMNS, RunSheet
from escape_eval.compare.table import Column, Row, Table
from escape_eval.intervals import mean_interval
from escape_eval.rating.result import Rating, rating_from

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def ratings(sheets: Sequence[RunSheet]) -> list[tuple[RunSheet, Rating]]:
    found = [
        (sheet, rating_from([(int(r.tags["rung"]), bool(r.strict)) for r in sheet.finished]))
        for sheet in sheets
        if sheet.run.config.rated
    ]
    return [(sheet, rating) for sheet, rating in found if rating]


def ratings_table(rated: Sequence[tuple[RunSheet, Rating]]) -> Table:
    rows: list[Row] = [
        sheet.row()
        | rating.model_dump(include={"rating", "low", "high", "place", "rooms"})
        | {"rung": rating.value_text(), "interval": rating.interval_text()}
        for sheet, rating in rated
    ]
    columns = [
        *RUN_COLUMNS,
        Column("rung", "rating"),
        Column("interval", "95% interval"),
        *(Column(key, "", "number") for key in ("rating", "low", "high")),
        Column("place", ""),
        Column("rooms", "rooms", "count"),
    ]
    note = (
        "The rung at which half the rooms are solved. A rating seeks out such rungs, so compare "
        "these runs by it and not by their scores."
    )
    return Table("ratings", "Ratings", columns, rows, note)


def plot_into_folder(folder: Path, name: str, rating: Rating) -> None:
    write_output(folder / "rating.png", figure_bytes(plot_ratings([(name, rating)]), ".png"))


def plot_ratings(named: Sequence[tuple[str, Rating]]) -> "Figure":
    """Each rung's share solved, the fitted curve, and the rating's interval as a band."""
    from matplotlib.ticker import MaxNLocator

    axes, entries = percent_axes("rung", "rooms solved"), []
    axes.axhline(0.5, color="#888888", linewidth=0.8, linestyle=":")
    for place, (name, rating) in enumerate(named):
        style, shift = run_style(place), 0.08 * (place - (len(named) - 1) / 2)
        colour, tried = style["color"], [each for each in rating.rungs if each.rooms]
        xs, ys = [each.rung + shift for each in tried], []
        for each in tried:
            ys.append(mean_interval([1] * each.solved + [0] * (each.rooms - each.solved)))
        bars = draw_estimates(axes, xs, list(filter(None, ys)), **style, markersize=0, alpha=0.25)
        sizes = [8 + 120 * each.rooms / rating.rooms for each in tried]
        axes.scatter(xs, bars[0].get_ydata(), sizes, clip_on=False, zorder=3, **style)
        fitted = [each.fitted for each in rating.rungs]
        (line,) = axes.plot(range(1, len(fitted) + 1), fitted, color=colour)
        ends = rating.low or 0.5, rating.high or len(rating.rungs) + 0.5
        axes.axvspan(*ends, color=colour, alpha=0.12, linewidth=0)
        if rating.rating is not None:
            axes.axvline(rating.rating, color=colour, linewidth=0.9, linestyle="--")
        entries.append((line, f"{name}: {rating.value_text()} [{rating.interval_text()}]"))
    axes.set(xlim=(0.5, max(len(rating.rungs) for _, rating in named) + 0.5), ylim=(0, 1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_title("Larger marks are more rooms; bars and bands are 95% intervals", fontsize=8)
    return with_legend(axes, entries)
