"""Play episodes on Ray actors, one copy of the model each.

Only the calling process writes to the folder, and all workers share one budget. If a worker dies,
another takes its episode, and an episode that kills three is logged as an error.
"""

import logging
import math
from collections import Counter, deque
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

from agents.backends import Backend, Budget, BudgetSpent, ModelInfo, ModelSpec, Reply, Unsupported
from escape_eval.batch.pace import Pace, Waiting
from escape_eval.batch.player import unplayed
from escape_eval.batch.ray_start import start_ray
from escape_eval.batch.ray_worker import Answer, Ledger, Worker, machine_name
from escape_eval.log import Episode
from escape_eval.store.config import RunConfig
from levels.errors import UserError
from levels.schema import Level

logger = logging.getLogger("escape_eval")

_TRIES = 3
"""An episode that kills this many workers is logged as an error."""


def share_out(
    total: dict[str, float], specs: Sequence[ModelSpec], workers: int | None, gpus: float | None
) -> tuple[int, dict[str, float]]:
    """How many actors to start, and what each asks of a cluster that has `total`."""
    cpus, cards = total.get("CPU", 0.0), total.get("GPU", 0.0)
    if gpus is None:
        wanted = any(s.name.startswith("hf:") and s.device != "cpu" for s in specs)
        gpus = float(wanted and cards > 0)
    most = math.floor(cards / gpus + 1e-9) if gpus else None
    workers = workers or max(1, int(cpus) if most is None else most)
    if most is not None and workers > most:
        # Ray would wait for ever.
        raise UserError(
            f"{workers} workers with {gpus:g} GPUs each need more than Ray's {cards:g}; "
            "lower --workers or --gpus"
        )
    return workers, {
        "num_cpus": min(1.0, math.floor(cpus / workers * 1000) / 1000),
        "num_gpus": gpus,
    }


class _Described(Backend):
    """Stands for a model that only the workers load."""

    def __init__(self, info: ModelInfo) -> None:
        self._info = info

    @property
    def info(self) -> ModelInfo:
        return self._info

    def generate(self, *_: Any, **__: Any) -> list[Reply]:
        raise Unsupported("on Ray, only the workers call the model")


class Cluster:
    """Ray starts when it is first needed, so that cheap mistakes are found before."""

    def __init__(
        self, address: str, workers: int | None, gpus: float | None, budget: Budget
    ) -> None:
        if gpus is not None and not (0 <= gpus <= 1 or (gpus > 1 and gpus % 1 == 0)):
            raise UserError(f"gpus must be from 0 to 1, or a whole number, not {gpus}")
        self._address, self._workers, self._gpus, self._budget = address, workers, gpus, budget
        self._ray: Any = None
        self._ledger: Any = None
        self._connected_here = False
        self._actors: list[Any] = []
        self._specs: list[ModelSpec] = []
        self._warned: set[str] = set()

    def close(self) -> None:
        self._dismiss()
        if self._connected_here:
            self._ray.shutdown()

    def check(self, specs: list[ModelSpec]) -> None:
        """Connect, and refuse to ask for more than the cluster has."""
        if self._ray is None:
            self._connect()
        share_out(self._ray.cluster_resources(), specs, self._workers, self._gpus)

    def describe(self, spec: ModelSpec) -> Backend:
        """A worker may have a GPU, and so a precision, that this process has not."""
        (actor,) = self._staff([spec], 1)
        return _Described(self._open(self._ray.get(actor.describe.remote(spec))))

    def play(
        self, config: RunConfig, levels: Sequence[Level], indices: Waiting, rule: Any
    ) -> Generator[Episode, None, None]:
        actors = self._staff(config.specs, len(indices))
        # None stands for the next of `indices`.
        ray, fresh = self._ray, iter(indices)
        waiting: deque[int | None] = deque([None] * len(indices))
        # An actor gets a level only once it is up, so one that waits for a machine holds none.
        jobs: dict[Any, tuple[Any, int | None]] = {
            actor.prepare.remote(config, rule): (actor, None) for actor in actors
        }
        deaths: Counter[int | None] = Counter()
        spent: BudgetSpent | None = None
        idle: list[Any] = []
        pace = Pace(self._budget)

        def busy() -> int:
            return sum(index is not None for _, index in jobs.values())

        def hand_out() -> None:
            while idle and waiting and not spent and pace.allows_another(busy()):
                actor, index = idle.pop(), waiting.popleft()
                index = next(fresh) if index is None else index
                jobs[actor.play.remote(index)] = (actor, index)

        try:
            while (waiting and not spent) or busy():
                hand_out()
                (done,), _ = ray.wait(list(jobs))
                actor, index = jobs.pop(done)
                try:
                    episode = self._open(ray.get(done))
                except BudgetSpent as error:
                    spent = spent or error
                except ray.exceptions.RayError as error:
                    deaths[index] += 1
                    cause = str(error).strip().splitlines()[-1]
                    if index is None:
                        if deaths[None] >= _TRIES * len(actors):
                            raise UserError(f"Ray's workers cannot start: {cause}") from error
                    elif deaths[index] < _TRIES:
                        waiting.appendleft(index)
                    else:
                        yield unplayed(levels, index, f"{_TRIES} Ray workers died on it: {cause}")
                    logger.warning("a Ray worker died; starting another")
                    actor = self._replace(actor)
                    jobs[actor.prepare.remote(config, rule)] = (actor, None)
                else:
                    idle.append(actor)
                    if index is None:
                        deaths[None] = 0
                    else:
                        pace.note(episode)
                        hand_out()
                        yield episode
        except BaseException:
            self._dismiss()
            raise
        if spent:
            # Only now has every worker reported what it used.
            raise self._budget.restate(spent)

    def _open(self, answer: Answer) -> Any:
        self._budget.record(answer.usage)
        for message in answer.warnings:
            if message not in self._warned:
                self._warned.add(message)
                logger.warning("%s", message)
        if isinstance(answer.value, Exception):
            raise answer.value
        return answer.value

    def _staff(self, specs: list[ModelSpec], most: int) -> list[Any]:
        """Actors for these models. Those that have them loaded already are kept."""
        if self._ray is None:
            self._connect()
        if specs != self._specs:
            self._dismiss()
        self._specs = specs
        count, self._request = share_out(
            self._ray.cluster_resources(), specs, self._workers, self._gpus
        )
        while len(self._actors) < min(count, most):
            self._hire()
        return self._actors[:most]

    def _connect(self) -> None:
        self._ray, self._connected_here = start_ray(self._address)
        budget = self._budget
        if any(limit is not None for limit in budget.limits):
            ledger = self._ray.remote(num_cpus=0)(Ledger)
            self._ledger = ledger.remote(*budget.limits)
            self._ray.get(self._ledger.record.remote(budget.usage))

    def _hire(self) -> Any:
        worker = self._ray.remote(**self._request)(Worker)
        self._actors.append(worker.remote(str(Path.cwd()), self._ledger, machine_name()))
        return self._actors[-1]

    def _replace(self, actor: Any) -> Any:
        self._actors.remove(actor)
        self._ray.kill(actor)
        return self._hire()

    def _dismiss(self) -> None:
        while self._actors:
            self._ray.kill(self._actors.pop())
