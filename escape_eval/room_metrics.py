"""How whole rooms went, from their logs alone.

`wrong_attempts` are wrong codes, and wrong items used on locks. `repeated_actions` are those done
again with no lock opened or item gained in between, and failed attempts made again at any time. A
lucky guess can bring `step_ratio` under 1. Runs store the means under `rooms` in summary.json.
"""

from collections.abc import Iterable
from statistics import fmean

from escape_env.actions import POINTING, Action, Refused, fold, parse_action
from escape_env.engine import MADE, PRESSED, TAKEN
from escape_env.pointing import numbers_in
from escape_eval.log import Episode, Step
from levels.frozen import Frozen


class RoomResult(Frozen):
    """One episode."""

    escaped: int
    locks_opened: float
    """The share of the room's locks."""
    steps: int
    step_ratio: float | None
    """Steps over those of the shortest solution. None unless it escaped, and that is known."""
    wrong_attempts: int
    repeated_actions: int
    hints: int


class RoomFigures(Frozen):
    """Means over finished episodes. `step_ratio` is over those that have one."""

    episodes: int
    escape_rate: float
    locks_opened: float
    mean_steps: float
    step_ratio: float | None
    wrong_attempts: float
    repeated_actions: float
    hints: float


def room_result(episode: Episode) -> RoomResult | None:
    """None for a single question, and for an episode that broke off."""
    if episode.task != "escape" or episode.error is not None:
        return None
    steps, opened = len(episode.steps), sum(attempt.strict for attempt in episode.attempts)
    return RoomResult(
        escaped=episode.strict,
        locks_opened=opened / len(episode.locks),
        steps=steps,
        step_ratio=steps / episode.shortest if episode.strict and episode.shortest else None,
        wrong_attempts=len(episode.attempts) - opened,
        repeated_actions=_repeats(episode.steps),
        hints=episode.hints,
    )


def room_figures(episodes: Iterable[Episode | RoomResult]) -> RoomFigures | None:
    """None if no whole room was finished."""
    found = (room_result(one) if isinstance(one, Episode) else one for one in episodes)
    if not (results := [result for result in found if result]):
        return None
    ratios = [result.step_ratio for result in results if result.step_ratio is not None]

    def mean(name: str) -> float:
        return fmean(getattr(result, name) for result in results)

    return RoomFigures(
        episodes=len(results),
        escape_rate=mean("escaped"),
        locks_opened=mean("locks_opened"),
        mean_steps=mean("steps"),
        step_ratio=fmean(ratios) if ratios else None,
        wrong_attempts=mean("wrong_attempts"),
        repeated_actions=mean("repeated_actions"),
        hints=mean("hints"),
    )


def _repeats(steps: Iterable[Step]) -> int:
    """Actions done again with nothing gained in between, and failed attempts made again ever."""
    count = 0
    lately: set[object] = set()
    failed: set[object] = set()
    for step in steps:
        action = _plain(step)
        if tried := step.attempt:
            key = tried.lock, tried.parsed or fold(tried.reply)
            count += key in failed
            failed.add(key)
            gained = bool(tried.strict)
        else:
            done = "" if step.invalid else action.verb
            gained = step.message.startswith((MADE, PRESSED, TAKEN))
            # Each hint that is given is a new one.
            count += action in lately and not gained and done != "hint"
            lately.add(action)
        if gained:
            lately.clear()
    return count


def _plain(step: Step) -> Action:
    """The same for all spellings of an action."""
    try:
        verb, *names = parse_action(step.action)
    except Refused:
        return Action("", fold(step.action))
    if verb in POINTING and not step.invalid:
        # The same numbers mean something else in another picture.
        return Action(verb, str(numbers_in(Action(verb, *names))), f"{step.view} {step.window}")
    names = [fold(name) for name in names]
    return Action(verb, *(sorted(names) if verb == "combine" else names))
