"""Play several episodes at once in one process."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable

from agents.backends import BudgetSpent
from escape_eval.batch.pace import Pace
from escape_eval.batch.player import Player
from escape_eval.log import Episode

_GRACE_SECONDS = 2.0


def play_on_threads(
    make_player: Callable[[], Player], indices: Iterable[int], workers: int, pace: Pace
) -> Generator[Episode, None, None]:
    """Yield episodes as they end. At most `workers` are under way or waiting to be taken."""
    if workers == 1:
        yield from map(make_player().play, indices)
        return
    tasks: queue.SimpleQueue[int | None] = queue.SimpleQueue()
    results: queue.SimpleQueue[Episode | BaseException] = queue.SimpleQueue()
    # Keeps a thread that was left behind from going on calling the model.
    stopped = threading.Event()

    def work(player: Player) -> None:
        while (index := tasks.get()) is not None:
            try:
                results.put(player.play(index, stopped))
            except BaseException as error:
                results.put(error)

    # An executor's threads would hold up Ctrl-C until every request had come back.
    threads = [
        threading.Thread(target=work, args=[make_player()], daemon=True) for _ in range(workers)
    ]
    waiting, busy = iter(indices), 0
    spent: BudgetSpent | None = None
    try:
        for thread in threads:
            thread.start()
        while True:
            while busy < workers and not spent and pace.allows_another(busy):
                if (index := next(waiting, None)) is None:
                    break
                tasks.put(index)
                busy += 1
            if not busy:
                break
            result = results.get()
            busy -= 1
            if isinstance(result, BudgetSpent):
                # The others may be on their last call, which is paid for.
                spent = spent or result
            elif isinstance(result, BaseException):
                raise result
            else:
                pace.note(result)
                yield result
    finally:
        stopped.set()
        for _ in threads:
            tasks.put(None)
        deadline = time.monotonic() + _GRACE_SECONDS
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(0.0, deadline - time.monotonic()))
    if spent:
        raise spent
