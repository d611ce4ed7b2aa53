"""What a replay needs from an episode that no rule cut short."""

from collections.abc import Iterator, Sequence

from agents.trace import Assessment, Call, Trace
from escape_env.engine import is_look
from escape_env.evidence import settled_at
from escape_env.scoring import score_reply
from escape_eval.calibration.schema import Ending, RecordedStep, Room, Tokens
from escape_eval.log import Episode
from escape_eval.store.families import identify
from levels.schema import Lock

# Calls that choose the next look. They follow the rule's decision, so a commit saves them.
_CHOOSING = ("next view", "glance", "too_small", "caption")


def record_room(episode: Episode) -> Room:
    if episode.task == "escape":
        return _record_whole_room(episode)
    assessed = list(_recorded_steps(episode))
    # The model's own last action may be a look, with no step left after it.
    if assessed and episode.outcome == "timeout":
        at, last = assessed[-1]
        earlier = sum(step.looks or 0 for _, step in assessed[:-1])
        assessed[-1] = at, last.model_copy(update={"looks": max(0, episode.looks - earlier)})
    steps = tuple(
        step.model_copy(update={"looks": None}) if step.looks == min(place, 1) else step
        for place, (_, step) in enumerate(assessed)
    )
    solution = episode.locks[0].solution if len(episode.locks) == 1 else None
    oracle_step = right_option = None
    if solution and (solution.evidence or solution.sightings) and steps:
        settled = (settled_at(solution, episode.looks_by(at)) is not None for at, _ in assessed)
        oracle_step = next((at for at, yes in enumerate(settled) if yes), len(steps))
    if solution and steps:
        options = steps[0].option_probabilities
        right = [option for option in options if _is_right(option, episode.locks[0])]
        right_option = right[0] if len(right) == 1 else None
    committed = episode.reason == "committed"
    ending = Ending(looks=episode.looks, committed=committed, correct=bool(episode.strict))
    return Room(
        **dict(identify(episode)),
        task=episode.task,
        seed=episode.seed,
        steps=steps,
        ending=ending if episode.error is None else None,
        oracle_step=oracle_step,
        right_option=right_option,
        votes=() if steps else tuple(vote for step in episode.steps for vote in step.trace.votes),
    )


def _record_whole_room(episode: Episode) -> Room:
    """The true codes were entered, so the ending is judged from the agent's own last answers."""
    steps = [step for _, step in _recorded_steps(episode)]
    last_answers = {step.lock: step.correct for step in steps}
    right = bool(episode.strict) and all(last_answers.values())
    # A player that commits early could reach locks that a recording out of steps never saw.
    whole = episode.error is None and episode.outcome != "timeout"
    return Room(
        **dict(identify(episode)),
        task=episode.task,
        seed=episode.seed,
        steps=tuple(steps),
        ending=Ending(looks=episode.looks, committed=False, correct=right) if whole else None,
    )


def _recorded_steps(episode: Episode) -> Iterator[tuple[int, RecordedStep]]:
    """Each assessment, after the number of the episode's step that it was made in."""
    locks = {lock.name: lock for lock in episode.locks}
    looks, calls = 0, list[Call]()
    for at, step in enumerate(episode.steps):
        counted = 0
        for assessment, made in _decisions(step.trace, last=at == len(episode.steps) - 1):
            kept = ("lock", "candidate", "scores", "variant_scores", "option_probabilities")
            recorded = RecordedStep(
                **{name: getattr(assessment, name) for name in kept},
                correct=_is_right(assessment.reply, locks[assessment.lock]),
                looks=looks,
                tokens=_tokens([*calls, *step.trace.calls[counted:made]]),
            )
            yield at, recorded
            looks, calls, counted = 0, [], made
        calls += step.trace.calls[counted:]
        looks += is_look(step.action.partition(" ")[0], step.message) and not step.invalid


def _decisions(trace: Trace, last: bool) -> Iterator[tuple[Assessment, int]]:
    """Each with the number of the step's calls that had been made by then."""
    yield from ((held.assessment, held.calls) for held in trace.held)
    if trace.assessment:
        asking = (n for n, call in enumerate(trace.calls, 1) if call.purpose not in _CHOOSING)
        yield trace.assessment, len(trace.calls) if last else max(asking, default=0)


def _tokens(calls: Sequence[Call]) -> Tokens | None:
    replies = [reply for call in calls for reply in call.replies]
    counts = {name: sum(getattr(reply, name) for reply in replies) for name in Tokens.model_fields}
    return Tokens(**counts) if any(counts.values()) else None


def _is_right(reply: str, lock: Lock) -> bool:
    assert lock.question and lock.solution
    return bool(score_reply(reply, lock.question, lock.solution).strict)
