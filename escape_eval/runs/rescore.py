"""Score logged replies again, with no model and no levels."""

from typing import NamedTuple

from escape_env.scoring import score_reply
from escape_eval.log import Episode
from escape_eval.runs.journal import encode, tidy
from escape_eval.runs.reader import Run
from escape_eval.runs.storage import LOG_FILE, SUMMARY_FILE, locked, replace_file, save
from escape_eval.runs.summary import Summary, summarise


class Rescored(NamedTuple):
    before: Summary
    after: Summary
    changed: int
    """Episodes whose reading or score is now another."""
    stale: int
    """Episodes left as logged, because with today's scores play would have gone another way."""


def rescore(run: Run, *, write: bool = True) -> Rescored:
    """Replies are never altered, so nothing is lost by writing."""
    if not write:
        return _compare(run)
    with locked(run.folder):
        result = _compare(run)
        log = run.folder / LOG_FILE
        if result.changed:
            replace_file(log, (encode(_marked_again(old) or old) for old in run.episodes()))
        tidy(log)
        save(run.folder / SUMMARY_FILE, result.after)
    return result


def _compare(run: Run) -> Rescored:
    changed = stale = 0

    def again(old: Episode) -> Episode:
        nonlocal changed, stale
        new = _marked_again(old)
        stale += new is None
        changed += new is not None and new != old
        return new or old

    after = summarise(run.record, map(again, run.episodes()))
    return Rescored(run.summary(), after, changed, stale)


def _marked_again(episode: Episode) -> Episode | None:
    """None if an attempt that did not end the episode either way has another result now."""
    if episode.error is not None:
        return episode
    locks = {lock.name: lock for lock in episode.locks}
    steps, verdict = list(episode.steps), {}
    for place, step in enumerate(steps):
        old = step.attempt
        if not (old and (lock := locks[old.lock]).question and lock.solution):
            continue
        mark = score_reply(old.reply, lock.question, lock.solution)
        marks = {"score": mark.score, "strict": mark.strict}
        update: dict[str, object] = {
            "attempt": old.model_copy(update=marks | {"parsed": mark.parsed})
        }
        last = episode.task != "escape" and place == len(steps) - 1
        if mark.strict != old.strict and not (last and len(episode.attempts) >= lock.attempts):
            return None
        if last and episode.outcome != "timeout":
            failure = "unparsed" if mark.parsed is None else "wrong"
            verdict = marks | {"outcome": "correct" if mark.strict else failure}
            update["reward"] = step.reward + (mark.score - old.score)
        steps[place] = step.model_copy(update=update)
    return episode.model_copy(update={"steps": tuple(steps), **verdict})
