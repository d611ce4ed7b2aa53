"""Request bodies. An image is encoded once, however many requests carry it."""

import base64
import json
import threading
from collections.abc import Mapping, Sequence

from pydantic import JsonValue

from agents.backends.api.png import encode_png
from agents.backends.base import ImagePart, Part


class Messages:
    """Builds JSON as bytes: serialising megabytes of base64 for each request would dominate."""

    def __init__(self, detail: JsonValue = None, max_bytes: int = 64 * 2**20) -> None:
        self._detail = b"" if detail is None else b',"detail":' + json.dumps(detail).encode()
        self._max_bytes = max_bytes
        self._bytes = 0
        self._images: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def body(
        self, context: Sequence[Part], prompt: str, fields: Mapping[str, JsonValue]
    ) -> list[bytes]:
        """Pieces that join to one request. The context is first, so that servers can cache it."""
        parts = [part for part in (*context, prompt) if part != ""]  # Some refuse empty text.
        texts = [part for part in parts if isinstance(part, str)]
        if len(texts) == len(parts):  # Not every text-only server takes a list of parts.
            content = [json.dumps("".join(texts)).encode()]
        else:
            content = [b"["]
            for part in parts:
                content += [self._part(part), b","]
            content[-1] = b"]"
        head = json.dumps(fields).encode().removesuffix(b"}")
        return [head, b',"messages":[{"role":"user","content":', *content, b"}]}"]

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
