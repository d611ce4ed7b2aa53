"""An episode as the data that the page's replay shows."""

import hashlib
from collections.abc import Sequence

from escape_env.engine import State, picture_shown
from escape_eval.compare.sheets import RunSheet, figures_of
from escape_eval.grading import Grades
from escape_eval.log import Episode, Step
from escape_eval.report.album import Album
from escape_eval.report.calls import Json, calls_of, confidence_of, turns_of
from escape_eval.report.clues import ShownClue, clues_of
from escape_eval.report.floor import floor_of
from escape_eval.report.scenes import LevelFinder, aim_of, states_of
from escape_eval.report.words import (
    answer_to,
    clipped,
    decision_of,
    outcome_of,
    question_of,
    why_it_stopped,
    zoom_of,
)
from levels.errors import LevelError
from levels.question import KeyStep
from levels.schema import Level, Lock

NO_ROOM = "the report reached its limit for pictures; --pictures-mb raises it"


def listing(episode: Episode, sheet: RunSheet) -> Json:
    """What the episode browser filters and searches by."""
    last = episode.attempts[-1] if episode.attempts else None
    figures = figures_of(episode)
    flags = {
        "committed": figures.commits,
        "wrong_commit": figures.wrong_commits,
        "forced": figures.forced,
    }
    kind = episode.tags.get("mechanism", episode.task).replace("_", " ")
    # A link bears this, since another report can have other runs or levels at the same numbers.
    identity = ascii((sheet.title, episode.index, episode.fingerprint))
    return {
        "index": episode.index,
        "id": hashlib.sha256(identity.encode()).hexdigest()[:8],
        "name": episode.level if sheet.run.config.source.path else kind,
        "level": episode.level,
        "fingerprint": episode.fingerprint,
        "task": episode.task,
        "tags": episode.tags,
        "outcome": outcome_of(episode),
        "score": episode.score,
        "looks": episode.looks,
        "answer": ((last.parsed or last.reply) if last else episode.error or "")[:80],
        "flags": [*figures.diagnoses, *(name for name, count in flags.items() if count)],
    }


def replay(
    episode: Episode, finder: LevelFinder, album: Album, size: int, grades: Grades | None
) -> Json:
    """If the level cannot be had as it was played, `missing` says why, and no picture is given."""
    steps = [_step(step) | {"aim": aim_of(step, episode)} for step in episode.steps]
    locks = [_lock(lock, episode, grades) for lock in episode.locks]
    missing, floor = "", None
    try:
        level = finder.find(episode)
        states = list(states_of(level, episode))
        views = [_view(level, state, album, size) for state in states]
        clues = [
            [_clue(clue, album, size) for clue in clues_of(level, lock, states)]
            for lock in level.locks
        ]
    except LevelError as error:
        missing = str(error)
    else:
        floor = floor_of(level, states)
        steps = [step | view for step, view in zip(steps, views, strict=True)]
        locks = [lock | {"clues": found} for lock, found in zip(locks, clues, strict=True)]
        if any(shown["picture"] is None for group in (views, *clues) for shown in group):
            missing = NO_ROOM
    return {
        "question": clipped(question_of(episode)),
        "stopped": why_it_stopped(episode),
        "strict": episode.strict,
        "tokens": episode.tokens,
        "seconds": episode.seconds,
        "shortest": episode.shortest,
        "steps": steps,
        "locks": locks,
        "floor": floor,
        "missing": missing,
    }


def _view(level: Level, state: State, album: Album, size: int) -> Json:
    view = level.view(state.view)
    shown: Json = {
        "label": view.label,
        "picture": album.add(picture_shown(level, state), size),
    }
    if not level.is_single_question:
        icons = {item.name: item.icon for item in level.items}
        shown["inventory"] = [[name, album.add_icon(icons[name])] for name in state.inventory]
        shown["opened"] = [lock.name for lock in level.locks if lock.name in state.events]
    return shown


def _clue(clue: ShownClue, album: Album, size: int) -> Json:
    return {
        "view": clue.look.view,
        "zoom": zoom_of(clue.look.window),
        "seen": clue.status == "seen",
        "status": clue.status,
        "picture": album.add(clue.picture, size),
    }


def _step(step: Step) -> Json:
    trace, verdict = step.trace, step.trace.verdict
    shown: Json = {
        "view": step.view,
        "zoom": zoom_of(step.window),
        "action": clipped(step.action),
        "message": clipped(step.message),
        "invalid": step.invalid,
        "right": bool(step.attempt.strict) if step.attempt else None,
        "decision": decision_of(trace),
        "reason": trace.reason,
        "p": verdict and verdict.p_value,
        "alpha": verdict and verdict.alpha,
        "notes": [clipped(note) for note in trace.notes],
        "calls": calls_of(trace),
        "turns": turns_of(trace),
    }
    if read := step.extraction:
        shown["notes"].append(f"unparsed, so {read.reader} read it: {clipped(read.text) or 'none'}")
    if trace.assessment:
        measure, confidence = confidence_of(trace.assessment)
        shown["candidate"] = [trace.assessment.candidate, measure, round(confidence, 4)]
    return shown


def _lock(lock: Lock, episode: Episode, grades: Grades | None) -> Json:
    paths = lock.solution.paths if lock.solution else ()
    marked: Sequence[tuple[KeyStep, str]] = grades.key_steps(episode, lock.name) if grades else []
    steps = marked or [(step, "") for path in paths[:1] for step in path]
    return {
        "name": lock.name,
        "question": clipped(lock.question.text) if lock.question else "",
        "answer": clipped(answer_to(lock)),
        "attempts": [
            {"reply": clipped(tried.reply), "parsed": tried.parsed, "right": bool(tried.strict)}
            for tried in episode.attempts
            if tried.lock == lock.name
        ],
        "steps": [[clipped(step.text), finding] for step, finding in steps],
        "judge": grades.judge if grades and marked else "",
    }
