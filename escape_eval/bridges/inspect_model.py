"""Inspect AI's model behind our model interface, for an agent that plays in a worker thread."""

import base64
import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import anyio.from_thread
from inspect_ai.model import (
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    ContentImage,
    ContentText,
    get_model,
)
from inspect_ai.solver import TaskState
from inspect_ai.tool import ToolInfo

from agents.backends.api.png import encode_png
from agents.backends.base import (
    Backend,
    ContextOverflow,
    Decoding,
    ModelInfo,
    Part,
    Reply,
    Tool,
    ToolCall,
    Turn,
    Unsupported,
)

_FINISHES = {"max_tokens": "length", "content_filter": "refusal"}


class InspectModel(Backend):
    """Decoding is left to Inspect's own settings. `state` gets the conversation for its log."""

    takes_tools = True

    def __init__(self, state: TaskState) -> None:
        self._state, self._model = state, get_model()
        # Replies go back as they came, since some providers insist on their signed reasoning.
        self._said: list[Any] = []

    @property
    def info(self) -> ModelInfo:
        return ModelInfo(name=str(self._state.model))

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        raise Unsupported("under Inspect AI only chat plays")

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        state, offered = self._state, [ToolInfo(**tool["function"]) for tool in tools]
        # A context that was full has lost its oldest replies.
        replies = sum(turn.role == "assistant" for turn in turns)
        said = iter(self._said[len(self._said) - replies :])
        names = {call.id: call.name for turn in turns for call in turn.tool_calls}
        state.messages = [
            next(said) if t.role == "assistant" else _message(t, names) for t in turns
        ]
        output = anyio.from_thread.run(partial(self._model.generate, list(state.messages), offered))
        if output.stop_reason == "model_length":
            raise ContextOverflow(output.completion)
        state.output = output
        state.messages.append(output.message)
        self._said.append(output.message)
        calls = tuple(
            ToolCall(name=c.function, arguments=c.parse_error or json.dumps(c.arguments), id=c.id)
            for c in output.message.tool_calls or ()
        )
        finish: Any = _FINISHES.get(output.stop_reason, "stop")
        return [Reply(text=output.message.text, tool_calls=calls, finish=finish)]


def _message(turn: Turn, tool_names: dict[str, str]) -> Any:
    if turn.role == "system":
        return ChatMessageSystem(content=turn.text)
    content = list(map(_content, turn.parts))
    if turn.role == "user":
        return ChatMessageUser(content=content)
    name = tool_names[turn.call_id]
    return ChatMessageTool(content=content, tool_call_id=turn.call_id, function=name)


def _content(part: Part) -> Any:
    if isinstance(part, str):
        return ContentText(text=part)
    data = base64.b64encode(encode_png(part.pixels)).decode()
    return ContentImage(image=f"data:image/png;base64,{data}")
