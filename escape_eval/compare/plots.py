"""Score against looks or a dial, as a matplotlib figure that needs no display."""

import io
import re
import textwrap
import warnings
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from conformal import Estimate
from escape_eval.compare.table import Table, point
from escape_eval.text import one_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_SUFFIXES = (".pdf", ".svg", ".png")
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MARKERS = "osD^vP<>X*"


def run_style(place: int) -> dict[str, Any]:
    return {"color": _COLOURS[place % len(_COLOURS)], "marker": _MARKERS[place % len(_MARKERS)]}


def percent_axes(x_label: str, y_label: str) -> Any:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    axes = Figure(figsize=(5.4, 3.4), dpi=200, layout="constrained").subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    return axes


def draw_estimates(axes: Any, xs: Sequence[float], ys: Sequence[Estimate], **style: Any) -> Any:
    bars = [[y.value - y.low for y in ys], [y.high - y.value for y in ys]]
    style = {"linestyle": "none", "elinewidth": 1.1, "markersize": 6, "clip_on": False} | style
    return axes.errorbar(xs, [y.value for y in ys], bars, **style)


def with_legend(axes: Any, entries: Sequence[tuple[Any, str]]) -> "Figure":
    """Put a legend below, and let the figure grow to hold it."""
    figure = axes.figure
    labels = [textwrap.fill(one_line(label)[:200], 60) for _, label in entries]
    columns = 2 if max(map(len, labels), default=0) <= 28 else 1
    handles = [handle for handle, _ in entries]
    place = {"loc": "outside lower center", "ncols": columns, "frameon": False, "fontsize": 9}
    # Given this way, a label keeps a leading underscore; and a dollar sign starts no formula.
    for text, label in zip(
        figure.legend(handles, ["x"] * len(labels), **place).get_texts(), labels, strict=True
    ):
        text.set(text=label, parse_math=False)
    lines = sum(label.count("\n") + 1 for label in labels)
    figure.set_figheight(figure.get_figheight() + 0.2 * -(-lines // columns))
    return figure


def plot_looks(
    scores: Table, metric: str = "score", levels: str | None = None, against: str = "looks"
) -> "Figure":
    """Every row of the scores table, or those on one set of levels. Also against another column."""
    axes = percent_axes(f"mean {against}", "strict score" if metric == "strict" else "score")
    rows = [row for row in scores.rows if levels in (None, row["levels"])]
    several = len({row["levels"] for row in rows}) > 1
    names = list(dict.fromkeys(row["run"] for row in scores.rows))
    entries, most = [], float(against == "looks")
    for place, row in enumerate(rows):
        score, looks = row[metric], point(row[against])
        if isinstance(score, Estimate) and looks is not None:
            style = run_style(place if several else names.index(row["run"]))
            label = f"{row['run']} on {row['levels']}" if several else str(row["run"])
            entries.append((draw_estimates(axes, [looks], [score], **style), label))
            most = max(most, looks)
    axes.set(xlim=(-0.04 * most, 1.08 * most or 1), ylim=(0, 1))
    return with_legend(axes, entries)


def plot_dial(table: Table, metric: str = "score") -> "Figure":
    """The table `dial`. Lines join a run's points only if the dial's values are numbers."""
    dial = next(column.heading for column in table.columns if column.key == "value")
    axes = percent_axes(one_line(dial), "strict score" if metric == "strict" else "score")
    axes.xaxis.label.set_parse_math(False)
    values = list(dict.fromkeys(str(row["value"]) for row in table.rows))
    numeric = all(re.fullmatch(r"-?\d+(\.\d+)?", value) for value in values)
    places = {value: float(value) if numeric else place for place, value in enumerate(values)}
    several = len({row["levels"] for row in table.rows}) > 1
    series: dict[str, list[tuple[float, Estimate]]] = {}
    for row in table.rows:
        if isinstance(score := row[metric], Estimate):
            label = f"{row['run']} on {row['levels']}" if several else str(row["run"])
            series.setdefault(label, []).append((places[str(row["value"])], score))
    step = min((b - a for a, b in pairwise(sorted(places.values()))), default=1) or 1
    entries = []
    for place, (label, points) in enumerate(series.items()):
        # Side by side, so that intervals do not hide each other.
        shift = step * min(0.06, 0.4 / len(series)) * (place - (len(series) - 1) / 2)
        xs, ys = zip(*sorted(points, key=lambda point: point[0]), strict=True)
        style = run_style(place) | {"linestyle": "-" if numeric else "none"}
        entries.append((draw_estimates(axes, [x + shift for x in xs], ys, **style), label))
    labels = [one_line(value)[:30] for value in values]
    slant = {} if sum(map(len, labels)) < 50 else {"rotation": 40, "ha": "right"}
    axes.set_xticks(list(places.values()), labels, parse_math=False, **slant)
    axes.set(xlim=(min(places.values()) - step / 2, max(places.values()) + step / 2), ylim=(0, 1))
    return with_legend(axes, entries)


def figure_bytes(figure: "Figure", suffix: str) -> bytes:
    """The same figure gives the same bytes. Text stays text, in fonts that journals accept."""
    from matplotlib import rc_context

    settings = {"svg.fonttype": "none", "svg.hashsalt": "escape", "pdf.fonttype": 42}
    undated = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}.get(suffix)
    file = io.BytesIO()
    with rc_context(settings), warnings.catch_warnings():
        if suffix == ".svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=suffix[1:], metadata=undated)
    return file.getvalue()
