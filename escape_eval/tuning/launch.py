"""Train an adapter into its folder, or resume that."""

from contextlib import closing
from importlib import metadata
from pathlib import Path

from agents.backends import ModelInfo
from agents.backends.local.backend import LocalBackend
from agents.backends.local.files import ModelFiles, find_model, first_line
from agents.tuning.course import Course
from agents.tuning.settings import TuneSettings
from escape_eval.extras import require_extra
from escape_eval.store.families import identify
from escape_eval.store.files import locked, parse, save
from escape_eval.store.folder import refuse_orphans, require_same
from escape_eval.store.record import describe_levels, installed_versions
from escape_eval.store.tuning import (
    CHECKPOINT_FILE,
    RECORD_FILE,
    Progress,
    Standing,
    TuneRecord,
    read_record,
)
from escape_eval.tuning.shares import Sizes, deal
from levels.errors import UserError
from levels.frozen import Frozen
from levels.source import Source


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
    require_extra("tune", "peft", "tuning")
    begun = read_record(folder)
    shares = deal(source.as_stored(begun.levels) if begun else source, sizes)
    takes_tools = "search" in settings.styles and _takes_tools(_find(base))
    course = Course(shares.training, shares.validation, settings, takes_tools)
    files = _find(base)
    from agents.tuning.learner import Learner
    from agents.tuning.lora import Hardware
    from escape_eval.tuning.loop import Training

    hardware = Hardware.choose(base.device, base.dtype, base.qlora)
    record = TuneRecord(
        version=1,
        model=ModelInfo(
            name=f"hf:{files.name}",
            revision=files.revision,
            settings={"dtype": hardware.dtype, "qlora": hardware.qlora},
        ),
        settings=settings,
        prompts=course.prompts,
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
            return Training(learner, course, record, folder).run(end, checkpoint_every)


def _find(base: Base) -> ModelFiles:
    prefix, _, name = base.name.partition(":")
    if prefix != "hf" or not name:
        raise UserError(f"only a local model can be tuned: write hf:NAME, not {base.name!r}")
    files = find_model(name, base.revision)
    if not files.sees_images:
        raise UserError(f"{files.name} cannot see images, so it cannot be tuned on levels")
    return files


def _takes_tools(files: ModelFiles) -> bool:
    """As `chat` will find it in play."""
    return LocalBackend(files.folder, dtype="float32").takes_tools


def _earlier_record(folder: Path, record: TuneRecord) -> TuneRecord | None:
    """The run that this one resumes. Anything else in the folder is refused."""
    earlier = read_record(folder)
    if earlier is None:
        others = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
        refuse_orphans(folder, RECORD_FILE, others)
        return None
    if not earlier.step and not (folder / CHECKPOINT_FILE).exists():
        return None  # Nothing was learnt, so there is nothing to protect.
    require_same(folder, "adapter", earlier.identity(), record.identity())
    if earlier.step < earlier.steps and not (folder / CHECKPOINT_FILE).exists():
        raise UserError(f"{folder} has lost its {CHECKPOINT_FILE}; choose another folder")
    return earlier


def _checkpointed(folder: Path, record: TuneRecord) -> tuple[Standing, ...]:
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
    if progress.run != record.digest():
        raise UserError(f"{file} is from another training run")
    return progress.reports
