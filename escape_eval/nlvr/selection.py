"""Choosing a prompt on a sample of groups, then scoring it on other groups."""

import json
import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from agents.catalog import agent_class
from agents.options import ModelOptions
from agents.prompts import Prompts
from escape_eval.batch.plan import check_options
from escape_eval.batch.player import takes_rule
from escape_eval.runs import Resources, RunConfig, Summary, execute
from levels.errors import UserError
from levels.nlvr import NlvrLevels
from levels.source import Source

logger = logging.getLogger("escape_eval")

CANDIDATES = Path(__file__).with_name("candidates.toml")
DEFAULT_SAMPLE = 100
SCORED_FOLDER = "scored"


@dataclass(frozen=True)
class PromptCandidate:
    prompt: str
    style: str
    file: Path
    """The prompt as a file for the agent option `prompts`."""
    accuracy: float
    """On the sample."""


@dataclass(frozen=True)
class Selection:
    candidates: tuple[PromptCandidate, ...]
    best: PromptCandidate
    sample: int
    scored: Summary


def select_prompt(
    config: RunConfig,
    folder: Path,
    resources: Resources,
    *,
    candidates: Path = CANDIDATES,
    styles: Sequence[str] = (),
    sample: int = DEFAULT_SAMPLE,
    sample_from: str | None = None,
    progress: bool = False,
) -> Selection:
    """Try each `answer` of `candidates` in each style, and play `config` with the most accurate.

    The sample comes from the last tenth of the groups of `sample_from`, by default of the scored
    split itself. None of those groups is scored. Every run is in `folder`, and can be resumed.
    """
    settings = _settings(config, styles)
    prompts = Prompts(candidates).select([""])
    if prompts["answer"] == Prompts().select(["answer"])["answer"]:
        raise UserError(f"{candidates}: list the candidate prompts as answer = [...]")
    tried, sampled, scored = _apart(config, sample, sample_from)
    found = []
    for number, prompt in enumerate(prompts["answer"], 1):
        file = _write(folder / "prompts" / f"{number}.toml", prompts | {"answer": [prompt]})
        for style, options in settings.items():
            logger.info("trying prompt %d of %d (%s)", number, len(prompts["answer"]), style)
            changes = {"options": options | {"prompts": str(file)}, "indices": sampled}
            place = folder / "sample" / f"{number}-{style}"
            summary = execute(tried.model_copy(update=changes), place, resources, progress=progress)
            if summary.errors:
                raise UserError(
                    f"{summary.errors} episodes failed in {place}, so the prompts cannot be "
                    "compared; the same command tries them again"
                )
            found.append(PromptCandidate(prompt, style, file, summary.strict or 0.0))
    best = max(found, key=lambda candidate: candidate.accuracy)
    changes = {"options": settings[best.style] | {"prompts": str(best.file)}, "indices": scored}
    final = config.model_copy(update=changes)
    summary = execute(final, folder / SCORED_FOLDER, resources, progress=progress)
    return Selection(tuple(found), best, len(sampled), summary)


def _settings(config: RunConfig, styles: Sequence[str]) -> dict[str, dict[str, object]]:
    """The agent's options for each style."""
    if not issubclass(agent_class(config.agent).Options, ModelOptions) or takes_rule(config.agent):
        raise UserError(f"{config.agent} does not ask with one prompt; use multi-image")
    if "prompts" in config.options:
        raise UserError("give the prompts to choose among as --candidates, not as an option")
    settings: dict[str, dict[str, object]] = {}
    for style in styles or [str(config.options.get("style", "direct"))]:
        settings[style] = {**config.options, **({"style": style} if styles else {})}
        check_options(config.model_copy(update={"options": settings[style]}))
    return settings


def _apart(
    config: RunConfig, size: int, sample_from: str | None
) -> tuple[RunConfig, tuple[int, ...], tuple[int, ...]]:
    """The sample's config and indices, and the indices that may be scored."""
    levels = config.open_levels()
    if not isinstance(levels, NlvrLevels):
        raise UserError("name a split of the corpus with --nlvr FOLDER")
    pool, tried = levels, config.model_copy(update={"episodes": None})
    if sample_from is not None:
        pool = NlvrLevels(sample_from)
        tried = tried.model_copy(update={"source": Source(path=sample_from)})
    # Spread over the groups, since the images of one tell much the same.
    rng = random.Random(config.seed)
    rounds = zip_longest(*(rng.sample(group, len(group)) for group in pool.apart))
    spread = tuple(index for index in chain(*rounds) if index is not None)
    free = tried.model_copy(update={"indices": spread[: 4 * size]}).planned(pool)
    if len(free) < size:
        raise UserError(f"the groups kept apart have {len(free)} images to sample, not {size}")
    taken = {pool.families[group] for group in pool.apart}
    scored = [i for group in levels.groups if levels.families[group] not in taken for i in group]
    if not scored:
        raise UserError("no group is left to score beside the sample")
    config.model_copy(update={"indices": tuple(scored)}).planned(levels)
    return tried, tuple(free[:size]), tuple(scored)


def _write(file: Path, prompts: dict[str, list[str]]) -> Path:
    """A JSON list of texts is valid TOML too."""
    usual = Prompts().select([""])
    text = "".join(
        f"{name} = {json.dumps(texts, ensure_ascii=False)}\n"
        for name, texts in prompts.items()
        if texts != usual[name]
    )
    if file.exists() and file.read_text("utf-8") != text:
        raise UserError(f"{file} holds another prompt; choose another folder")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file
