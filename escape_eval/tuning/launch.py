"""Train an adapter into its folder, or resume that."""

import hashlib
import json
import logging
import time
from contextlib import closing
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from agents.backends import ModelInfo
from agents.backends.local.files import ModelFiles, find_model, first_line
from agents.tuning.course import Course
from agents.tuning.settings import TuneSettings
from escape_eval.calibration.families import identify
from escape_eval.runs.record import describe_levels, differences, installed_versions
from escape_eval.runs.storage import locked, parse, replace_file, save
from escape_eval.tuning.record import (
    CHECKPOINT_FILE,
    RECORD_FILE,
    Progress,
    Report,
    TuneRecord,
    read_record,
)
from escape_eval.tuning.shares import Sizes, deal
from levels.errors import UserError
from levels.frozen import Frozen
from levels.source import Source

if TYPE_CHECKING:
    from agents.tuning.learner import Learner

logger = logging.getLogger("escape_eval")

_LOG_SECONDS = 15.0


class Base(Frozen):
    """The model to tune. None leaves a choice to what the machine has."""

    name: str
    revision: str | None = None
    device: str | None = None
    dtype: str | None = None
    qlora: bool | None = None
    feature_cache: Path | None = None


def tune(
    base: Base,
    source: Source,
    sizes: Sizes,
    settings: TuneSettings,
    folder: Path,
    *,
    checkpoint_every: int = 50,
    stop_at: int | None = None,
) -> TuneRecord:
    """Train up to the step `stop_at`, or to the end. The cheap checks come first."""
    if find_spec("peft") is None:
        raise UserError("tuning needs peft: run `pip install 'escape-room-sim[tune]'`")
    shares = deal(source, sizes)
    course = Course(shares.training, shares.validation, settings)
    files = _find(base)
    from agents.tuning.learner import Learner
    from agents.tuning.lora import Hardware

    hardware = Hardware.choose(base.device, base.dtype, base.qlora)
    record = TuneRecord(
        version=1,
        model=ModelInfo(
            name=f"hf:{files.name}",
            revision=files.revision,
            settings={"dtype": hardware.dtype, "qlora": hardware.qlora},
        ),
        settings=settings,
        prompts=course.teachers[0].agent.identity()["prompts"],
        levels=describe_levels(shares.source),
        steps=course.steps,
        versions=installed_versions() | {"peft": metadata.version("peft")},
        training=tuple(map(identify, shares.training)),
        validation=tuple(map(identify, shares.validation)),
    )
    with locked(folder):
        if (earlier := _earlier_record(folder, record)) and earlier.step == earlier.steps:
            return earlier
        record = record.model_copy(update={"reports": _checkpointed(folder, record)})
        save(folder / RECORD_FILE, record)
        with closing(Learner(files, hardware, settings, base.feature_cache)) as learner:
            end = min(stop_at or course.steps, course.steps)
            return _Training(learner, course, record, folder).run(end, checkpoint_every)


def _find(base: Base) -> ModelFiles:
    prefix, _, name = base.name.partition(":")
    if prefix != "hf" or not name:
        raise UserError(f"only a local model can be tuned: write hf:NAME, not {base.name!r}")
    files = find_model(name, base.revision)
    if not files.sees_images:
        raise UserError(f"{files.name} cannot see images, so it cannot be tuned on levels")
    return files


def _earlier_record(folder: Path, record: TuneRecord) -> TuneRecord | None:
    """The run that this one resumes. Anything else in the folder is refused."""
    earlier = read_record(folder)
    if earlier is None:
        if others := [path.name for path in folder.iterdir() if not path.name.startswith(".")]:
            raise UserError(
                f"{folder} has {min(others)} but no {RECORD_FILE}; choose another folder"
            )
        return None
    if not earlier.step and not (folder / CHECKPOINT_FILE).exists():
        return None  # Nothing was learnt, so there is nothing to protect.
    if changes := list(differences(earlier.identity(), record.identity())):
        raise UserError(
            f"{folder} holds a different adapter ({'; '.join(changes[:3])}); "
            "repeat its settings to resume it, or choose another folder"
        )
    if earlier.step < earlier.steps and not (folder / CHECKPOINT_FILE).exists():
        raise UserError(f"{folder} has lost its {CHECKPOINT_FILE}; choose another folder")
    return earlier


