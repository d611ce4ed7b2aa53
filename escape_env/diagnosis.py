"""Why an attempt failed, or should not have succeeded, judged from the level's ground truth."""

from typing import Literal

from escape_env.answers import read_answer
from escape_env.engine import Attempt
from escape_env.evidence import clues_in, settled_at
from escape_env.pointing import Look
from levels.question import Question, Solution
from levels.schema import MAIN_SCENE, Lock

Diagnosis = Literal[
    "one_source",
    "echoed_question",
    "no_evidence",
    "followed_decoy",
    "premature_commit",
    "wasted_looks",
    "lucky_guess",
]

_SHORTCUTS: dict[str, Diagnosis] = {
    "one_source": "one_source",
    "echo": "echoed_question",
    "decoy": "followed_decoy",
}


def diagnose(lock: Lock, attempt: Attempt, looks: int | None = None) -> tuple[Diagnosis, ...]:
    """All that apply. `looks` is the number of looks before deciding, if not all were.

    A level that does not record its evidence gets only the diagnoses that follow from the reply.
    """
    if not (lock.question and lock.solution):
        return ()
    found = [] if attempt.strict else _shortcuts_taken(lock.question, lock.solution, attempt)
    if not (lock.solution.evidence or lock.solution.sightings):
        return tuple(found)
    # Only sightings can tell a zoom that was needed from one that was wasted.
    seen = (lock.solution.sightings and attempt.looks) or tuple(map(Look, attempt.seen))
    seen = tuple(look for look in seen if look not in attempt.early)
    settled = settled_at(lock.solution, seen)
    decided_on = len(seen) if looks is None else min(looks + 1, len(seen))
    if settled is None:
        found.append("lucky_guess" if attempt.strict else "premature_commit")
    elif decided_on > settled:
        found.append("wasted_looks")
    clues = {view for needed in lock.solution.evidence for view in needed}
    saw_a_clue = (clues - {MAIN_SCENE} or clues) & {look.view for look in seen} or any(
        clues_in(lock.solution, look) for look in seen
    )
    if not attempt.strict and attempt.parsed is not None and not saw_a_clue:
        found.append("no_evidence")
    return tuple(found)


def _shortcuts_taken(question: Question, solution: Solution, attempt: Attempt) -> list[Diagnosis]:
    if attempt.parsed is None:
        return []
    kinds = [
        shortcut.kind
        for shortcut in solution.shortcuts
        if (reading := read_answer(shortcut.answer, question)) and reading.value == attempt.parsed
    ]
    if question.task == "sequence" and attempt.parsed == question.alphabet:
        kinds.append("echo")
    return [_SHORTCUTS[kind] for kind in dict.fromkeys(kinds)]
