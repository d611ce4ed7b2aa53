"""Grades as lines of text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from escape_eval.grading.agreement import Agreement, Metric
from escape_eval.grading.schema import Gain, Grades, Interval, Robustness
from escape_eval.text import aligned

MISSING = "not available"
_ROWS = {
    "f1": "F1",
    "precision": "precision",
    "recall": "recall",
    "caption_recall": "  of captions",
    "conclusion_recall": "  of conclusions",
    "efficiency": "efficiency",
    "relevance": "relevance",
    "raw_relevance": "  raw",
    "reflection": "reflection",
}
_FAILURES_SHOWN = 5


def _number(value: float | None, digits: int = 1) -> str:
    return MISSING if value is None else f"{value:.{digits}f}"


def _span(interval: Interval | None) -> str:
    return f"{interval[0]:.1f} to {interval[1]:.1f}" if interval else ""


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def quality_lines(grades: Grades) -> Iterator[str]:
    summary = grades.summary
    yield f"{summary.graded} replies, judged by {grades.judge}; {summary.failed} failed judgments"
    if grades.skipped:
        yield f"Episodes left out: {_counts(grades.skipped)}."
    if not summary.graded:
        return
    rows = [("", "%", "95% over rooms", "replies", f"95% over {grades.repeats} repeats")] + [
        (
            title,
            _number(getattr(summary, name)),
            _span(grades.intervals.get(name)),
            str(summary.replies.get("raw_relevance" if name == "relevance" else name, "")),
            _span(grades.repeat_intervals.get(name)),
        )
        for name, title in _ROWS.items()
    ]
    yield aligned([row if grades.repeats else row[:-1] for row in rows])
    shares = (f"{each.judged} of {each.total} {name}" for name, each in summary.coverage.items())
    yield f"Judged: {', '.join(shares)}."
    yield f"Wrong steps: {_counts({str(k): n for k, n in summary.step_errors.items()})}."
    yield f"Bad reflections: {_counts({str(k): n for k, n in summary.reflection_errors.items()})}."
    failures = Counter(each for reply in grades.replies for each in reply.judgment.failures)
    for failure, count in failures.most_common(_FAILURES_SHOWN):
        yield f"Failed ({count}): {' '.join(failure.split())[:200]}"
    if warning := grades.misread_warning():
        yield f"Warning: {warning}."
    if grades.repeat_failures:
        yield f"In the repeats, {grades.repeat_failures} more judgments failed."


def robustness_lines(robustness: Robustness) -> Iterator[str]:
    def row(name: str, gain: Gain | None) -> tuple[object, ...]:
        if gain is None:
            return name, 0, "", "", MISSING, ""
        figures = map(_number, (gain.direct, gain.steps, gain.difference))
        return name, gain.questions, *figures, _span(gain.interval)

    rows: list[Sequence[object]] = [
        ("", "questions", "direct", "steps", "change", "95% over rooms")
    ]
    for suffix, gains in (("", robustness.all), (", truly direct", robustness.truly_direct)):
        rows += [
            row(f"stability{suffix}", gains.stability),
            row(f"efficacy{suffix}", gains.efficacy),
        ]
        rows.append((f"robustness{suffix}", "", "", "", _number(gains.robustness), ""))
    yield aligned(rows)
    yield f"Truly direct (under 20 words): {robustness.direct_share:.1f}% of the direct replies."
    if robustness.all.stability is None:
        yield "Stability needs both styles on perception questions, such as --suite perception."
    if robustness.unpaired:
        yield f"Left out: {robustness.unpaired} levels that were finished in one style only."


def agreement_lines(table: Mapping[Metric, Agreement], other: str) -> Iterator[str]:
    rows = [
        (
            name,
            each.both,
            _number(each.agreement),
            _number(each.kappa, 2),
            *each[1:3],
            _span(each.interval),
        )
        for name, each in table.items()
    ]
    alone = ("judge only", f"{other} only")
    yield aligned([("", "items", "agree %", "kappa", *alone, "agree, 95% over rooms"), *rows])