def _digest(record: TuneRecord) -> str:
    return hashlib.sha256(json.dumps(record.identity(), sort_keys=True).encode()).hexdigest()


def _checkpointed(folder: Path, record: TuneRecord) -> tuple[Report, ...]:
    from safetensors import SafetensorError, safe_open

    file = folder / CHECKPOINT_FILE
    if not file.exists():
        return ()
    try:
        with safe_open(file, framework="numpy") as opened:
            text = (opened.metadata() or {}).get("progress", "")
    except SafetensorError as error:
        raise UserError(f"{file} is damaged: {first_line(error)}") from error
    progress = parse(Progress, text.encode(), str(file))
    if progress.run != _digest(record):
        raise UserError(f"{file} is from another training run")
    return progress.reports


class _Training:
    def __init__(
        self, learner: "Learner", course: Course, record: TuneRecord, folder: Path
    ) -> None:
        self._learner, self._course, self._record, self._folder = learner, course, record, folder
        spent = record.reports[-1].cpu_seconds if record.reports else 0.0
        self._cpu_start = time.process_time() - spent

    def run(self, end: int, every: int) -> TuneRecord:
        record, losses = self._record, []
        if record.step:
            logger.info("resuming at step %d of %d", record.step, record.steps)
            self._learner.restore(self._folder / CHECKPOINT_FILE)
            self._publish()
        else:
            self._report(0, [])
        started = logged = time.monotonic()
        try:
            for step in range(record.step + 1, end + 1):
                rate = record.settings.rate(step - 1, record.steps)
                losses.append(self._learner.learn(self._course.batch(step - 1), rate))
                if step % every == 0 or step == end:
                    self._report(step, losses)
                    self._checkpoint()
                    losses = []
                elif time.monotonic() - logged >= _LOG_SECONDS:
                    logged = time.monotonic()
                    left = (logged - started) / (step - record.step) * (end - step) / 60
                    line = "step %d/%d, loss %.3f, about %.0f min left"
                    logger.info(line, step, record.steps, losses[-1], left)
        except (KeyboardInterrupt, OSError) as error:
            error.add_note("the same command resumes from the last checkpoint")
            raise
        return self._record

    def _report(self, step: int, losses: list[float]) -> None:
        parts = [f"step {step}/{self._record.steps}"]
        loss = sum(losses) / len(losses) if losses else None
        if loss is not None:
            parts.append(f"mean loss {loss:.3f}")
        validation_loss = exact = None
        if self._record.validation:
            validation_loss, exact = self._learner.assess(self._course.validation())
            parts.append(f"validation loss {validation_loss:.3f}, {exact:.0%} word for word")
        report = Report(
            step=step,
            loss=loss,
            validation_loss=validation_loss,
            validation_exact=exact,
            cpu_seconds=round(time.process_time() - self._cpu_start, 1),
        )
        self._record = self._record.model_copy(update={"reports": (*self._record.reports, report)})
        logger.info("%s", ", ".join(parts))

    def _checkpoint(self) -> None:
        progress = Progress(version=1, run=_digest(self._record), reports=self._record.reports)
        state = self._learner.state({"progress": progress.model_dump_json()})
        replace_file(self._folder / CHECKPOINT_FILE, [state])
        self._publish()

    def _publish(self) -> None:
        """The record goes last: once it says that training is complete, the adapter is there."""
        for name, content in self._learner.adapter_files().items():
            replace_file(self._folder / name, [content])
        save(self._folder / RECORD_FILE, self._record)
