"""A grid of runs: agents x models x captioners x levels."""

import logging
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, JsonValue

from agents.backends import ModelSpec
from agents.catalog import agent_class
from escape_eval.batch.player import takes_rule
from escape_eval.store.config import PlaySettings, RunConfig, absolute
from levels.dials import expand_dials
from levels.errors import UserError
from levels.frozen import Frozen
from levels.source import Source
from levels.suite import Split

logger = logging.getLogger("escape_eval")

MAX_CELLS = 10_000


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _named(value: Any) -> Any:
    return [{"name": entry} if isinstance(entry, str) else entry for entry in _listed(value)]


class AgentEntry(Frozen):
    name: str
    options: dict[str, JsonValue] = Field(default_factory=dict)
    label: str | None = Field(default=None, min_length=1)


def _with_margin_decoding(name: str) -> AgentEntry:
    # The paper gives neither value.
    options: dict[str, JsonValue] = {"margin_threshold": 0.2, "temperature": 0.7}
    return AgentEntry(name=name, options=options, label=f"{name}+margin")


def _preset(name: str) -> list[AgentEntry]:
    """The agents of a table of the escape-room paper."""
    captions, scene = AgentEntry(name="captions"), AgentEntry(name="scene-captions")
    presets = {
        "table1": [captions],
        "table2": [scene],
        "table3": [
            captions,
            _with_margin_decoding(captions.name),
            scene,
            _with_margin_decoding(scene.name),
        ],
        "table4": [scene, AgentEntry(name="retrieval-captions"), AgentEntry(name="retrieval")],
        "table5": [AgentEntry(name="multi-image")],
    }
    if name not in presets:
        raise UserError(f"unknown preset {name!r}; choose {', '.join(presets)}")
    return presets[name]


class Grid(PlaySettings):
    """The content of a config file. A list of one can be written as its only member."""

    preset: str | None = None
    """Puts a table's agents before `agents`, and plays cvqa and cpvqa unless levels are named."""
    agents: Annotated[list[AgentEntry], BeforeValidator(_named)] = Field(default_factory=list)
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """For each agent that has an option of that name, unless its own entry sets it."""
    models: Annotated[list[ModelSpec], BeforeValidator(_named)] = Field(default_factory=list)
    captioners: Annotated[list[ModelSpec], BeforeValidator(_named)] = Field(default_factory=list)
    suites: Annotated[list[str], BeforeValidator(_listed)] = Field(default_factory=list)
    split: Split = "test"
    levels: Annotated[list[str], BeforeValidator(_listed)] = Field(default_factory=list)
    columns: dict[str, str] | None = None

    def sources(self) -> list[Source]:
        suites = self.suites or (["cvqa", "cpvqa"] if self.preset and not self.levels else [])
        if not suites and not self.levels:
            raise UserError("name the levels with --suite NAME, --levels PATH or --nlvr FOLDER")
        if self.columns and not self.levels:
            raise UserError("columns are for a table given with --levels")
        return [
            *(Source(suite=one, split=self.split) for each in suites for one in expand_dials(each)),
            # A report may open the levels again, from another working directory.
            *(Source(path=absolute(path), columns=self.columns) for path in self.levels),
        ]

    def cells(self) -> list[RunConfig]:
        """An agent has no cells along an axis that it does not use."""
        entries = [*(_preset(self.preset) if self.preset else []), *self.agents]
        if not entries:
            raise UserError("name an agent with --agent NAME, or give a config file or --preset")
        sources = self.sources()
        self._check_use(entries)
        cells: dict[str, RunConfig] = {}
        for entry in entries:
            for cell in self._cells_of(entry, sources):
                cells.setdefault(cell.model_dump_json(), cell)
                if len(cells) > MAX_CELLS:
                    raise UserError(f"a grid has at most {MAX_CELLS:,} cells")
        return list(cells.values())

    def _cells_of(self, entry: AgentEntry, sources: list[Source]) -> Iterator[RunConfig]:
        kind = agent_class(entry.name)
        if kind.needs_model and not self.models:
            raise UserError(f"{entry.name} needs a model: --model hf:NAME or --model openai:NAME")
        known = kind.Options.model_fields
        options = {name: value for name, value in self.options.items() if name in known}
        options |= entry.options
        shared = {name: getattr(self, name) for name in PlaySettings.model_fields}
        for model in self.models if kind.needs_model else [None]:
            for captioner in self.captioners if kind.uses_captioner and self.captioners else [None]:
                for source in sources:
                    yield RunConfig(
                        **shared,
                        agent=entry.name,
                        label=entry.label,
                        options=options,
                        model=model,
                        captioner=captioner,
                        source=source,
                    )

    def _check_use(self, entries: list[AgentEntry]) -> None:
        """A setting that nothing reads is a mistake, or at least a surprise."""
        kinds = [agent_class(entry.name) for entry in entries]
        who = " or ".join(dict.fromkeys(entry.name for entry in entries))
        known = dict.fromkeys(name for kind in kinds for name in kind.Options.model_fields)
        if unknown := [name for name in self.options if name not in known]:
            choices = ", ".join(known) or "none"
            raise UserError(f"{unknown[0]!r} is not an option of {who}; options: {choices}")
        calibrates = self.calibration and self.calibration.model_dump(exclude_defaults=True)
        if calibrates and not any(takes_rule(entry.name) for entry in entries):
            raise UserError(f"calibration settings are for agents with a stop rule, not for {who}")
        if self.models and not any(kind.needs_model for kind in kinds):
            logger.warning("the model is ignored: needs_model is False for %s", who)
        if self.captioners and not any(kind.uses_captioner for kind in kinds):
            logger.warning("the captioner is ignored: uses_captioner is False for %s", who)
