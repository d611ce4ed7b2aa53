"""Join the work of several threads into one call."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


class Batcher(Generic[Job, Result]):
    """Runs one batch at a time. Jobs that arrive meanwhile form the next, so no timer is needed."""

    def __init__(self, run: Callable[[list[Job]], list[Result]], size: int) -> None:
        self._run = run
        self._size = size
        self._waiting: deque[tuple[Job, Future[Result]]] = deque()
        self._turn = threading.Lock()

    def __call__(self, job: Job) -> Result:
        future: Future[Result] = Future()
        self._waiting.append((job, future))
        while not future.done():
            with self._turn:
                if not future.done():
                    self._run_next()
        return future.result()

    def _run_next(self) -> None:
        batch = [self._waiting.popleft() for _ in range(min(self._size, len(self._waiting)))]
        try:
            results = self._run([job for job, _ in batch])
        except BaseException as error:  # Every waiting thread must wake, even on Ctrl-C.
            for _, future in batch:
                future.set_exception(error)
            if not isinstance(error, Exception):
                raise
        else:
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)
