"""Accuracy, consistency and the four counts, from the log alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from conformal import Estimate
from escape_eval.intervals import mean_interval
from escape_eval.log import Episode
from levels.frozen import Frozen

_CELLS = {
    ("true", "true"): "tp",
    ("true", "false"): "fn",
    ("false", "true"): "fp",
    ("false", "false"): "tn",
}


class Counts(Frozen):
    """A positive is the prediction "true"."""

    tp: int = 0
    fn: int = 0
    fp: int = 0
    tn: int = 0
    unanswered: int = 0
    """Unreadable replies, abstentions and timeouts. They count as wrong."""
    groups: int = 0
    """Those of which every image was played."""
    consistent_groups: int = 0
    partial_groups: int = 0
    """Left out of the consistency, which they would inflate."""
    accuracy_interval: tuple[float, float] | None = None
    """95%, with the group as the unit."""
    consistency_interval: tuple[float, float] | None = None

    @property
    def images(self) -> int:
        return self.tp + self.fn + self.fp + self.tn + self.unanswered

    @property
    def accuracy(self) -> float | None:
        return (self.tp + self.tn) / self.images if self.images else None

    @property
    def consistency(self) -> float | None:
        """The share of whole groups with every prediction right."""
        return self.consistent_groups / self.groups if self.groups else None


class SentenceFigures(Frozen):
    all: Counts
    image_types: dict[str, Counts]


class _SentenceResult(NamedTuple):
    group: str
    group_size: str
    image_type: str
    cell: str


def prediction(episode: Episode) -> str | None:
    """ "true", "false", or None if the episode gave neither."""
    return episode.attempts[-1].parsed if episode.attempts else None


def sentence_figures(episodes: Iterable[Episode]) -> SentenceFigures | None:
    """None unless some finished episode is of NLVR or of the `sentences` suite."""
    results = []
    for episode in episodes:
        tags = episode.tags
        grouped = episode.task == "true_false" and tags.keys() >= {"image_type", "group_size"}
        if grouped and episode.error is None and (solution := episode.locks[-1].solution):
            cell = _CELLS.get((solution.answer, prediction(episode) or ""), "unanswered")
            results.append(
                _SentenceResult(episode.family, tags["group_size"], tags["image_type"], cell)
            )
    if not results:
        return None
    kinds = sorted({result.image_type for result in results}, reverse=True)
    return SentenceFigures(
        all=_count(results),
        image_types={kind: _count([r for r in results if r.image_type == kind]) for kind in kinds},
    )


def _count(results: list[_SentenceResult]) -> Counts:
    right = [result.cell in ("tp", "tn") for result in results]
    groups: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
    for result, is_right in zip(results, right, strict=True):
        groups[result.group, result.group_size].append(is_right)
    whole = [all(marks) for (_, size), marks in groups.items() if str(len(marks)) == size]
    return Counts(
        **Counter(result.cell for result in results),
        groups=len(whole),
        consistent_groups=sum(whole),
        partial_groups=len(groups) - len(whole),
        accuracy_interval=_ends(mean_interval(right, [result.group for result in results])),
        consistency_interval=_ends(mean_interval(whole)),
    )


def _ends(estimate: Estimate | None) -> tuple[float, float] | None:
    return None if estimate is None else (estimate.low, estimate.high)
