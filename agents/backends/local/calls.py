"""Read the tool calls that a model writes between <tool_call> tags, as JSON or as XML."""

import json
import re
from collections.abc import Sequence
from typing import Any

from agents.backends.base import Reply, Tool, ToolCall
from agents.backends.thinking import cut_tokens

_BLOCK = re.compile(r"\s*<tool_call>(.*?)(</tool_call>\s*|(?=<tool_call>)|\Z)", re.S)
_NAME = re.compile(r'"name"\s*:\s*"([^"]*)"')
_FUNCTION = re.compile(r"<function=([^>\n]*)>(.*?)(?:</function>|\Z)", re.S)
_PARAMETER = re.compile(r"<parameter=([^>\n]*)>(.*?)</parameter>", re.S)


def split_calls(reply: Reply, tools: Sequence[Tool], label: str) -> Reply:
    """Move calls from `text` to `tool_calls`, with ids that start with `label`.

    A malformed call is kept as written, so that the agent can send it back. One that the token
    limit cut off is no call, and stays in the text.
    """
    calls: list[ToolCall] = []
    said, position = [], 0
    for block in _BLOCK.finditer(reply.text):
        if not block[2] and block.end() == len(reply.text) and reply.finish == "length":
            break
        name, arguments = _read(block[1].strip(), tools)
        calls.append(ToolCall(name=name, arguments=arguments, id=f"{label}{len(calls)}"))
        said.append((position, block.start()))
        position = block.end()
    if not calls:
        return reply
    said.append((position, len(reply.text)))
    return reply.model_copy(
        update={
            "text": "".join(reply.text[start:end] for start, end in said),
            "tokens": reply.tokens and cut_tokens(reply.tokens, said),
            "tool_calls": tuple(calls),
            "finish": "stop",
        }
    )


def _read(body: str, tools: Sequence[Tool]) -> tuple[str, str]:
    if function := _FUNCTION.match(body):
        name, inside = function[1].strip(), function[2].strip()
        if _PARAMETER.sub("", inside).strip():
            return name, inside
        values = {key.strip(): value.strip() for key, value in _PARAMETER.findall(inside)}
        return name, _dump(_typed(values, name, tools))
    call = _loaded(body)
    if not isinstance(call, dict) or not isinstance(call.get("name"), str):
        named = _NAME.search(body)
        return named[1] if named else "", body
    arguments = call.get("arguments", call.get("parameters", {}))
    return call["name"], arguments if isinstance(arguments, str) else _dump(arguments)


def _typed(values: dict[str, str], name: str, tools: Sequence[Tool]) -> dict[str, Any]:
    """XML has only text, so the schema says whether 0042 is a code or 42 a number."""
    function: Tool = next((t["function"] for t in tools if t["function"]["name"] == name), {})
    schemas = function.get("parameters", {}).get("properties", {})

    def is_text(schema: dict[str, Any]) -> bool:
        return any("string" in one.get("type", "string") for one in schema.get("anyOf", [schema]))

    return {k: v if is_text(schemas.get(k, {})) else _loaded(v) for k, v in values.items()}


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
