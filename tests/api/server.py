"""A scripted chat-completions server on loopback, with the quirks of real ones as switches.

with ScriptedServer(answer=lambda request: "2536") as server:
    backend = load_backend("openai:fake", base_url=server.url)
    backend.info  # The probe's requests come first.
    server.faults.append(Fault(429, headers={"Retry-After": "0"}))
"""

import json
import re
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from agents.backends.api import probe


@dataclass
class Fault:
    """A response to send in place of the usual one. A body that is not text goes as JSON."""

    status: int
    body: object = "scripted fault"
    headers: dict = field(default_factory=dict)
    delay: float = 0.0
    drip: int = 0
    """Blanks to send before the body, one each hundredth of a second."""


def error(status, message, **more):
    return Fault(status, {"error": {"message": message, **more}})


@dataclass
class Request:
    body: dict
    headers: dict
    path: str

    @property
    def parts(self):
        parts = []
        for content in (message["content"] for message in self.body["messages"]):
            parts += [{"type": "text", "text": content}] if isinstance(content, str) else content
        return parts

    @property
    def text(self):
        return "".join(part["text"] for part in self.parts if part["type"] == "text")

    @property
    def images(self):
        return [part["image_url"] for part in self.parts if part["type"] == "image_url"]


@dataclass
class ScriptedServer:
    answer: Callable[[Request], str | Fault] = lambda request: "The code is 2536."
    latency: float = 0.0
    refuses: tuple = ()
    """Request fields, or "images", that draw a 400."""
    ignores: tuple = ()
    """Request fields, "images" or "usage" that are dropped without a word."""
    gate: Callable[[Request], Fault | None] = lambda request: None
    """Sees every request, the probe's too."""
    calls: Callable[[Request], list] = lambda request: []
    """The (name, arguments) of the tool calls in the reply to a request with tools."""
    thinks: int = 0
    """Hidden reasoning tokens, which count against the limit."""
    usage: dict = field(default_factory=dict)
    """Counts to send in place of the usual ones."""
    model: str = "fake-2026-01-01"
    logprob: float = -0.1
    record: bool = True
    faults: list = field(default_factory=list)
    """Sent first, one for each request."""
    requests: list = field(default_factory=list)
    count: int = 0
    peak: int = 0

    def __enter__(self):
        self._lock, self._active, self._closing = threading.Lock(), 0, threading.Event()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.script = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def respond(self, request):
        started = time.perf_counter()
        with self._lock:
            self.count += 1
            number = self.count
            self._active += 1
            self.peak = max(self.peak, self._active)
            if self.record:
                self.requests.append(request)
            fault = self.faults.pop(0) if self.faults else None
        response = fault or self.gate(request) or self._complete(request, number)
        self._closing.wait(self.latency + response.delay - (time.perf_counter() - started))
        with self._lock:
            self._active -= 1
        return response

    def _complete(self, request, number):
        for name in self.refuses:
            if name in request.body or (name == "images" and request.images):
                return error(400, f"Unknown name {name!r}: cannot find field")
        body = {name: value for name, value in request.body.items() if name not in self.ignores}
        limit = body.get("max_completion_tokens", body.get("max_tokens", 10**6))
        thought = 0 if body.get("reasoning_effort") == "none" else min(self.thinks, limit)
        choices, written = [], 0
        for index in range(body.get("n", 1)):
            draw = f"{number}.{index}" if body.get("temperature") else "0"
            scripts = {probe._LONG: "one, " * 40, probe._SHORT: "4", probe._OPEN: f"Draw {draw}"}
            text = scripts.get(request.text) or self.answer(request)
            if isinstance(text, Fault):
                return text
            words = re.findall(r"\s*\S+", text)
            kept = words[: limit - thought]
            written += len(kept) + thought
            steps = [self._step(word, body.get("top_logprobs", 0)) for word in kept]
            choices.append(
                {
                    "index": index,
                    "message": {"role": "assistant", "content": "".join(kept) or None},
                    "finish_reason": "length" if kept != words else "stop",
                    "logprobs": {"content": steps} if body.get("logprobs") else None,
                }
            )
        for name, arguments in self.calls(request) if "tools" in body else ():
            call = {"id": "call_0", "function": {"name": name, "arguments": arguments}}
            choices[0]["message"].setdefault("tool_calls", []).append(call)
            choices[0]["finish_reason"] = "tool_calls"
        images = 0 if "images" in self.ignores else len(request.images)
        usage = {
            "prompt_tokens": len(request.text.split()) + 64 * images + 20 * ("tools" in body),
            "completion_tokens": written,
            "completion_tokens_details": {"reasoning_tokens": thought},
        }
        usage = None if "usage" in self.ignores else usage | self.usage
        return Fault(200, {"model": self.model, "choices": choices, "usage": usage})

    def _step(self, word, alternatives):
        top = [{"token": word, "logprob": self.logprob}, {"token": "?", "logprob": -3.0}]
        return {**top[0], "bytes": list(word.encode()), "top_logprobs": top[:alternatives]}


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *details):
        if not isinstance(sys.exc_info()[1], ConnectionError):  # A client may hang up.
            super().handle_error(*details)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.script.respond(Request(body, headers, self.path))
        plain = isinstance(response.body, str)
        data = (response.body if plain else json.dumps(response.body)).encode()
        kind = "text/plain" if plain else "application/json"
        try:
            self.send_response(response.status)
            sized = {"Content-Type": kind, "Content-Length": str(len(data) + response.drip)}
            for name, value in (sized | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for _ in range(response.drip):
                self.wfile.write(b" ")
                time.sleep(0.01)
            self.wfile.write(data)
        except ConnectionError:  # The client gave up, as it should after a time-out.
            self.close_connection = True

    def log_message(self, *_):
        pass
