"""How an episode went, in words that the page and the GIF share."""

from agents.trace import Trace
from escape_eval.log import Episode
from levels.boxes import WHOLE, Box, longer_side
from levels.schema import Lock

LONGEST_TEXT = 20_000

DIAGNOSES = {
    "one_source": "The answer that one clue gives without the others",
    "echoed_question": "The order or the words of the question",
    "no_evidence": "A wrong answer, with none of the needed views seen",
    "followed_decoy": "The answer that a decoy gives",
    "premature_commit": "Not right, and given before the views seen settled the question",
    "wasted_looks": "More looks were taken after it was settled",
    "lucky_guess": "Right, though the views seen did not settle it",
}


def clipped(text: str, limit: int = LONGEST_TEXT) -> str:
    """Keep both ends of a long text, since an answer tends to come last."""
    if len(text) <= limit:
        return text
    gap = f"\n[{len(text) - limit:,} characters are only in the log]\n"
    return text[: limit // 2] + gap + text[-limit // 2 :]


def outcome_of(episode: Episode) -> str:
    return "error" if episode.error is not None else str(episode.outcome)


def question_of(episode: Episode) -> str:
    if episode.task == "escape":
        return f"Escape: {len(episode.locks)} lock{'s' * (len(episode.locks) != 1)} to open."
    return next((lock.question.text for lock in episode.locks if lock.question), "")


def zoom_of(window: Box) -> str:
    """What follows a view's name, if only a part of it is shown."""
    return "" if window == WHOLE else f", zoomed {1 / longer_side(window):.3g} times"


def answer_to(lock: Lock) -> str:
    return lock.solution.model_reply() if lock.solution else f"use the {lock.item}"


def decision_of(trace: Trace) -> str:
    """What the stop rule made of one step. Empty if there is no rule."""
    verdict, test = trace.verdict, ""
    if verdict and verdict.p_value is not None:
        test = f"p = {verdict.p_value:.3g}"
        if verdict.alpha is not None:
            side = "above" if verdict.p_value > verdict.alpha else "at most"
            test += f" is {side} alpha = {verdict.alpha:g}"
    if trace.reason == "committed":
        return f"Committed: {test or 'the stop rule fired'}."
    if trace.reason == "forced":
        still = f" ({test})" if test else ""
        return (
            f"Forced: no view or step was left, and no rule had fired{still}. No bound covers this."
        )
    if trace.reason == "gave up":
        return "Gave up: solvable rooms seldom go this long with no likely answer."
    if trace.after_decision:
        return "Already decided: this look only fetches an image for the answer."
    return f"Not yet: {test or 'the stop rule did not fire'}." if verdict else ""


def why_it_stopped(episode: Episode) -> str:
    if episode.error is not None:
        return f"Play broke off with an error, which is no wrong answer: {clipped(episode.error)}"
    if episode.outcome == "timeout":
        return f"The step limit was reached after {len(episode.steps)} steps."
    decided = [decision_of(step.trace) for step in episode.steps if step.trace.reason][-1:]
    if episode.outcome == "abstained":
        return " ".join([*decided, "The player gave no answer."])
    if episode.task == "escape":
        lost = (
            f"The attempts at the {episode.attempts[-1].lock} ran out." if episode.attempts else ""
        )
        return "The way out opened." if episode.strict else lost
    looks = f"{episode.looks} look{'s' * (episode.looks != 1)}"
    return decided[0] if decided else f"The player chose to answer after {looks}, by no stop rule."
