"""MME-CoT's arithmetic: from verdicts to figures, in percent.

Each figure is a mean over replies of that reply's ratio, and F1 is of the mean precision and mean
recall. A reply with no counted step has precision 0, and is skipped for relevance. One with no
reflection is skipped for that. Perception questions, errors and episodes with no answer are left
out and counted.

A wrong step is an error of visual perception (misread, miscounted, misplaced), visual reasoning (a
wrong size, position or rule within a picture), logical reasoning or calculation. An invalid
reflection is ineffective (it stays wrong), a repetition, incomplete (it proposes a check and does
not make it) or an interference (it turns right into wrong).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import get_args

from escape_eval.grading.schema import (
    Coverage,
    GradedReply,
    Interval,
    Judgment,
    Quality,
    ReflectionError,
    StepError,
    StepVerdict,
)
from escape_eval.intervals import mean_interval

RELEVANCE_FLOOR = 80
FIGURES = ("f1", "precision", "recall", "efficiency", "relevance", "raw_relevance", "reflection")


def f1(precision: float | None, recall: float | None) -> float | None:
    """Of the averaged precision and recall."""
    if precision is None or recall is None or not precision + recall:
        return None
    return 2 * precision * recall / (precision + recall)


def rescale(raw_relevance: float) -> float:
    """Not clamped: it goes down to -400."""
    return (raw_relevance - RELEVANCE_FLOOR) / (100 - RELEVANCE_FLOOR) * 100


def midpoint(first: float | None, second: float | None) -> float | None:
    """Efficiency from relevance and reflection; robustness from stability and efficacy."""
    return None if first is None or second is None else (first + second) / 2


def _share(verdicts: Iterable[bool | None]) -> float | None:
    judged = [verdict for verdict in verdicts if verdict is not None]
    return sum(judged) / len(judged) if judged else None


def _counted(judgment: Judgment) -> list[StepVerdict]:
    return [step for step in judgment.steps or () if step.kind != "background"]


def ratios(reply: GradedReply) -> dict[str, float | None]:
    """One reply's figures, from 0 to 1. None keeps the reply out of that mean."""
    judgment, counted = reply.judgment, _counted(reply.judgment)
    number, recall = judgment.best_path() or (None, None)
    found = (
        []
        if number is None
        else list(zip(reply.paths[number], (judgment.key_steps or ())[number], strict=True))
    )
    says_nothing = judgment.steps is not None and not counted
    return {
        "precision": 0.0 if says_nothing else _share(step.correct for step in counted),
        "recall": recall,
        "caption_recall": _share(hit for step, hit in found if step.kind == "see"),
        "conclusion_recall": _share(hit for step, hit in found if step.kind == "conclude"),
        "raw_relevance": _share(step.relevant for step in counted),
        "reflection": _share(each.valid for each in judgment.reflections or ()),
    }


def summarise(replies: Sequence[GradedReply]) -> Quality:
    rows = [ratios(reply) for reply in replies]
    names = ("precision", "recall", "caption_recall", "conclusion_recall", "raw_relevance")
    values = {n: [v for row in rows if (v := row[n]) is not None] for n in (*names, "reflection")}
    means = {name: 100 * fmean(each) if each else None for name, each in values.items()}
    judgments = [reply.judgment for reply in replies]
    reflections = [each for judgment in judgments for each in judgment.reflections or ()]
    if not reflections and any(judgment.reflections is not None for judgment in judgments):
        means["reflection"] = 100.0
    raw = means["raw_relevance"]
    relevance = None if raw is None else rescale(raw)
    steps = [step for judgment in judgments for step in _counted(judgment)]
    key_steps = [hit for each in judgments for path in each.key_steps or () for hit in path]
    step_errors = Counter(step.error for step in steps)
    reflection_errors = Counter(each.error for each in reflections)
    return Quality(
        **means,
        graded=len(replies),
        failed=sum(bool(judgment.failures) for judgment in judgments),
        f1=f1(means["precision"], means["recall"]),
        relevance=relevance,
        efficiency=midpoint(relevance, means["reflection"]),
        replies={name: len(each) for name, each in values.items()},
        coverage={
            "key steps": _coverage(key_steps),
            "steps": _coverage([step.correct for step in steps]),
            "reflections": _coverage([each.valid for each in reflections]),
        },
        step_errors={name: step_errors[name] for name in get_args(StepError)},
        reflection_errors={name: reflection_errors[name] for name in get_args(ReflectionError)},
    )


def _coverage(verdicts: Sequence[bool | None]) -> Coverage:
    return Coverage(judged=sum(each is not None for each in verdicts), total=len(verdicts))


def room_interval(
    values: Sequence[float], rooms: Sequence[str], bounds: tuple[float, float] = (0, 1)
) -> Interval | None:
    estimate = mean_interval(values, rooms, bounds)
    return (100 * estimate.low, 100 * estimate.high) if estimate else None


def room_intervals(replies: Sequence[GradedReply]) -> dict[str, Interval]:
    rows = [(ratios(reply), reply.family) for reply in replies]
    intervals = {}
    for name in rows[0][0] if rows else ():
        known = [(value, room) for row, room in rows if (value := row[name]) is not None]
        if interval := room_interval([value for value, _ in known], [room for _, room in known]):
            intervals[name] = interval
    if raw := intervals.get("raw_relevance"):
        intervals["relevance"] = (rescale(raw[0]), rescale(raw[1]))
    return intervals


def repeat_intervals(rounds: Sequence[Quality]) -> dict[str, Interval]:
    """Student's t interval for each figure's mean over the rounds."""
    from scipy.special import stdtrit

    intervals = {}
    for name in FIGURES:
        values = [value for each in rounds if (value := getattr(each, name)) is not None]
        if len(values) > 1:
            half = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / len(values) ** 0.5
            intervals[name] = (fmean(values) - half, fmean(values) + half)
    return intervals
