"""How far two sets of verdicts on the same replies agree: two judges', or a judge's and yours."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, get_args

from escape_eval.grading.metrics import room_interval
from escape_eval.grading.schema import GradedReply, Interval

Metric = Literal["recall", "precision", "relevance", "reflection"]
METRICS: tuple[Metric, ...] = get_args(Metric)


class YesOrNo(NamedTuple):
    """One yes-or-no question about a reply."""

    level: str
    lock: str
    metric: Metric
    number: int
    """From 1: of the key step, counting through all paths, or of the reply's step."""


class Agreement(NamedTuple):
    both: int
    """Items with a verdict from each side. The two figures are over these."""
    only_first: int
    only_second: int
    agreement: float | None
    """In percent."""
    kappa: float | None
    """Cohen's. None if both sides give one and the same verdict throughout."""
    interval: Interval | None
    """Of the agreement: 95%, over levels."""


def items(replies: Iterable[GradedReply]) -> Iterator[tuple[YesOrNo, str, bool | None]]:
    """Every item, with the text that it is about and the judge's verdict."""
    for reply in replies:
        judgment, where = reply.judgment, (reply.level, reply.lock)
        found = dict(enumerate((hit for path in judgment.key_steps or () for hit in path), 1))
        for number, key in enumerate((step for path in reply.paths for step in path), 1):
            yield YesOrNo(*where, "recall", number), key.text, found.get(number)
        valid = {each.step + 1: each.valid for each in judgment.reflections or ()}
        for number, text in enumerate(reply.steps, 1):
            step = judgment.steps[number - 1] if judgment.steps else None
            yield YesOrNo(*where, "precision", number), text, step.correct if step else None
            yield YesOrNo(*where, "relevance", number), text, step.relevant if step else None
            yield YesOrNo(*where, "reflection", number), text, valid.get(number)


def verdicts(replies: Iterable[GradedReply]) -> dict[YesOrNo, bool]:
    return {item: verdict for item, _, verdict in items(replies) if verdict is not None}


def agreement(
    first: Mapping[YesOrNo, bool], second: Mapping[YesOrNo, bool]
) -> dict[Metric, Agreement]:
    """Replies on which one side has no verdict at all are left out."""
    shared = {item[:2] for item in first} & {item[:2] for item in second}
    table = {}
    for metric in METRICS:
        ours, theirs = (
            {
                item: said
                for item, said in side.items()
                if item.metric == metric and item[:2] in shared
            }
            for side in (first, second)
        )
        both = [item for item in ours if item in theirs]
        pairs = [(ours[item], theirs[item]) for item in both]
        interval = room_interval([a == b for a, b in pairs], [item.level for item in both])
        alone = len(ours) - len(both), len(theirs) - len(both)
        table[metric] = Agreement(len(both), *alone, *_figures(pairs), interval)
    return table


def _figures(pairs: list[tuple[bool, bool]]) -> tuple[float | None, float | None]:
    if not pairs:
        return None, None
    observed = sum(ours == theirs for ours, theirs in pairs) / len(pairs)
    yes, other_yes = (sum(side) / len(pairs) for side in zip(*pairs, strict=True))
    chance = yes * other_yes + (1 - yes) * (1 - other_yes)
    return 100 * observed, (observed - chance) / (1 - chance) if chance < 1 else None
