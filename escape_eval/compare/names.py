"""Short names that still tell each run from the others."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from escape_eval.runs import Run
from escape_eval.store.matching import PLAYED
from levels.suite import versioned


@dataclass(frozen=True)
class RunNames:
    agent: str
    """With any setting in which it differs from a namesake."""
    model: str
    captioner: str
    levels: str
    run: str = ""
    """The agent, with its models if the runs have different ones."""


def name_runs(runs: Sequence[Run]) -> list[RunNames]:
    """No two runs get the same `run` and `levels`."""
    models = _model_names({spec.name for run in runs for spec in run.config.specs})
    names = [
        RunNames(
            agent=run.config.agent_label,
            model=models[run.config.model.name] if run.config.model else "",
            captioner=models[run.config.captioner.name] if run.config.captioner else "",
            levels=levels_name(run),
        )
        for run in runs
    ]
    namesakes: defaultdict[RunNames, list[int]] = defaultdict(list)
    for place, name in enumerate(names):
        namesakes[replace(name, levels="")].append(place)
    for places in namesakes.values():
        settings = [_settings(runs[place]) for place in places]
        for place, own in zip(places, settings, strict=True):
            differing = [key for key in own if any(own[key] != s.get(key) for s in settings)]
            names[place] = _extended(names[place], *(f"{key}={own[key]}" for key in differing))
    for label in (lambda run: run.folder.resolve().name, lambda run: run.folder):
        taken = Counter(names)
        if len({(name, label(run)) for name, run in zip(names, runs, strict=True)}) == len(runs):
            names = [
                _extended(name, f"({label(run)})") if taken[name] > 1 else name
                for name, run in zip(names, runs, strict=True)
            ]
    several_models = len({name.model for name in names} - {""}) > 1
    several_captioners = len({name.captioner for name in names if name.model}) > 1
    return [_with_run_name(name, several_models, several_captioners) for name in names]


def _extended(name: RunNames, *words: str) -> RunNames:
    return replace(name, agent=" ".join([name.agent, *words]))


def _with_run_name(name: RunNames, model: bool, captioner: bool) -> RunNames:
    parts = [name.agent, name.model * model, name.captioner * captioner]
    return replace(name, run=" / ".join(filter(None, parts)))


def _model_names(names: set[str]) -> dict[str, str]:
    short = {name: name.partition(":")[2].rstrip("/").rpartition("/")[2] or name for name in names}
    taken = Counter(short.values())
    return {name: brief if taken[brief] == 1 else name for name, brief in short.items()}


def levels_name(run: Run, without: str = "") -> str:
    """`without` is a dial to leave out."""
    source = run.config.source
    if source.suite is None:
        return PurePath(source.path or "").name or "levels"
    levels, dials = run.record.levels, sorted(run.record.set_dials.items())
    suite = versioned(str(levels["suite"]), levels.get("version", 1))
    name = ",".join([suite, *(f"{dial}={value}" for dial, value in dials if dial != without)])
    name += " (rated)" if run.config.rated else ""
    return name if source.split == "test" else f"{name} ({source.split})"


def _settings(run: Run) -> dict[str, Any]:
    config, rule = run.config, run.record.rule or {}
    found = config.model_dump(include=PLAYED)
    found |= {"alpha": rule.get("alpha"), "rule": rule.get("kind"), "score": rule.get("score")}
    if config.model:
        found |= config.model.model_dump(include={"dtype", "max_images"})
        found["adapter"] = config.model.adapter and PurePath(config.model.adapter).name
        found["revision"] = run.record.model and run.record.model.revision[:8]
    return {name: value for name, value in found.items() if value not in (None, "")}
