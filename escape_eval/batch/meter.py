"""Keep a launch's entry in `run.json` current, so that a killed process leaves its spending."""

import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from escape_eval.batch.resources import Resources
from escape_eval.store.files import RUN_FILE, save
from escape_eval.store.record import Launch, RunRecord

_SAVE_SECONDS = 0.25


class Meter:
    """In a `with` block it also saves the calls of episodes that are still under way."""

    def __init__(
        self, folder: Path, record: RunRecord, launch: Launch, resources: Resources
    ) -> None:
        self._file, self._record, self._resources = folder / RUN_FILE, record, resources
        self._launch, self._before = launch, resources.accounted
        self._started, self.episodes = time.monotonic(), 0
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._keep_saving, daemon=True)
        save(self._file, self._with(launch))

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()
        self._resources.accounted = self._resources.budget.usage

    def count_episode(self) -> None:
        self.episodes += 1
        # Episodes that call no model come by the hundred a second, and can wait for the thread.
        if self._now().usage.calls:
            self._save()

    def final_record(self) -> RunRecord:
        seconds = round(time.monotonic() - self._started, 3)
        return self._with(self._now().model_copy(update={"seconds": seconds}))

    def _now(self) -> Launch:
        used = self._resources.used_since(self._before)
        return self._launch.model_copy(update={"episodes": self.episodes, "usage": used})

    def _with(self, launch: Launch) -> RunRecord:
        return self._record.model_copy(update={"launches": (*self._record.launches, launch)})

    def _save(self) -> None:
        # A full disk is reported when the log or the final record cannot be written.
        with self._lock, suppress(OSError):
            if (now := self._now()) != self._launch:
                save(self._file, self._with(now))
                self._launch = now

    def _keep_saving(self) -> None:
        while not self._ended.wait(_SAVE_SECONDS):
            self._save()
