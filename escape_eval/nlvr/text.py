"""The figures as lines for a terminal."""

from escape_eval.nlvr.figures import Counts, SentenceFigures
from escape_eval.text import aligned

_HEADER = ("", "images", "accuracy", "TP", "FN", "FP", "TN", "unanswered", "groups", "consistency")


def figures_text(figures: SentenceFigures) -> str:
    kinds = figures.image_types if len(figures.image_types) > 1 else {}
    rows = [_HEADER, *(_row(name, row) for name, row in {**kinds, "all": figures.all}.items())]
    lines = [aligned(rows)]
    lines.append("In percent, with 95% intervals that take the group as the unit.")
    if partial := figures.all.partial_groups:
        lines.append(f"Groups played only in part are left out of the consistency: {partial}.")
    return "\n".join(lines)


def _row(name: str, row: Counts) -> tuple[str, ...]:
    counts = (row.tp, row.fn, row.fp, row.tn, row.unanswered, row.groups)
    return (
        name,
        str(row.images),
        _percent(row.accuracy, row.accuracy_interval),
        *map(str, counts),
        _percent(row.consistency, row.consistency_interval),
    )


def _percent(value: float | None, interval: tuple[float, float] | None) -> str:
    if value is None or interval is None:
        return "-"
    return f"{100 * value:.1f} [{100 * interval[0]:.1f}, {100 * interval[1]:.1f}]"
