"""Requests to one server: concurrent under a limit, retried, and charged to a budget.

Retries wait as `retry-after-ms`, `Retry-After` or the error's body asks, and otherwise 0.5 to 8 s.
A wait above 120 s, or `x-should-retry: false`, ends them. What a failing proxy could also say (a
bare 403 or 404, or a 500 that blames the request) is believed only if the retries repeat it. The
time-out covers all of one try, however the server spreads its bytes.
"""

import logging
import random
import threading
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from typing import Any

from agents.backends.api import faults
from agents.backends.api.endpoint import Endpoint
from agents.backends.api.faults import Fault, Outage
from agents.backends.api.replies import BrokenOff, Completion, ResponseReader
from agents.backends.base import FatalModelError, ModelError, Reply
from agents.backends.budget import Budget, Charger, Usage
from agents.backends.spec import ModelSpec

FIRST_WAIT = 0.5
LONGEST_BACKOFF = 8.0
LONGEST_WAIT = 120.0

logger = logging.getLogger("agents.backends")

Body = Sequence[bytes]


class Connection:
    """Retries are ours, since the client's would also repeat a request that has no quota."""

    def __init__(self, endpoint: Endpoint, spec: ModelSpec, budget: Budget) -> None:
        self._endpoint = endpoint
        self._spec = spec
        self._budget = budget
        self._charger = Charger(budget, spec)
        normal_finish = str(spec.options.get("normal_finish", ""))
        self._reader = ResponseReader(endpoint.keys.hide_in_reply, normal_finish)
        self._has_answered = False
        self._slots = threading.Semaphore(spec.concurrency)
        self._lock = threading.Lock()
        self._client: Any = None
        self._headers: dict[str, Any] = {}
        self._halted: Future[Any] = Future()
        """Holds the reason once no more requests may be sent."""

    def start(self, bodies: Sequence[Body]) -> list[Future[Completion]]:
        """Send requests in the background. The budget must cover them all."""
        self._check_running()
        self._connect()
        self._budget.reserve(len(bodies))
        futures: list[Future[Completion]] = [Future() for _ in bodies]
        for body, future in zip(bodies, futures, strict=True):
            # Daemons, unlike a pool's threads, let a stopped run exit while a server is silent.
            threading.Thread(target=self._run, args=(body, future), daemon=True).start()
        return futures

    def result(self, future: Future[Completion]) -> Completion:
        """Wait for a request, or until any other meets a fatal error."""
        wait([future, self._halted], return_when=FIRST_COMPLETED)
        if not future.done():
            self._check_running()
        return future.result()

    def complete(self, bodies: Sequence[Body]) -> list[Completion]:
        futures = self.start(bodies)
        try:
            return [self.result(future) for future in futures]
        finally:
            for future in futures:  # After a failure, those still queued are not worth paying for.
                future.cancel()

    def close(self) -> None:
        self._halt("the back end is closed")
        if self._client is not None:
            self._client.close()

    def _connect(self) -> None:
        with self._lock:
            if self._client is not None:
                return
            ours = self._endpoint.headers()
            import httpx2
            import openai

            home = httpx2.URL(self._endpoint.target)

            def keep_headers_home(request: httpx2.Request) -> None:
                # On a redirect to another server the client drops only Authorization.
                if request.url.netloc != home.netloc:
                    for name in ours:
                        request.headers.pop(name, None)

            # The client insists on a key, even for a server that takes none.
            headers: dict[str, Any] = {"Authorization": "Bearer none"}
            if self._endpoint.credentials or "Api-Key" in ours:
                headers["Authorization"] = openai.omit
            if not self._endpoint.is_openai:
                headers |= {"Openai-Organization": openai.omit, "Openai-Project": openai.omit}
            self._headers = headers | ours
            self._client = openai.OpenAI(
                api_key="set in the headers",
                base_url=self._endpoint.target,
                default_query=self._endpoint.query,
                timeout=self._spec.timeout,
                max_retries=0,
                http_client=openai.DefaultHttpxClient(event_hooks={"request": [keep_headers_home]}),
            )

    def _halt(self, reason: str) -> None:
        with self._lock:
            if not self._halted.done():
                self._halted.set_result(reason)

    def _check_running(self) -> None:
        if self._halted.done():
            raise FatalModelError(self._halted.result())

    def _run(self, body: Body, future: Future[Completion]) -> None:
        with self._slots:
            if self._halted.done() or not future.set_running_or_notify_cancel():
                self._budget.record(Usage(calls=-1))
                return
            try:
                completion = self._send(b"".join(body))
                self._charger.charge(completion.replies)
            except Exception as error:
                if isinstance(error, FatalModelError):
                    self._halt(str(error))
                future.set_exception(error)
            else:
                future.set_result(completion)

    def _send(self, body: bytes) -> Completion:
        attempt = 0
        while True:
            outcome = self._attempt(body)
            if isinstance(outcome, Completion):
                self._has_answered = True
                return outcome
            error, pause = outcome.error, outcome.wait
            if isinstance(error, faults.Filtered):
                return Completion([Reply(text="", finish="refusal")], from_error=True)
            if isinstance(error, faults.OutOfTokens):
                return Completion([Reply(text="", finish="length")], reasoned=True, from_error=True)
            if not (isinstance(error, Outage) or outcome.doubtful) or outcome.final:
                raise error
            if attempt == self._spec.retries:
                # With no retry to confirm it, a server that has answered gets the benefit.
                unproven = isinstance(error, FatalModelError) and self._has_answered and not attempt
                if outcome.doubtful and not unproven:
                    raise error
                raise ModelError(f"{error} (attempts: {attempt + 1})")
            if pause is None:
                pause = backoff(attempt)
            if pause > LONGEST_WAIT:
                raise ModelError(f"{error} (it asks for a wait of {pause:.0f} s)")
            logger.info("%s; retrying in %.1f s", error, pause)
            # The slot stays taken, so that a struggling server gets fewer requests.
            self.pause(pause)
            attempt += 1

    def pause(self, seconds: float) -> None:
        wait([self._halted], timeout=seconds)
        self._check_running()

    def _attempt(self, body: bytes) -> Completion | Fault:
        """The client's time-out starts afresh with each byte, so this times the whole."""
        outcome: Future[Completion | Fault] = Future()
        deadline = time.monotonic() + self._spec.timeout

        def exchange() -> None:
            try:
                outcome.set_result(self._exchange(body, deadline))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=exchange, daemon=True).start()
        wait([outcome], timeout=min(self._spec.timeout, threading.TIMEOUT_MAX))
        return outcome.result() if outcome.done() else self._too_slow()

    def _exchange(self, body: bytes, deadline: float) -> Completion | Fault:
        """Errors are returned, so that none is chained to a client error that holds the key."""
        import httpx2
        import openai

        endpoint = self._endpoint
        try:
            response = self._client.post(
                "/chat/completions",
                cast_to=httpx2.Response,
                content=body,
                options={"headers": self._headers},
                stream=True,
            )
            with closing(response):
                pieces = []
                for piece in response.iter_text():
                    if time.monotonic() > deadline:  # Hang up, so that the server can stop too.
                        return self._too_slow()
                    pieces.append(piece)
            text = "".join(pieces)
        except openai.APIStatusError as error:
            response, text = error.response, error.response.text
        except (openai.APITimeoutError, httpx2.TimeoutException):
            return self._too_slow()
        except (openai.APIError, httpx2.HTTPError) as error:
            cause = endpoint.keys.hide_in_error(str(error.__cause__ or error))
            return Fault(Outage(f"cannot reach {endpoint.url}: {cause}"))
        try:
            if response.is_success and (done := self._reader.read(text)):
                return done
        except BrokenOff as error:
            return Fault(Outage(f"{endpoint.url} sent {endpoint.keys.hide_in_error(str(error))}"))
        return faults.classify(response.status_code, text, response.headers, endpoint)

    def _too_slow(self) -> Fault:
        return Fault(Outage(f"{self._endpoint.url} gave no reply within {self._spec.timeout:g} s"))


def backoff(attempt: int) -> float:
    jitter = random.SystemRandom().uniform(0.75, 1)
    return min(FIRST_WAIT * 2.0**attempt, LONGEST_BACKOFF) * jitter
