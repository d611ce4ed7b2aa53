"""Request bodies. An image is encoded once, however many requests carry it.

The context goes before the prompt, and a turn's bytes never depend on later turns, so that prefix
caches hit. GPT-5.6 and later match only at a `prompt_cache_breakpoint`. `cache_breakpoints` puts
one at the end of each user and tool turn, and in a single request after each image and the shared
context.

An image in a tool's result follows it in a user message, because servers refuse one in a tool
message or accept it unseen. Arguments that were no JSON object go back as `{"malformed": TEXT}`,
since servers parse earlier calls. Thinking is left out of later turns, except the signatures and
reasoning fields that came with tool calls.
"""

import base64
import json
import re
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import JsonValue

from agents.backends.api.png import encode_png
from agents.backends.base import ImagePart, Part, ToolCall, Turn
from agents.backends.turns import images_after_tools

_BREAKPOINT = b',"prompt_cache_breakpoint":{"mode":"explicit"}}'
_NOTHING = "(empty)"  # Many servers refuse a message without content.


class Messages:
    """Builds JSON as bytes: serialising megabytes of base64 for each request would dominate."""

    def __init__(
        self, detail: JsonValue = None, max_bytes: int = 64 * 2**20, breakpoints: bool = False
    ) -> None:
        self._breakpoints = breakpoints
        self._detail = b"" if detail is None else b',"detail":' + json.dumps(detail).encode()
        self._max_bytes = max_bytes
        self._bytes = 0
        self._images: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def body(
        self, context: Sequence[Part], prompt: str, fields: Mapping[str, JsonValue]
    ) -> list[bytes]:
        """Pieces that join to one request. The context is first, so that servers can cache it."""
        shared = [part for part in context if part != ""]  # Some refuse empty text.
        # A context grows by images, so a later request can match up to any of them.
        ends = {n for n, part in enumerate(shared) if isinstance(part, ImagePart)}
        content = self._content([*shared, prompt] if prompt else shared, ends | {len(shared) - 1})
        return _request(fields, [[b'{"role":"user","content":', *content, b"}"]])

    def conversation(self, turns: Sequence[Turn], fields: Mapping[str, JsonValue]) -> list[bytes]:
        """A turn's bytes depend on no later turn, so that a server's prefix cache hits."""
        return _request(fields, [self._message(turn) for turn in images_after_tools(turns)])

    def _message(self, turn: Turn) -> list[bytes]:
        head: dict[str, Any] = {"role": turn.role}
        if turn.role == "tool":
            head["tool_call_id"] = turn.call_id
        if turn.tool_calls:
            echo = json.loads(turn.echo or "{}")
            extras = dict(enumerate(echo.get("calls", ())))
            head["tool_calls"] = [_call(c, extras.get(n)) for n, c in enumerate(turn.tool_calls)]
            head |= echo.get("message", {})
        parts = [part for part in turn.parts if part != ""]
        if parts or not turn.tool_calls:
            ends = {len(parts) - 1} if turn.role in ("user", "tool") else set()
            content = self._content(parts or [_NOTHING], ends)
        else:
            content = [b'""']  # Some chat templates fail on null.
        return [json.dumps(head).encode()[:-1], b',"content":', *content, b"}"]

    def _content(self, parts: Sequence[Part], ends: set[int]) -> list[bytes]:
        """`ends` are the parts at which a prefix worth caching ends."""
        ends = ends - {-1} if self._breakpoints else set()
        texts = [part for part in parts if isinstance(part, str)]
        if len(texts) == len(parts) and not ends:  # Not every text-only server takes a list.
            return [json.dumps("".join(texts)).encode()]
        encoded = map(self._part, parts)
        return _array([[e[:-1], _BREAKPOINT] if n in ends else [e] for n, e in enumerate(encoded)])

    def _part(self, part: Part) -> bytes:
        if isinstance(part, str):
            return json.dumps({"type": "text", "text": part}).encode()
        with self._lock:
            encoded = self._images.get(part.digest)
        encoded = encoded or self._encode(part)
        with self._lock:
            self._bytes += len(encoded) - len(self._images.pop(part.digest, b""))
            self._images[part.digest] = encoded
            while self._bytes > self._max_bytes:
                self._bytes -= len(self._images.pop(next(iter(self._images))))
        return encoded

    def _encode(self, image: ImagePart) -> bytes:
        url = b"data:image/png;base64," + base64.b64encode(encode_png(image.pixels))
        return b'{"type":"image_url","image_url":{"url":"%b"%b}}' % (url, self._detail)


def _call(call: ToolCall, extra: JsonValue) -> dict[str, JsonValue]:
    """Servers parse earlier calls too, and would refuse every turn after a malformed one."""
    try:
        call.parsed()
        arguments = call.arguments.strip() or "{}"
    except ValueError:
        arguments = json.dumps({"malformed": call.arguments})
    name = re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[:64] or "_"
    sent: dict[str, JsonValue] = {"id": call.id, "type": "function"}
    sent["function"] = {"name": name, "arguments": arguments}
    return sent | ({"extra_content": extra} if extra else {})


def _array(items: Sequence[Sequence[bytes]]) -> list[bytes]:
    return [b"[", *[piece for item in items for piece in (b",", *item)][1:], b"]"]


def _request(fields: Mapping[str, JsonValue], messages: Sequence[Sequence[bytes]]) -> list[bytes]:
    return [json.dumps(fields).encode()[:-1], b',"messages":', *_array(messages), b"}"]
