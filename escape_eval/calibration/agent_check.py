"""Whether an agent records what a calibration needs: see `Agent.calibrates_on`.

It is rehearsed on one level, with a model that says nothing.
"""

from collections.abc import Sequence

from agents.backends import Decoding, Part, Reply
from agents.backends.wrapper import Wrapper
from agents.catalog import agent_class
from agents.rules import calibrates_on
from escape_eval.batch.player import Loader, Player
from escape_eval.log import Episode
from escape_eval.store.config import RunConfig
from levels.errors import UserError
from levels.schema import Level


class _Mute(Wrapper):
    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        return [Reply(text="", tokens=())] * (len(prompts) * decoding.samples)


def check_agent(config: RunConfig, levels: Sequence[Level], index: int, load: Loader) -> None:
    """Rehearse an agent of the user's own on one level, with a model that costs nothing."""
    if agent_class(config.agent).__module__.partition(".")[0] in ("agents", "escape_eval"):
        return
    player = Player(config, levels, lambda spec: _Mute(load(spec)), None)
    try:
        episode = player.play(index)
    except UserError:
        # It may need more of a model. The first real episode is checked as well.
        return
    check_episode(config.agent, episode)


def check_episode(agent: str, episode: Episode) -> None:
    if episode.error is not None or not any(lock.question for lock in episode.locks):
        return
    traces = [step.trace for step in episode.steps]
    if calibrates_on(agent_class(agent)) == "votes":
        fault = None if any(trace.votes for trace in traces) else "records no votes"
    elif any(trace.reason == "committed" for trace in traces):
        fault = "commits although it has no rule"
    else:
        found = episode.task == "escape" or any(trace.assessment for trace in traces)
        fault = None if found else "records no assessment"
    if fault:
        raise UserError(
            f"{agent} cannot be calibrated: it {fault}. With rule=None an agent must explore to "
            "the end, and call self.record(assessment=...) at each step"
        )
