"""Score logged replies again. The model that played is not needed.

If a new score means that play would have gone another way, as when an earlier try would have opened
the lock, the episode keeps its score and is counted in a warning. A reader's readings stay until
another reader replaces them.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from agents.reader import Extraction, Reader
from escape_env.scoring import score_reply
from escape_eval.log import Episode, Step
from escape_eval.store.files import LOG_FILE, SUMMARY_FILE, locked, replace_file, save
from escape_eval.store.journal import encode, tidy
from escape_eval.store.reader import Run
from escape_eval.store.summary import Summary, summarise
from levels.question import Question, Solution

Again = Callable[[Episode], Episode | None]


class Rescored(NamedTuple):
    before: Summary
    after: Summary
    changed: int
    """Episodes whose reading or score is now another."""
    stale: int
    """Episodes left as logged, because with today's scores play would have gone another way."""


def rescore(
    run: Run,
    *,
    write: bool = True,
    reader: Reader | None = None,
    forget_reader: bool = False,
    labels: Callable[[Episode], dict[str, str]] = lambda _: {},
) -> Rescored:
    """Replies are never altered, so nothing is lost by writing.

    A `reader` gets the replies that the rules cannot read. What it made of them stays in the log
    until another reads them, or `forget_reader`. `labels` gives those that an older log lacks.
    """

    def extraction(step: Step, reply: str, question: Question) -> Extraction | None:
        if reader:
            return reader.read(reply, question)
        return None if forget_reader else step.extraction

    def again(old: Episode) -> Episode | None:
        return _marked_again(old if old.labels else old.with_labels(labels(old)), extraction)

    def compare() -> Rescored:
        if reader:
            reader.read_ahead(_unparsed(run))
        return _compare(run, again)

    if not write:
        return compare()
    with locked(run.folder):
        result = compare()
        log = run.folder / LOG_FILE
        if result.changed:
            replace_file(log, (encode(again(old) or old) for old in run.episodes()))
        tidy(log)
        save(run.folder / SUMMARY_FILE, result.after)
    return result


def _compare(run: Run, again: Again) -> Rescored:
    changed = stale = 0

    def counted(old: Episode) -> Episode:
        nonlocal changed, stale
        new = again(old)
        stale += new is None
        changed += new is not None and new != old.with_labels(new.labels)
        return new or old

    after = summarise(run.record, map(counted, run.episodes()), run.folder)
    return Rescored(run.summary(), after, changed, stale)


def _answers(episode: Episode) -> Iterator[tuple[int, str, Question, Solution]]:
    """Each reply to a question, with the place of its step."""
    locks = {lock.name: lock for lock in episode.locks}
    for place, step in enumerate(episode.steps if episode.error is None else ()):
        if step.attempt and (lock := locks[step.attempt.lock]).question and lock.solution:
            yield place, step.attempt.reply, lock.question, lock.solution


def _unparsed(run: Run) -> Iterator[tuple[str, Question]]:
    for episode in run.episodes():
        for _, reply, question, solution in _answers(episode):
            if score_reply(reply, question, solution).parsed is None:
                yield reply, question


def _marked_again(
    episode: Episode, extraction: Callable[[Step, str, Question], Extraction | None]
) -> Episode | None:
    """None if an attempt that did not end the episode either way has another result now."""
    allowed = {lock.name: lock.attempts for lock in episode.locks}
    steps, verdict = list(episode.steps), {}
    for place, reply, question, solution in _answers(episode):
        step, old = steps[place], steps[place].attempt
        assert old is not None
        mark = score_reply(reply, question, solution)
        extracted = extraction(step, reply, question) if mark.parsed is None else None
        if extracted:
            mark = score_reply(extracted.text, question, solution)
        marks = {"score": mark.score, "strict": mark.strict}
        update: dict[str, object] = {
            "attempt": old.model_copy(update=marks | {"parsed": mark.parsed}),
            "extraction": extracted,
        }
        last = episode.task != "escape" and place == len(steps) - 1
        if mark.strict != old.strict and not (last and len(episode.attempts) >= allowed[old.lock]):
            return None
        if last and episode.outcome != "timeout":
            failure = "unparsed" if mark.parsed is None else "wrong"
            verdict = marks | {"outcome": "correct" if mark.strict else failure}
            update["reward"] = step.reward + (mark.score - old.score)
        steps[place] = step.model_copy(update=update)
    return episode.model_copy(update={"steps": tuple(steps), **verdict})
