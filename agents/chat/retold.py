"""Another player's moves, as the conversation that `chat` would have had in making them.

No message is written here. `chat` plays, with the other player in place of its model, so what is
taught and what is asked in play cannot drift apart.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from agents.backends.base import (
    Backend,
    Decoding,
    ModelInfo,
    Part,
    Reply,
    Tool,
    ToolCall,
    Turn,
    Unsupported,
)
from agents.backends.turns import named_calls
from agents.baselines import ToldAgent
from agents.chat.agent import ChatAgent
from escape_env.actions import UNREADABLE, Refused
from escape_env.env import Info, Observation
from escape_env.tools import call_for
from levels.schema import Level


class Exchange(NamedTuple):
    turns: Sequence[Turn]
    tools: Sequence[Tool]
    reply: Turn


class _Mouthpiece(Backend):
    info = ModelInfo(name="another player")

    def __init__(self, takes_tools: bool) -> None:
        self._takes_tools = takes_tools
        self.move = "", ""
        self.exchanges: list[Exchange] = []

    @property
    def takes_tools(self) -> bool:
        return self._takes_tools

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        raise Unsupported("it only converses")

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        replies = named_calls([_reply(*self.move, with_tools=bool(tools))], turns)
        self.exchanges.append(Exchange(turns, tools, Turn.assistant(replies[0])))
        return replies


def _reply(reasoning: str, action: str, with_tools: bool) -> Reply:
    if action.startswith(UNREADABLE):
        return Reply(text=reasoning or "(nothing)")
    if with_tools:
        with suppress(Refused):
            name, arguments = call_for(action)
            call = ToolCall(name=name, arguments=json.dumps(arguments, ensure_ascii=False))
            return Reply(text=reasoning, tool_calls=(call,))
    return Reply(text=f"{reasoning}\nAction: {' '.join(action.split())}".strip())


class Retold(ToldAgent):
    """Plays as `player` does, whose notes are taken as its reasoning. `options` are `chat`'s."""

    def __init__(self, player: ToldAgent, takes_tools: bool, **options: Any) -> None:
        super().__init__()
        self._player, self._mouthpiece = player, _Mouthpiece(takes_tools)
        self.chat = ChatAgent(self._mouthpiece, **options, reask=False)

    @property
    def exchanges(self) -> list[Exchange]:
        """Each request of this episode, with the reply to it."""
        return self._mouthpiece.exchanges

    def reset(self, seed: int = 0) -> None:
        self._player.reset(seed)
        self.chat.reset(seed)
        self._mouthpiece.exchanges = []

    def reveal(self, level: Level) -> None:
        self._player.reveal(level)

    def act(self, obs: Observation, info: Info) -> str:
        action = self._player.act(obs, info)
        self._mouthpiece.move = " ".join(self._player.take_trace().notes), action
        self.chat.act(obs, info)
        return action
