"""`tuning.json`: how an adapter was made, and which levels it has seen."""

import hashlib
import json
from pathlib import Path
from typing import Any, Literal

from pydantic import JsonValue

from agents.backends import ModelInfo
from agents.tuning.settings import TuneSettings
from escape_eval.store.families import RoomId
from escape_eval.store.files import load
from levels.frozen import Frozen

RECORD_FILE, CHECKPOINT_FILE = "tuning.json", "checkpoint.safetensors"


class Standing(Frozen):
    """How training stood at a checkpoint."""

    step: int
    loss: float | None = None
    """The mean over the steps since the report before."""
    validation_loss: float | None = None
    validation_exact: float | None = None
    """The share of validation replies that greedy decoding would give word for word."""
    cpu_seconds: float = 0.0
    """Since step 0, over all launches."""


class Progress(Frozen):
    """Stored inside the checkpoint, so that the two cannot disagree."""

    version: Literal[1]
    run: str
    """The digest of the record that it belongs to."""
    reports: tuple[Standing, ...]


class TuneRecord(Frozen):
    version: Literal[1]
    model: ModelInfo
    settings: TuneSettings
    prompts: dict[str, JsonValue]
    levels: dict[str, JsonValue]
    steps: int
    """How many the run has when it is complete."""
    reports: tuple[Standing, ...] = ()
    versions: dict[str, str]
    training: tuple[RoomId, ...]
    validation: tuple[RoomId, ...]

    @property
    def step(self) -> int:
        return self.reports[-1].step if self.reports else 0

    def identity(self) -> dict[str, Any]:
        """All that decides the adapter. Users' files may be moved and renamed."""
        fields = self.model_dump(mode="json", include={"model", "prompts", "levels"})
        fields |= self.settings.model_dump(mode="json", exclude={"options"})
        for name, rooms in (("training", self.training), ("validation", self.validation)):
            content = "".join(room.fingerprint for room in rooms).encode()
            fields[f"{name} levels"] = f"{len(rooms)} ({hashlib.sha256(content).hexdigest()[:12]})"
        return fields

    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.identity(), sort_keys=True).encode()).hexdigest()


def read_record(folder: Path) -> TuneRecord | None:
    """None for an adapter that was made some other way."""
    return load(TuneRecord, folder / RECORD_FILE) if (folder / RECORD_FILE).exists() else None
