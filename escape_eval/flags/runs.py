"""Flags that say who plays which levels, and with what resources."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from agents.backends import Budget
from escape_eval.flags.declare import flag, given, json_pairs
from escape_eval.flags.models import BackendFlags, PriceFlag
from escape_eval.runs import Grid, Resources, RunConfig, Summary, execute, execute_grid, read_grid
from escape_eval.runs.prices import Prices
from levels.errors import UserError
from levels.files.columns import parse_columns
from levels.nlvr import require_split
from levels.source import Source


@dataclass
class LevelFlags:
    suite: Annotated[list[str] | None, flag("A suite, with any dials: cpvqa,clues=2.", "NAME")] = (
        None
    )
    levels: Annotated[list[str] | None, flag("Your own levels: a folder or a table.", "PATH")] = (
        None
    )
    nlvr: Annotated[list[str] | None, flag("A split of the NLVR corpus.", "SPLIT_FOLDER")] = None
    split: Annotated[str | None, flag("Of a suite: train, calibration or test.", "NAME")] = None
    columns: Annotated[
        str | None, flag("A table's own names: question=prompt,answer=label.", "MAPPING")
    ] = None

    def settings(self) -> dict[str, Any]:
        """As fields of a `Grid`."""
        for folder in self.nlvr or []:
            require_split(folder)
        paths = [*(self.levels or []), *(self.nlvr or [])]
        where = {"suites": self.suite or [], "levels": paths} if self.suite or paths else {}
        return where | given(split=self.split, columns=parse_columns(self.columns or ""))

    def refuse_idle_split(self) -> None:
        """Only `escape calibrate` takes a share of files by the name of a split."""
        if self.split and (self.levels or self.nlvr) and not self.suite:
            raise UserError(
                "--split is for a suite; with --levels or --nlvr, the path names the levels"
            )

    def source(self, **defaults: Any) -> Source:
        """The one place named. `defaults` are `suites` and `split`, for where no flag says."""
        self.refuse_idle_split()
        sources = Grid(**(defaults | self.settings())).sources()
        if len(sources) > 1:
            raise UserError(
                "this command takes one --suite, --levels or --nlvr, and one value a dial"
            )
        return sources[0]


@dataclass
class AgentFlags:
    agent: Annotated[list[str] | None, flag("An agent's name, or module:Class.", "NAME")] = None
    options: Annotated[list[str] | None, flag("An option of the agent.", "NAME=VALUE", "--set")] = (
        None
    )
    model: Annotated[list[str] | None, flag("hf:NAME, openai:NAME or module:Class.", "MODEL")] = (
        None
    )
    captioner: Annotated[
        list[str] | None, flag("The model that describes images. [default: --model]", "MODEL")
    ] = None


@dataclass
class EnvFlags:
    image_size: Annotated[int | None, flag("The side of each view. [default: 512]", "PIXELS")] = (
        None
    )
    max_steps: Annotated[
        int | None, flag("The step limit. [default: set by the room's size]", "N")
    ] = None
    zoom: Annotated[
        bool | None, flag("Offer zoom and click. [default: in scenes]", None, "--zoom/--no-zoom")
    ] = None
    coordinates: Annotated[
        str | None, flag("Of zoom and click: thousandths, pixels or unit.", "NAME")
    ] = None
    seed: Annotated[int | None, flag("Fixes the agent's random choices. [default: 0]", "N")] = None


@dataclass
class CellFlags:
    """Agent, models, levels and environment."""

    who: AgentFlags
    where: LevelFlags
    env: EnvFlags
    backends: BackendFlags
    price: PriceFlag = None

    def grid(self, base: dict[str, Any]) -> Grid:
        """`base` holds fields of a `Grid`. Flags override them."""
        who = self.who
        fields = base | self.where.settings() | given(**dataclasses.asdict(self.env))
        fields |= given(agents=who.agent, models=who.model, captioners=who.captioner)
        fields["options"] = dict(base.get("options", {})) | json_pairs(who.options, "--set")
        grid = Grid(**fields)
        models = [self.backends.spec(spec) for spec in grid.models]
        captioners = [self.backends.spec(spec, main=False) for spec in grid.captioners]
        self.backends.refuse_unused(models + captioners)
        grid = grid.model_copy(update={"models": models, "captioners": captioners})
        return Prices(self.price).on_grid(grid)

    def config(self, **defaults: Any) -> RunConfig:
        """The one cell named. `defaults` are fields of a `Grid`, for where no flag says."""
        cells = self.grid(defaults).cells()
        if len(cells) > 1:
            raise UserError("this command takes one agent, one model and one set of levels")
        return cells[0]


@dataclass
class WorkFlags:
    workers: Annotated[
        int | None, flag("Episodes at once. [default: --concurrency for API models, else 1]", "N")
    ] = None
    ray: Annotated[str | None, flag("Use Ray: on this machine, or at an address.", "[ADDRESS]")] = (
        None
    )
    gpus: Annotated[
        float | None, flag("GPUs for each Ray worker. [default: 1 if there are any]", "N")
    ] = None
    max_calls: Annotated[int | None, flag("Stop, resumably, at this many model calls.", "N")] = None
    max_tokens: Annotated[
        int | None, flag("Stop, resumably, once this many tokens are used.", "N")
    ] = None
    max_cost: Annotated[
        float | None, flag("Stop, resumably, once this much is spent.", "AMOUNT")
    ] = None

    def resources(self) -> Resources:
        budget = Budget(self.max_calls, self.max_tokens, self.max_cost)
        return Resources(workers=self.workers, budget=budget, ray=self.ray, gpus=self.gpus)


@dataclass
class RuleFlags:
    file: Annotated[
        str | None,
        flag(
            "From `escape calibrate`. [default: calibrate first, into --out]",
            "FILE",
            "--calibration",
        ),
    ] = None
    rooms: Annotated[
        int | None,
        flag(
            "Rooms to calibrate on first. [default: 39, or what alpha needs]",
            "N",
            "--calibration-rooms",
        ),
    ] = None
    alpha: Annotated[float | None, flag("The bound on wrong commits. [default: 0.1]", "RATE")] = (
        None
    )
    rule: Annotated[str | None, flag("A stop rule, or module:Name. [default: episode]", "NAME")] = (
        None
    )
    score: Annotated[str | None, flag("The confidence score that the rule reads.", "NAME")] = None
    delta: Annotated[float | None, flag("For beta and learn-then-test. [default: 0.1]", "RATE")] = (
        None
    )
    give_up: Annotated[
        float | None, flag("Abstain early, in at most this share of solvable rooms.", "RATE")
    ] = None
    allow_shift: Annotated[
        bool | None,
        flag(
            "Accept a calibration that does not match, and lose the guarantee.",
            None,
            "--allow-shift",
        ),
    ] = None


@dataclass(kw_only=True)
class RunFlags:
    """All that `escape run` plays by."""

    config: Annotated[
        Path | None, typer.Argument(help="A TOML file. Flags override it.", metavar="CONFIG")
    ] = None
    episodes: Annotated[int | None, flag("Play the first N levels. [default: all]", "N")] = None
    preset: Annotated[
        str | None, flag("The agents of a table of the paper: table1 to table5.", "NAME")
    ] = None
    cell: CellFlags
    hints: Annotated[bool | None, flag("Let the agent ask for hints.", None, "--hints")] = None
    stopping: RuleFlags
    work: WorkFlags

    def cells(self) -> list[RunConfig]:
        self.cell.where.refuse_idle_split()
        base: dict[str, Any] = dict(read_grid(self.config)) if self.config else {}
        base |= given(episodes=self.episodes, preset=self.preset, hints=self.hints)
        rule = given(**dataclasses.asdict(self.stopping))
        base["calibration"] = dict(base.get("calibration", {})) | rule
        return self.cell.grid(base).cells()

    def play(self, out: Path) -> dict[str, Summary]:
        """The summaries by their folders within `out`."""
        cells = self.cells()
        with self.work.resources() as resources:
            if len(cells) == 1:
                return {"": execute(cells[0], out, resources, progress=True)}
            return execute_grid(cells, out, resources, progress=True)
