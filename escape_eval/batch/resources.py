"""What runs share and results do not depend on: loaded models, a budget, and workers."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

from agents.backends import Backend, Budget, ModelSpec, Usage, load_backend
from agents.backends.wrapper import Wrapper
from escape_eval.batch.cluster import Cluster
from escape_eval.batch.pace import Pace, Waiting, used_since
from escape_eval.batch.player import Player
from escape_eval.batch.threads import play_on_threads
from escape_eval.log import Episode
from escape_eval.store.config import RunConfig
from levels.errors import UserError
from levels.schema import Level

MAX_WORKERS = 1024


class Resources:
    """Use it in a `with` block around any number of runs. Each model is loaded once.

    `backends` maps model names to back ends that are loaded already; they are not closed here.
    `ray` is "local" or a cluster's address, and `gpus` is what each of its workers asks for.
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        budget: Budget | None = None,
        backends: Mapping[str, Backend] | None = None,
        ray: str | None = None,
        gpus: float | None = None,
    ) -> None:
        if workers is not None and not 1 <= workers <= MAX_WORKERS:
            raise UserError(f"workers must be 1 to {MAX_WORKERS}, not {workers}")
        if ray is None and gpus is not None:
            raise UserError("gpus is for runs on Ray; without Ray, choose the model's device")
        if ray is not None and backends:
            raise UserError("Ray workers load their own models, so they cannot be given back ends")
        self.budget = budget or Budget()
        self.accounted = self.budget.usage
        """What no new launch should count. Probing a model is charged to the launch after it."""
        self._workers = workers
        self._given = dict(backends or {})
        self._loaded: list[tuple[ModelSpec, Backend]] = []
        self._cluster = None if ray is None else Cluster(ray, workers, gpus, self.budget)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.keep_only([])
        if self._cluster:
            self._cluster.close()

    def backend(self, spec: ModelSpec) -> Backend:
        """On Ray this only describes the model, as the workers see it."""
        if spec.name in self._given:
            return self._given[spec.name]
        for known, backend in self._loaded:
            if known == spec:
                return backend
        cluster = self._cluster
        backend = cluster.describe(spec) if cluster else load_backend(spec, budget=self.budget)
        self._loaded.append((spec, backend))
        return backend

    def model_code(self, specs: Iterable[ModelSpec]) -> Iterator[object]:
        """The class of each model, or the function that stands in for one."""
        for backend in map(self.backend, specs):
            while isinstance(backend, Wrapper):
                backend = backend.inner
            yield getattr(backend, "__wrapped__", type(backend))

    def check(self, config: RunConfig) -> None:
        """Raise now what would keep the workers from starting."""
        if self._cluster:
            self._cluster.check(config.specs)

    def used_since(self, before: Usage) -> Usage:
        return used_since(self.budget, before)

    def keep_only(self, specs: Iterable[ModelSpec]) -> None:
        """Let go of the other models, and so of their memory."""
        needed = list(specs)
        for spec, backend in self._loaded:
            if spec not in needed:
                backend.close()
        self._loaded = [pair for pair in self._loaded if pair[0] in needed]

    def play(
        self, config: RunConfig, levels: Sequence[Level], indices: Waiting, rule: Any
    ) -> Generator[Episode, None, None]:
        """Yield the episodes in whatever order they end."""
        if self._cluster:
            return self._cluster.play(config, levels, indices, rule)
        # Threads help while a server is at work; a local model already uses every core.
        limits = [spec.concurrency for spec in config.specs if spec.name.startswith("openai:")]
        workers = min(self._workers or max(limits, default=1), len(indices))
        return play_on_threads(
            lambda: Player(config, levels, self.backend, rule), indices, workers, Pace(self.budget)
        )


def borrowed(resources: Resources | None) -> AbstractContextManager[Resources]:
    """The caller's, which stay open, or new ones for this block."""
    return Resources() if resources is None else nullcontext(resources)
