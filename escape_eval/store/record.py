"""`run.json`: what was played, and with what."""

import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib import metadata
from typing import Any, Literal

from pydantic import Field, JsonValue
from pydantic_core import to_jsonable_python

from agents.backends import ModelInfo, ModelSpec, Usage
from escape_eval.store.config import RunConfig
from escape_eval.store.matching import PLAYED
from levels.frozen import Frozen, optional
from levels.schema import Level
from levels.suite import SuiteLevels, find_suite, suite_versions

_PACKAGES = (
    "escape-room-sim",
    "gymnasium",
    "numpy",
    "openai",
    "pillow",
    "resvg-py",
    "torch",
    "transformers",
)


class Guarantee(Frozen):
    """What a run's stop rule promises."""

    holds: bool
    claim: str = ""
    """The promise in words, such as "P(wrong commit) <= 0.1"."""
    alpha: float | None = None
    rooms: int = 0
    """How many rooms it was calibrated on."""
    caveats: tuple[str, ...] = ()
    """Why it does not hold."""


class Launch(Frozen):
    """One start of a run. A resumed run has several."""

    started: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    versions: dict[str, str]
    seconds: float | None = None
    """None if the process was killed."""
    episodes: int = 0
    usage: Usage = Field(default_factory=Usage)
    code: dict[str, str] = optional({})
    """A hash of each of the user's own modules that the run names."""


class RunRecord(Frozen):
    version: Literal[1]
    config: RunConfig
    planned: int
    """How many episodes the run has when it is complete."""
    agent: dict[str, JsonValue]
    """The agent's own account of its settings and prompts."""
    model: ModelInfo | None = None
    captioner: ModelInfo | None = None
    levels: dict[str, JsonValue]
    """The suite's name, version, split and dials. Each episode has its level's fingerprint."""
    trained_levels: int = 0
    """How many of the planned levels the model's adapter was trained on."""
    rule: dict[str, JsonValue] | None = None
    """What tells this stop rule from any other. None if there is none, or none yet."""
    guarantee: Guarantee | None = None
    launches: tuple[Launch, ...] = ()

    @property
    def set_dials(self) -> dict[str, JsonValue]:
        """Those that are not at their default."""
        dials = self.levels.get("dials")
        return dials if isinstance(dials, dict) else {}

    def dial_tags(self) -> dict[str, str]:
        """Every dial of the suite. Levels cannot carry these: tags are in their fingerprints."""
        name, version = str(self.levels.get("suite")), self.levels.get("version")
        defaults = {}
        # A stored name is never imported: only a registered suite can tell its defaults.
        if known := [each for each in suite_versions(name) if each == version]:
            fields = find_suite(f"{name}@{known[0]}").dials.model_fields.items()
            defaults = {
                dial: to_jsonable_python(field.get_default(call_default_factory=True))
                for dial, field in fields
                if not field.is_required()
            }
        dials = defaults | self.set_dials
        return {dial: "any" if value is None else str(value) for dial, value in dials.items()}

    def identity(self) -> dict[str, Any]:
        """All that decides the result of an episode, apart from its level's content."""
        config = self.config
        return config.model_dump(include=PLAYED | {"agent", "guided", "rated"}) | {
            "options": self.agent,
            "model": _model_identity(config.model),
            "captioner": _model_identity(config.captioner),
            "model info": self.model and self.model.model_dump(mode="json"),
            "captioner info": self.captioner and self.captioner.model_dump(mode="json"),
            "levels": self.levels,
            "stop rule": self.rule,
        }


def _model_identity(spec: ModelSpec | None) -> dict[str, JsonValue] | None:
    """An adapter may move: the model's info has the hash of its content."""
    return spec.model_copy(update={"adapter": None}).identity() if spec else None


def describe_levels(levels: Sequence[Level]) -> dict[str, JsonValue]:
    """Users' files may move, so their path is no part of this."""
    if not isinstance(levels, SuiteLevels):
        return {"suite": None}
    return {
        "suite": levels.suite.name,
        "version": levels.suite.version,
        "split": levels.split,
        "dials": levels.dials.model_dump(mode="json", exclude_defaults=True),
    }


def installed_versions() -> dict[str, str]:
    versions = {"python": platform.python_version(), "platform": platform.platform()}
    for name in _PACKAGES:
        try:
            versions[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            continue
    return versions
