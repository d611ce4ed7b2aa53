"""Which price goes with which model."""

from collections.abc import Sequence

from pydantic import ValidationError

from agents.backends import ModelSpec, Price
from agents.backends.price import EXAMPLE
from escape_eval.runs.grid import Grid
from escape_eval.store.reader import Run
from levels.errors import UserError, explain

_ROLES = ("model", "captioner")


class Prices:
    """Each text is rates, with `model=NAME` among them unless it is for every main model."""

    def __init__(self, texts: str | Sequence[str] | None) -> None:
        self._prices: dict[str, Price] = {}
        for text in [texts] if isinstance(texts, str) else texts or ():
            parts = [part.strip() for part in text.split(",")]
            named = [part for part in parts if part.startswith("model=")]
            name = named[0].removeprefix("model=") if named else ""
            if name in self._prices:
                raise UserError("two prices are for the same model; add model=NAME to each")
            try:
                rates = ",".join(part for part in parts if part not in named[:1])
                self._prices[name] = Price.model_validate(rates)
            except ValidationError as error:
                raise UserError(f"bad price ({explain(error)}); write {EXAMPLE}") from None

    def on_grid(self, grid: Grid) -> Grid:
        self._check([*grid.models, *grid.captioners])
        models = [self._on(spec, grid.models) for spec in grid.models]
        captioners = [self._on(spec, grid.models) for spec in grid.captioners]
        return grid.model_copy(update={"models": models, "captioners": captioners})

    def on_runs(self, runs: Sequence[Run]) -> list[Run]:
        """The runs as if played at these prices. No file changes."""
        self._check([spec for run in runs for spec in run.config.specs])
        priced = []
        for run in runs:
            specs = {role: spec for role in _ROLES if (spec := getattr(run.config, role))}
            update = {role: self._on(spec, run.config.specs[:1]) for role, spec in specs.items()}
            config = run.config.model_copy(update=update)
            priced.append(Run(run.folder, run.record.model_copy(update={"config": config})))
        return priced

    def _check(self, specs: Sequence[ModelSpec]) -> None:
        names = {spec.name for spec in specs}
        if self._prices and not names:
            raise UserError("--price is for models, and none is named")
        if unknown := sorted(self._prices.keys() - names - {""}):
            known = ", ".join(sorted(names))
            raise UserError(f"there is a price for {unknown[0]}, but the models are {known}")

    def _on(self, spec: ModelSpec, main: Sequence[ModelSpec]) -> ModelSpec:
        general = self._prices.get("") if spec.name in {other.name for other in main} else None
        return spec.model_copy(update={"price": self._prices.get(spec.name, general) or spec.price})
