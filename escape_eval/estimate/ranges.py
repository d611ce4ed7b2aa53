"""Play a few levels with stand-ins that are as cheap and as dear as a model can be."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from agents.backends import Price, Reply
from agents.catalog import agent_class
from agents.rules import calibrates_on
from agents.trace import Assessment, Verdict
from escape_eval.batch.plan import make_plan
from escape_eval.batch.player import Player, takes_rule
from escape_eval.calibration import load_calibration
from escape_eval.calibration.recording import rule_spec
from escape_eval.estimate.stand_in import Manner, StandIn
from escape_eval.runs import Resources, RunConfig
from escape_eval.store.families import split_families
from levels.errors import LevelError, UserError
from levels.schema import Level

SAMPLED_LEVELS = 5
FIGURES = ("requests", "images", "input", "output", "cost")
# The most that the probes of one server take, with every doubtful request repeated.
_PROBE = Counter(requests=40, images=3, input=5_000, output=1_500)


class Range(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class RunStage:
    name: str
    episodes: int
    figures: dict[str, Range]
    """By the names in `FIGURES`, and the most that thinking adds as "thinking cost"."""


class _AtOnce:
    def decide(self, assessment: Assessment, seed: int) -> Verdict:
        return Verdict(commit=True, confidence=1.0)


def estimate_run(config: RunConfig, image_tokens: int | None = None) -> list[RunStage]:
    """For a run from its start, with nothing in the reply cache."""
    levels, indices = _planned(config, image_tokens)
    settings = config.calibration if takes_rule(config.agent) else None
    stages = _probes(config)
    if settings and settings.file is not None:
        free = config.held_out(levels).apart_from(load_calibration(settings.file).set_aside)
        indices = config.planned(levels, free)
    elif settings and (settings.rooms or calibrates_on(agent_class(config.agent)) != "votes"):
        stages.append(_calibration(config, levels, indices, image_tokens))
        if config.source.suite is None:
            shares = split_families(config.held_out(levels).families(), settings.rooms)
            indices = config.planned(levels, [index for f in shares["test"] for index in f])
    rules = [None, _AtOnce()] if settings else [None]
    return [*stages, _stage("play", config, levels, indices, len(indices), rules, image_tokens)]


def estimate_calibration(config: RunConfig, image_tokens: int | None = None) -> list[RunStage]:
    if not takes_rule(config.agent):
        raise UserError(f"the agent {config.agent} has no stop rule to calibrate")
    levels, indices = _planned(config, image_tokens)
    return [*_probes(config), _calibration(config, levels, indices, image_tokens)]


def _planned(config: RunConfig, image_tokens: int | None) -> tuple[Sequence[Level], Sequence[int]]:
    """This also raises what the real run would, short of loading its models."""
    if image_tokens is not None and image_tokens < 0:
        raise UserError(f"an image takes 0 tokens or more, not {image_tokens}")
    models = {spec.name: StandIn(spec, "quick", image_tokens) for spec in config.specs}
    plan = make_plan(config, Resources(backends=models))
    return plan.levels, plan.indices


def _probes(config: RunConfig) -> list[RunStage]:
    high: Counter[str] = Counter()
    for spec in {spec.name: spec for spec in config.specs}.values():
        if spec.name.startswith("openai:"):
            high.update(_priced(_PROBE, spec.price))
    return [RunStage("probe", 0, {name: Range(0, high[name]) for name in high})] if high else []


def _calibration(
    config: RunConfig, levels: Sequence[Level], indices: Sequence[int], image_tokens: int | None
) -> RunStage:
    settings = config.calibration
    assert settings is not None
    if config.source.suite is None:
        rooms = len(
            split_families(config.held_out(levels).families(), settings.rooms)["calibration"]
        )
    else:
        rooms = rule_spec(settings).rooms_to_record(settings.rooms)
    return _stage("calibration", config, levels, indices, rooms, [None], image_tokens)


def _stage(
    name: str,
    config: RunConfig,
    levels: Sequence[Level],
    indices: Sequence[int],
    episodes: int,
    rules: Sequence[Any],
    image_tokens: int | None,
) -> RunStage:
    # The first levels, since a suite takes its kinds of puzzle in turn.
    sample = indices[:SAMPLED_LEVELS]
    trials: list[tuple[Manner, Any]] = [("unreadable", None), ("wandering", None)]
    trials += [("quick", rule) for rule in rules]
    each = []
    for index in sample:
        try:
            played = [_trial(config, levels, index, *trial, image_tokens) for trial in trials]
        except LevelError:
            continue
        names = {figure for ends in played for figure in ends[1]}
        each.append(
            {
                figure: Range(min(t[0][figure] for t in played), max(t[1][figure] for t in played))
                for figure in names
            }
        )
    figures = {}
    for figure in {figure for level in each for figure in level}:
        lows, highs = zip(*(level.get(figure, Range(0, 0)) for level in each), strict=True)
        if name == "play" and episodes == len(each):
            figures[figure] = Range(sum(lows), sum(highs))
        else:
            figures[figure] = Range(episodes * min(lows), episodes * max(highs))
    return RunStage(name, episodes, figures)


def _trial(
    config: RunConfig,
    levels: Sequence[Level],
    index: int,
    manner: Manner,
    rule: Any,
    image_tokens: int | None,
) -> tuple[Counter[str], Counter[str]]:
    models = {spec.name: StandIn(spec, manner, image_tokens) for spec in config.specs}
    for model in models.values():
        model.start(levels[index])
    # Given the true codes, an agent gets to every lock of a whole room.
    guided = config.model_copy(update={"guided": rule is None and takes_rule(config.agent)})
    episode = Player(guided, levels, lambda spec: models[spec.name], rule).play(index)
    if episode.error is not None:
        raise UserError(f"a dry run of {episode.level} failed: {episode.error}")
    low: Counter[str] = Counter()
    high: Counter[str] = Counter()
    for spec in {spec.name: spec for spec in config.specs}.values():
        low.update(_priced(models[spec.name].counts.low, spec.price))
        high.update(_priced(models[spec.name].counts.high, spec.price))
    return low, high


def _priced(counts: Counter[str], price: Price | None) -> dict[str, Any]:
    if price is None:
        return dict(counts)
    tokens = Reply(text="", prompt_tokens=counts["input"], completion_tokens=counts["output"])
    thinking = Reply(text="", completion_tokens=counts["thinking"])
    return {**counts, "cost": price.of(tokens), "thinking cost": price.of(thinking)}
