"""Tidy rows, as `pandas.DataFrame` takes them."""

from collections.abc import Iterator, Sequence
from typing import Any

from escape_eval.compare.names import name_runs
from escape_eval.runs import Figures, Run
from levels.errors import UserError

_OF_EPISODE = (
    *("index", "level", "family", "task", "outcome", "score", "strict", "looks"),
    *("fewest_looks", "images", "hints", "tokens", "reason", "wrong_commit", "seconds", "error"),
)


def tidy_rows(runs: Sequence[Run], per: str) -> list[dict[str, Any]]:
    """All rows have the same keys. A failed episode has no score, so it stays out of a mean."""
    if per not in ("episode", "run"):
        raise UserError(f"a row is for an episode or a run, not {per!r}")
    rows = []
    for run, names in zip(runs, name_runs(runs), strict=True):
        model = run.config.model and run.config.model.name
        head = {"run": names.run, "agent": run.config.agent, "model": model, "levels": names.levels}
        dials = run.record.dial_tags()
        for figures, tags in _episodes(run) if per == "episode" else _whole(run):
            row = head | figures | {"folder": str(run.folder)}
            # A level's tag may have the name of a column.
            rows.append(row | {f"tag_{k}" if k in row else k: v for k, v in (dials | tags).items()})
    keys = dict.fromkeys(key for row in rows for key in row)
    return [{key: row.get(key) for key in keys} for row in rows]


def _episodes(run: Run) -> Iterator[tuple[dict[str, Any], dict[str, str]]]:
    for episode in run.episodes():
        figures = {name: getattr(episode, name) for name in _OF_EPISODE}
        yield figures | ({"score": None, "strict": None} if episode.error else {}), episode.tags


def _whole(run: Run) -> Iterator[tuple[dict[str, Any], dict[str, str]]]:
    summary = run.summary()
    figures = {name: getattr(summary, name) for name in (*Figures.model_fields, "complete")}
    yield {name: v for name, v in figures.items() if not isinstance(v, dict | tuple)}, {}
