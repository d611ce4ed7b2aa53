"""Grading a run: judge its replies, and sum the verdicts up."""

import logging
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import NamedTuple

from escape_eval.grading.cases import Case, cases_of, is_perception
from escape_eval.grading.judge import Judge
from escape_eval.grading.metrics import repeat_intervals, room_intervals, summarise
from escape_eval.grading.schema import GradedReply, Grades, Judgment, Robustness
from escape_eval.grading.store import log_digest
from escape_eval.runs import Run
from levels.errors import UserError

MAX_STEPS = 2000
MAX_REPEATS = 100
_REPORT_SECONDS = 10

_log = logging.getLogger(__name__)


class Entry(NamedTuple):
    index_: int
    level: str
    family: str
    case: Case


def collect(run: Run, limit: int | None = None) -> tuple[list[Entry], dict[str, int]]:
    """The replies to reasoning questions, and how many episodes have none, by reason."""
    entries: list[Entry] = []
    skipped: Counter[str] = Counter()
    for number, episode in enumerate(run.episodes()):
        if limit is not None and number >= limit:
            skipped["beyond --episodes"] += 1
        elif episode.error is not None:
            skipped["errors"] += 1
        elif is_perception(episode):
            skipped["perception questions"] += 1
        elif cases := list(cases_of(episode)):
            entries += [Entry(episode.index, episode.level, episode.family, c) for c in cases]
        else:
            skipped["no answer given"] += 1
    return entries, dict(skipped)


def check_repeats(judge: Judge, repeats: int) -> None:
    if repeats and not 2 <= repeats <= MAX_REPEATS:
        raise UserError(f"an interval needs 2 to {MAX_REPEATS} repeats, not {repeats}")
    if repeats and judge.sampled(1) is None:
        raise UserError(f"the judge {judge.name!r} always says the same, so repeats add nothing")


def grade_run(
    run: Run,
    judge: Judge,
    *,
    episodes: int | None = None,
    repeats: int = 0,
    workers: int = 1,
    robustness: Robustness | None = None,
) -> Grades:
    """Grade the first `episodes` of a run, or all. It writes nothing."""
    check_repeats(judge, repeats)
    # Taken first, so that episodes that arrive meanwhile make the grades stale.
    log = log_digest(run.folder)
    entries, skipped = collect(run, episodes)
    replies = tuple(_judged(entries, judge, workers))
    rounds = [
        summarise(list(_judged(entries, judge.sampled(seed) or judge, workers)))
        for seed in range(1, repeats + 1)
    ]
    return Grades(
        version=1,
        judge=judge.name,
        judge_settings=judge.settings(),
        made=datetime.now(UTC),
        log=log,
        summary=summarise(replies),
        skipped=skipped,
        intervals=room_intervals(replies),
        repeats=repeats,
        repeat_failures=sum(each.failed for each in rounds),
        repeat_intervals=repeat_intervals(rounds),
        robustness=robustness,
        misread=sum(judge.misreads(entry.case) for entry in entries),
        replies=replies,
    )


def _judged(entries: Sequence[Entry], judge: Judge, workers: int) -> Iterator[GradedReply]:
    def one(entry: Entry) -> GradedReply:
        return grade_reply(entry, judge)

    pool, reported = ThreadPoolExecutor(workers), time.monotonic()
    try:
        for done, reply in enumerate((pool.map if workers > 1 else map)(one, entries), 1):
            if time.monotonic() - reported > _REPORT_SECONDS:
                _log.info("judged %d of %d replies", done, len(entries))
                reported = time.monotonic()
            yield reply
    finally:
        pool.shutdown(cancel_futures=True)


def grade_reply(entry: Entry, judge: Judge) -> GradedReply:
    case = entry.case
    too_long = len(case.steps) > MAX_STEPS
    refusal = Judgment(failures=(f"the reply has more than {MAX_STEPS} steps",))
    return GradedReply(
        index=entry.index_,
        level=entry.level,
        family=entry.family,
        lock=case.lock,
        digest=case.digest,
        paths=tuple(
            tuple(step.model_copy(update={"facts": ()}) for step in path)
            for path in case.solution.paths
        ),
        steps=() if too_long else case.steps,
        judgment=refusal if too_long else judge.judge(case),
    )
