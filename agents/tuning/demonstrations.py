"""From a level to the conversation in which `chat` plays it as the searcher does."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.chat.retold import Exchange, Retold
from agents.loop import take_turns
from agents.search.agent import SearcherAgent
from agents.trace import Trace
from agents.tuning.settings import TuneSettings
from escape_env.env import EscapeRoomEnv, Info, Observation
from escape_env.requirements import clue_choices
from levels.schema import Level


@dataclass(frozen=True)
class Demonstration:
    level: str
    exchanges: Sequence[Exchange]
    """Each reply has a loss."""


class Demonstrator:
    """Makes the examples of the style "search"."""

    def __init__(self, settings: TuneSettings, takes_tools: bool) -> None:
        self._settings = settings
        self._retold = Retold(SearcherAgent(), takes_tools, **settings.options)
        self.agent = self._retold.chat

    def check(self, level: Level) -> None:
        """Raise if the level's evidence cannot be reached. It draws nothing."""
        clue_choices(level)

    def examples(self, level: Level, wording: int = 0) -> list[Demonstration]:
        size, steps = self._settings.image_size, self._settings.max_steps
        env = EscapeRoomEnv(levels=[level], image_size=size, max_steps=steps)

        def step(action: str, trace: Trace) -> tuple[Observation, Info]:
            obs, _, _, _, info = env.step(action)
            return obs, info

        self._retold.reset()
        self._retold.reveal(level)
        take_turns(self._retold, *env.reset(options={"level": 0}), step)
        return [Demonstration(level.id, self._retold.exchanges)]
