"""`--dry-run`: what a command would ask of its models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

from agents.backends.price import money
from escape_eval.cli.terminal import say
from escape_eval.estimate.ranges import FIGURES, SAMPLED_LEVELS, Range, RunStage
from escape_eval.estimate.stand_in import FEWEST_IMAGE_TOKENS, MOST_IMAGE_TOKENS
from escape_eval.flags.declare import flag
from escape_eval.runs import RunConfig
from escape_eval.text import aligned, one_line
from levels.errors import UserError

_HEADINGS = ("requests", "images sent", "input tokens", "output tokens", "cost")


@dataclass
class DryRunFlags:
    dry_run: Annotated[
        bool, flag("Estimate requests, images and cost, and call no model.", None, "--dry-run")
    ] = False
    image_tokens: Annotated[
        int | None, flag("For --dry-run: the tokens that your model takes for an image.", "N")
    ] = None

    def __post_init__(self) -> None:
        if self.image_tokens is not None and not self.dry_run:
            raise UserError("--image-tokens is for --dry-run")

    def show(
        self,
        cells: Sequence[RunConfig],
        estimate: Callable[[RunConfig, int | None], list[RunStage]],
    ) -> None:
        stages = []
        for cell in cells:
            names = [cell.agent_label, *(spec.name for spec in cell.specs)]
            names.append(cell.source.suite or cell.source.path or "")
            for stage in estimate(cell, self.image_tokens):
                title = f"{' '.join(names)}: {stage.name}" if len(cells) > 1 else stage.name
                stages.append(RunStage(one_line(title), stage.episodes, stage.figures))
        total = _total(stages)
        _show_table([*stages, total] if len(stages) > 1 else stages)
        say(
            "No model was called. The ranges run from a model that answers at once to one that "
            f"never does, on up to {SAMPLED_LEVELS} levels, with no reply or prompt cached."
        )
        if self.image_tokens is None and total.figures.get("images", Range(0, 0)).high:
            say(
                f"An image is taken as {FEWEST_IMAGE_TOKENS} to {MOST_IMAGE_TOKENS:,} tokens at "
                "512 px; --image-tokens N narrows that."
            )
        if thinking := total.figures.get("thinking cost"):
            say(f"A model that reasons can cost up to {money(thinking.high)} more.")
        if unpriced := sorted({s.name for cell in cells for s in cell.specs if not s.price}):
            say(f"No cost is shown for {one_line(', '.join(unpriced))}: give --price.")


def _total(stages: Sequence[RunStage]) -> RunStage:
    figures: dict[str, Range] = {}
    for stage in stages:
        for name, (low, high) in stage.figures.items():
            before = figures.get(name, Range(0, 0))
            figures[name] = Range(before.low + low, before.high + high)
    return RunStage("total", sum(stage.episodes for stage in stages), figures)


def _show_table(stages: Sequence[RunStage]) -> None:
    def cell(stage: RunStage, name: str) -> str:
        if name == "cost" and name not in stage.figures:
            return "-"
        ends = stage.figures.get(name, Range(0, 0))
        return " to ".join(dict.fromkeys(money(n) if name == "cost" else f"{n:,.0f}" for n in ends))

    lines: list[tuple[str, ...]] = [("", "episodes", *_HEADINGS)]
    lines += [(s.name, f"{s.episodes:,}", *(cell(s, name) for name in FIGURES)) for s in stages]
    say(aligned(lines))
