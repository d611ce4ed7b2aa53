"""What runs inside a Ray actor."""

import logging
import os
import re
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from agents.backends import Backend, Budget, BudgetSpent, ModelError, ModelSpec, Usage, load_backend
from escape_eval.batch.pace import used_since
from escape_eval.batch.player import Player
from escape_eval.store.config import RunConfig
from levels.errors import UserError


class Answer(NamedTuple):
    value: Any
    """A result or an error. Ray would wrap a raised error, and put a traceback in its message."""
    usage: Usage
    warnings: list[str]


class Ledger(Budget):
    """The one budget of a cluster, as an actor."""

    def get_limits(self) -> tuple[int | None, int | None, float | None]:
        return self.limits

    def try_reserve(self, calls: int) -> BudgetSpent | None:
        try:
            self.reserve(calls)
        except BudgetSpent as spent:
            return spent
        return None


class _SharedBudget(Budget):
    """Counts a worker's own use, and asks the ledger before each call."""

    def __init__(self, ledger: Any) -> None:
        import ray

        super().__init__(*ray.get(ledger.get_limits.remote()))
        self._ledger, self._get = ledger, ray.get

    def reserve(self, calls: int) -> None:
        if spent := self._get(self._ledger.try_reserve.remote(calls)):
            raise spent
        super().reserve(calls)

    def record(self, usage: Usage) -> None:
        self._get(self._ledger.record.remote(usage))
        super().record(usage)


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def machine_name() -> str:
    return re.sub(r"[^\w.-]", "_", socket.gethostname())


def on_this_machine(spec: ModelSpec, driver: str) -> ModelSpec:
    """A cache of its own for each machine: SQLite's locks fail on a file system that they share."""
    if spec.cache is None or machine_name() == driver:
        return spec
    return spec.model_copy(update={"cache": spec.cache / "nodes" / machine_name()})


class Worker:
    """Keeps its models loaded from one run to the next."""

    def __init__(self, folder: str, ledger: Any, driver: str) -> None:
        self._driver = driver
        # Relative paths and `module:Class` names mean what they mean to the user.
        with suppress(OSError):
            os.chdir(folder)
        self._budget = Budget() if ledger is None else _SharedBudget(ledger)
        self._loaded: list[tuple[ModelSpec, Backend]] = []
        self._collector = _Collector()
        logging.getLogger("agents").addHandler(self._collector)

    def describe(self, spec: ModelSpec) -> Answer:
        return self._answer(lambda: self._backend(spec).info)

    def prepare(self, config: RunConfig, rule: Any) -> Answer:
        def build() -> None:
            self._player = Player(config, config.open_levels(), self._backend, rule)

        return self._answer(build)

    def play(self, index: int) -> Answer:
        return self._answer(lambda: self._player.play(index))

    def _backend(self, spec: ModelSpec) -> Backend:
        if all(spec != known for known, _ in self._loaded):
            here = on_this_machine(spec, self._driver)
            self._loaded.append((spec, load_backend(here, budget=self._budget)))
        return next(backend for known, backend in self._loaded if known == spec)

    def _answer(self, work: Callable[[], Any]) -> Answer:
        before = self._budget.usage
        try:
            value = work()
        except (UserError, ModelError) as error:
            value = error
        warnings, self._collector.messages = self._collector.messages, []
        return Answer(value, used_since(self._budget, before), warnings)
