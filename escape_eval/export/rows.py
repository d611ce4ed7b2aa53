"""One episode as one row: the conversation that `chat` would have had, and its pictures."""

import re
import sys
from collections import deque
from typing import Any, NamedTuple

from agents.backends.api.png import encode_png
from agents.backends.base import Turn
from agents.backends.turns import images_after_tools
from agents.baselines import ToldAgent
from agents.chat.retold import Retold
from agents.search.agent import SearcherAgent
from agents.trace import REASK
from escape_env.actions import UNREADABLE
from escape_env.env import Info, Observation
from escape_eval.episode import play_episode
from escape_eval.log import Episode, Step
from escape_eval.store.config import RunConfig
from levels.errors import LevelError

SEARCHER = "searcher"
_ACTION_LINE = re.compile(r"^\W*action ?:.*", re.IGNORECASE | re.MULTILINE)


class Made(NamedTuple):
    episode: Episode
    row: dict[str, Any] | None
    """None for a demonstration that did not escape."""


class _Replayer(ToldAgent):
    """Repeats a logged episode."""

    def __init__(self, logged: Episode, by_searcher: bool) -> None:
        super().__init__()
        self.steps, self._by_searcher = deque(logged.steps), by_searcher

    def act(self, obs: Observation, info: Info) -> str:
        if not self.steps or self.steps[0].view != info["view"]:
            raise LevelError("its actions no longer lead where they did")
        step = self.steps.popleft()
        self.record(notes=step.trace.notes if self._by_searcher else [_reasoning(step)])
        return step.action


def _reasoning(step: Step) -> str:
    """What a model that played freely said beside its action."""
    calls = [call for call in step.trace.calls if call.purpose in ("chat", REASK)]
    if not calls or calls[0].purpose != "chat":
        return ""
    text = calls[-1].replies[0].text.strip()
    if step.action.startswith(UNREADABLE):
        return text
    return "" if text == step.action else _ACTION_LINE.sub("", text).strip()


class RowMaker:
    def __init__(self, config: RunConfig, tools: bool) -> None:
        self._config, self._tools = config, tools
        self._env = config.make_env(config.open_levels())

    def make(self, index: int, logged: Episode | None) -> Made:
        """Of a logged episode, or else of the searcher's play."""
        by_searcher = self._config.agent == SEARCHER
        player = _Replayer(logged, by_searcher) if logged else SearcherAgent()
        # A reply whose picture was removed would teach a model to make things up.
        retold = Retold(player, self._tools, images=sys.maxsize)
        episode = play_episode(self._env, retold, index)
        if logged and episode.fingerprint != logged.fingerprint:
            raise LevelError(f"{logged.level} has changed since it was played")
        if episode.error is not None:
            raise LevelError(f"{episode.level} cannot be exported: {episode.error}")
        if not (logged or episode.strict):
            return Made(episode, None)
        earlier, tools, reply = retold.exchanges[-1]
        turns = images_after_tools([*earlier, reply])
        pictures = [image.pixels for turn in turns for image in turn.images]
        row = {
            "messages": list(map(_message, turns)),
            "images": [{"bytes": encode_png(pixels), "path": None} for pixels in pictures],
            "tools": list(tools),
            "level": episode.level,
            "strict": (logged or episode).strict,
        }
        return Made(episode, row)


def _message(turn: Turn) -> dict[str, Any]:
    """As chat templates take it. A picture is a placeholder for the next of the row's images."""
    content = [
        {"type": "text", "text": part} if isinstance(part, str) else {"type": "image"}
        for part in turn.parts
    ]
    message: dict[str, Any] = {"role": turn.role, "content": content}
    if turn.role == "tool":
        message |= {"content": turn.text, "tool_call_id": turn.call_id}
    if turn.tool_calls:
        message["tool_calls"] = [
            {"type": "function", "id": c.id, "function": {"name": c.name, "arguments": c.parsed()}}
            for c in turn.tool_calls
        ]
    return message
