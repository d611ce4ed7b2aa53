"""Requests to one server: concurrent under a limit, retried, and charged to a budget."""

import logging
import random
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from agents.backends.api import faults
from agents.backends.api.endpoint import Endpoint
from agents.backends.api.replies import Completion, parse
from agents.backends.base import FatalModelError, ModelError, Reply
from agents.backends.budget import Budget, Usage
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
        self._slots = threading.Semaphore(spec.concurrency)
        self._lock = threading.Lock()
        self._client: Any = None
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
            headers: dict[str, Any] = self._endpoint.headers()
            import openai

            if not self._endpoint.is_openai:
                headers |= {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
            self._client = openai.OpenAI(
                api_key="set in the headers",
                base_url=self._endpoint.url,
                default_headers=headers,
                default_query=self._endpoint.query,
                timeout=self._spec.timeout,
                max_retries=0,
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
            except Exception as error:
                if isinstance(error, FatalModelError):
                    self._halt(str(error))
                future.set_exception(error)
            else:
                self._budget.record(Usage.of(completion.replies))
                future.set_result(completion)

    def _send(self, body: bytes) -> Completion:
        attempt = 0
        while True:
            outcome, headers = self._attempt(body)
            if isinstance(outcome, Completion):
                return outcome
            if isinstance(outcome, faults.Filtered):
                return Completion([Reply(text="", finish="refusal")], from_error=True)
            if isinstance(outcome, faults.OutOfTokens):
                return Completion([Reply(text="", finish="length")], reasoned=True, from_error=True)
            if not isinstance(outcome, faults.Outage) or headers.get("x-should-retry") == "false":
                raise outcome
            if attempt == self._spec.retries:
                raise ModelError(f"{outcome} (attempts: {attempt + 1})")
            pause = faults.retry_after(headers)
            if pause is None:
                jitter = random.SystemRandom().uniform(0.75, 1)
                pause = min(FIRST_WAIT * 2**attempt, LONGEST_BACKOFF) * jitter
            if pause > LONGEST_WAIT:
                raise ModelError(f"{outcome} (it asks for a wait of {pause:.0f} s)")
            logger.info("%s; retrying in %.1f s", outcome, pause)
            # The slot stays taken, so that a struggling server gets fewer requests.
            wait([self._halted], timeout=pause)
            self._check_running()
            attempt += 1

    def _attempt(self, body: bytes) -> tuple[Completion | Exception, Mapping[str, str]]:
        """Errors are returned, so that none is chained to a client error that holds the key."""
        import httpx2
        import openai

        url = self._endpoint.url
        try:
            response = self._client.post("/chat/completions", cast_to=httpx2.Response, content=body)
        except openai.APIStatusError as error:
            response = error.response
        except openai.APITimeoutError:
            return faults.Outage(f"{url} gave no reply within {self._spec.timeout:g} s"), {}
        except openai.APIError as error:
            cause = self._endpoint.redact_error(str(error.__cause__ or error))
            return faults.Outage(f"cannot reach {url}: {cause}"), {}
        if response.is_success and (done := parse(response.text, self._endpoint.redact_reply)):
            return done, {}
        fault = faults.classify(response.status_code, response.text, self._endpoint)
        return fault, response.headers
