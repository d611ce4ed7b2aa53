"""`escape tune`."""

import shlex
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from agents.tuning.settings import TuneSettings
from escape_eval.cli.terminal import say
from escape_eval.flags.declare import flag, given, json_pairs, with_flags
from escape_eval.flags.models import CacheFlags
from escape_eval.flags.runs import LevelFlags
from escape_eval.store.tuning import TuneRecord
from escape_eval.tuning.launch import Base, tune
from escape_eval.tuning.shares import Sizes
from levels.errors import UserError


@dataclass
class ModelFlags:
    model: Annotated[str, flag("The model to tune.", "hf:NAME")]
    caching: CacheFlags
    revision: Annotated[str | None, flag("A commit, branch or tag of the model.", "NAME")] = None
    device: Annotated[str | None, flag("cpu, cuda or mps. [default: auto]", "NAME")] = None
    dtype: Annotated[str | None, flag("float32 or bfloat16.", "NAME")] = None
    qlora: Annotated[
        bool | None,
        flag("Load in 4 bits. [default: with CUDA and bitsandbytes]", None, "--qlora/--no-qlora"),
    ] = None
    model_option: Annotated[
        list[str] | None, flag("feature_cache=DIR, as in `escape run`.", "NAME=VALUE")
    ] = None

    def base(self) -> Base:
        options = json_pairs(self.model_option, "--model-option")
        if unknown := set(options) - {"feature_cache"}:
            raise UserError(f"tuning has no model option {min(unknown)!r}, only feature_cache")
        cache = self.caching.folder()
        features = cache and cache / "features"
        if options:
            features = Path(str(options["feature_cache"])).expanduser()
        return Base(
            name=self.model,
            revision=self.revision,
            device=None if self.device == "auto" else self.device,
            dtype=None if self.dtype == "auto" else self.dtype,
            qlora=self.qlora,
            feature_cache=features,
        )


@dataclass
class SizeFlags:
    training: Annotated[
        int | None,
        flag("Rooms to train on. [default: 200 of a suite, or all that are free]", "N", "--rooms"),
    ] = None
    validation: Annotated[
        int | None,
        flag("Rooms to validate on. [default: up to 20]", "N", "--validation-rooms"),
    ] = None
    hold_out: Annotated[
        float | None, flag("The share of your own levels left to test on. [default: 0.2]", "SHARE")
    ] = None
    without: Annotated[
        list[str] | None, flag("Skip levels with this tag: theme=crypt. Repeatable.", "TAG=VALUE")
    ] = None


@dataclass
class LearningFlags:
    styles: Annotated[
        list[str] | None,
        flag("direct, steps, diacot, search or glance. Repeatable.", "NAME", "--style"),
    ] = None
    all_prompts: Annotated[
        bool, flag("Train on each wording that `conformal` asks.", None, "--all-prompts")
    ] = False
    image_size: Annotated[int | None, flag("The side of each view. [default: 512]", "PIXELS")] = (
        None
    )
    max_steps: Annotated[
        int | None, flag("For search: the step limit that it will play with.", "N")
    ] = None
    distractor_pool: Annotated[
        int | None, flag("Take views without evidence from this many rooms.", "N")
    ] = None
    epochs: Annotated[int | None, flag("Passes over the rooms. [default: 2]", "N")] = None
    batch_size: Annotated[int | None, flag("Levels in a step. [default: 4]", "N")] = None
    learning_rate: Annotated[float | None, flag("At its peak. [default: 0.0005]", "RATE")] = None
    rank: Annotated[int | None, flag("Of the LoRA layers. [default: 16]", "N")] = None
    seed: Annotated[int | None, flag("Fixes first weights and order. [default: 0]", "N")] = None


@with_flags
def command(
    out: Annotated[Path, flag("The adapter's folder.", "DIR")],
    what: ModelFlags,
    where: LevelFlags,
    sizes: SizeFlags,
    learning: LearningFlags,
    options: Annotated[
        list[str] | None, flag("prompts=FILE, as in `escape run`.", "NAME=VALUE", "--set")
    ] = None,
    checkpoint_every: Annotated[
        int, flag("Steps between checkpoints and validations. [default: 50]", "N")
    ] = 50,
    stop_at: Annotated[int | None, flag("Stop, resumably, after this step.", "STEP")] = None,
) -> None:
    """Train a LoRA adapter to give the right replies to levels. The same command resumes.

    Play it with: escape run --model hf:NAME --adapter DIR ...
    """
    for name, value in (("--checkpoint-every", checkpoint_every), ("--stop-at", stop_at)):
        if value is not None and value < 1:
            raise UserError(f"{name} must be at least 1, not {value}")
    settings = TuneSettings(**given(**asdict(learning), options=json_pairs(options, "--set")))
    record = tune(
        what.base(),
        where.source(split="train"),
        Sizes(**asdict(sizes)),
        settings,
        out.expanduser(),
        checkpoint_every=checkpoint_every,
        stop_at=stop_at,
    )
    _describe(record, what.model, out)


def _describe(record: TuneRecord, model: str, out: Path) -> None:
    say(
        f"Trained {record.step} of {record.steps} steps on {len(record.training)} levels, in {out}."
    )
    first, last = record.reports[0], record.reports[-1]
    if record.validation:
        say(
            f"On {len(record.validation)} validation levels, the loss went from "
            f"{first.validation_loss:.3f} to {last.validation_loss:.3f}, and replies given word "
            f"for word from {first.validation_exact:.0%} to {last.validation_exact:.0%}."
        )
    if record.step < record.steps:
        say("The same command without --stop-at trains on.")
    settings = record.settings
    words = ["--model", model, "--adapter", str(out), "--image-size", str(settings.image_size)]
    agent = "conformal-explorer" if "glance" in settings.styles else "multi-image"
    agent = "chat" if "search" in settings.styles else agent
    if agent == "multi-image" and "direct" not in settings.styles:
        words += ["--set", f"style={settings.styles[0]}"]
    if settings.max_steps:
        words += ["--max-steps", str(settings.max_steps)]
    say(f"Next: escape run --agent {agent} {shlex.join(words)} ...")
