"""Whether the stop rule pays for itself on a real model: CPU time, API cost, looks, and its bound.

    python -m benchmarks.explorer tune --out runs/explorer
    python -m benchmarks.explorer targets --out runs/explorer
    python -m benchmarks.explorer options --out runs/explorer
    python -m benchmarks.explorer zooms --out runs/explorer
    python -m benchmarks.explorer bounds --out runs/explorer

Each prints its tables in Markdown and saves them in the folder. The same command resumes.

The plain model cannot tell from afar where to look, so `tune` teaches it that on train rooms, and
shows how it then does on others. `multi-image` plays the plain model. `targets` comes next, since
it times work on images that no cache holds. The other parts reuse its encoded images and replies,
so they count images and tokens and report no time. Time is this process's CPU time on one thread,
with drawing the rooms and without loading the model.
"""

import argparse
import json
import re
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

from agents import Decoding, ImagePart, ModelSpec, ScoreRule, make_agent
from agents.scouting import GLANCE_SIZE
from agents.tuning.settings import TuneSettings
from conformal import StopRule
from escape_env import EscapeRoomEnv
from escape_eval.calibration import audit_recording, calibrate
from escape_eval.calibration.table import audit_cells
from escape_eval.episode import play_episode
from escape_eval.intervals import mean_interval
from escape_eval.runs import CalibrationSettings, Resources, RunConfig, execute, read_run
from escape_eval.tuning.launch import Base
from escape_eval.tuning.launch import tune as tune_adapter
from escape_eval.tuning.shares import Sizes
from levels.source import Source

MODELS = ("HuggingFaceTB/SmolVLM-256M-Instruct", "HuggingFaceTB/SmolVLM-500M-Instruct")
SUITE, SIZE, ALPHA, EXPLORER = "scenes,rung=1,places=20", 384, 0.1, "conformal-explorer"
SETTINGS, PROMPTS = {"variants": 2, "screen": 0.9}, 'glance = "Clue?"\n'
"""Beyond the preset. A tuned model needs no long prompt, and text is much of the cost. In the
validation rooms it was at most 55% sure of its misreadings, and at least 98% of the rest."""
CACHED, OUTPUT = 0.1, 4
"""The price of a token, where one of input costs 1."""
# Tokens for a view and for a cut-out. The first are SmolVLM's, with the three that frame an image.
OWN = ((SIZE // 64) ** 2 + 3, (GLANCE_SIZE // 64) ** 2 + 3)
TARIFFS = {
    "the model's own tokens": OWN,
    "255 tokens a view, by area": (255, 255 * (GLANCE_SIZE / SIZE) ** 2),
    "255 tokens an image of any size": (255, 255),
}
WITHOUT = {
    "without `glance`": {"glance": None},
    "without `screen`": {"screen": None},
    "without `keep`": {"keep": None},
    "without `zooms`": {"zooms": 0},
    "without any of the four": {"glance": None, "screen": None, "keep": None, "zooms": 0},
}
SMALL_PRINT = "scenes,rung=1,places=4,fineness=1"
# From hard to easy. For each model, the first on which it is right often enough in train rooms.
RUNGS = (
    "scenes,rung=2,mechanism=written_code,places=4,lookalikes=1",
    "scenes,rung=2,mechanism=written_code,places=4,lookalikes=2",
    "scenes,rung=1,places=5",
)
_IMAGE = re.compile(r"<image .*>")


class Study:
    def __init__(self, settings):
        self.settings, self.out, self.tables = settings, settings.out.absolute(), []
        self.adapter, self.prompts = self.out / "adapter", self.out / "prompts.toml"
        self.prompts.write_text(PROMPTS)

    @contextmanager
    def clock(self, name):
        started = time.process_time()
        try:
            yield
        finally:
            with (self.out / f"{name}.seconds").open("a") as file:
                print(time.process_time() - started, file=file)

    def encoder_clock(self):
        from transformers import Idefics3VisionTransformer as Encoder

        return patch.object(Encoder, "forward", self.clock("encoder")(Encoder.forward))

    def seconds(self, name):
        return sum(map(float, (self.out / f"{name}.seconds").read_text().split()))

    def config(self, agent, suite, options=None, model=None, cached=True, **fields):
        """The explorer has the adapter, unless a `model` is named."""
        tuned = agent == EXPLORER and model is None
        options = (SETTINGS if agent == EXPLORER else {}) | (options or {})
        spec = ModelSpec(
            name=f"hf:{model or self.settings.models[0]}",
            dtype=self.settings.dtype,
            adapter=str(self.adapter) if tuned else None,
            cache=self.out / "cache" if cached else None,
        )
        return RunConfig(
            agent=agent,
            options=options | ({"prompts": str(self.prompts)} if tuned else {}),
            model=spec,
            source=Source(suite=suite, split=self.settings.split),
            image_size=SIZE,
            **fields,
        )

    def record(self, name, config, rooms, split="calibration", alpha=ALPHA):
        settings = CalibrationSettings(rooms=rooms, alpha=alpha)
        config = config.model_copy(update={"calibration": settings})
        with Resources() as resources:
            return calibrate(config, self.out / name, resources, split=split, progress=True)

    def play(self, name, config, timed=False):
        """The episodes by level, and with `timed` each one's CPU seconds."""
        folder, log = self.out / name, self.out / f"{name}.cpu.jsonl"
        with Resources() as resources:
            if timed:
                noise = np.random.default_rng().integers(256, size=(64, 64, 3), dtype=np.uint8)
                backend = resources.backend(config.model)
                backend.generate([ImagePart(noise)], ["Ready?"], Decoding(max_tokens=1))
                config.make_env(config.open_levels()).reset(seed=0)
            last = [time.process_time()]

            def note(episode):
                last.append(time.process_time())
                with log.open("a") as file:
                    print(json.dumps([episode.index, last[-1] - last[-2]]), file=file)

            summary = execute(
                config, folder, resources, on_episode=note if timed else None, progress=True
            )
        if summary.errors:
            raise SystemExit(f"{summary.errors} episodes in {folder} failed; repeat the command")
        episodes = sorted(read_run(folder).episodes(), key=lambda episode: episode.index)
        if not timed:
            return episodes
        seconds = dict(map(json.loads, log.read_text().splitlines()))
        # A kill between an episode's two records loses its time, and that room is left out.
        return episodes, np.array([seconds.get(episode.index, np.nan) for episode in episodes])

    def stopping(self, name, suite, options, known, rooms, timed=False, model=None):
        """Calibrate the explorer with these options, and play it."""
        alpha = max(ALPHA, 1 / (known + 1))
        self.record(
            f"{name}-calibration", self.config(EXPLORER, suite, options, model), known, alpha=alpha
        )
        rule = CalibrationSettings(file=str(self.out / f"{name}-calibration"), alpha=alpha)
        fields = {"cached": not timed, "episodes": rooms, "calibration": rule}
        return self.play(name, self.config(EXPLORER, suite, options, model, **fields), timed)

    def table(self, title, headings, rows):
        lines = [headings, ["---"] * len(headings), *rows]
        self.tables.append("\n".join([title, "", *(f"| {' | '.join(row)} |" for row in lines)]))
        print(self.tables[-1], end="\n\n", flush=True)

    def costs(self, episodes, tariff=OWN):
        return np.array([cost(episode, tariff, self.settings.models[0]) for episode in episodes])


@cache
def _tokenizer(model):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(model)


def cost(episode, tariff, model):
    """A request's start is cached as far as an earlier one of the episode had the same context."""
    total, sent = 0.0, set()

    def size(part, tariff):
        if _IMAGE.fullmatch(part):
            return tariff[", part " in part]
        return len(_tokenizer(model).tokenize(part))

    for call in episode.calls:
        sizes = [size(part, tariff) for part in call.context]
        more = sum(sizes) - sum(size(part, OWN) for part in call.context)
        starts = [call.context[:n] for n in range(1, len(sizes) + 1)]
        for reply in call.replies:
            cached = sum(tokens for tokens, s in zip(sizes, starts, strict=True) if s in sent)
            total += reply.prompt_tokens + more - (1 - CACHED) * cached
            total += OUTPUT * reply.completion_tokens
            sent.update(starts)
    return total


def encoded(episode):
    """The different images that the model got, in whole views."""
    images = {part for call in episode.calls for part in call.context if _IMAGE.fullmatch(part)}
    return sum((GLANCE_SIZE / SIZE) ** 2 if ", part " in part else 1 for part in images)


def listed_looks(episode):
    """The fewest that a player needs who goes in listed order, and stops at the evidence."""
    (lock,) = episode.locks
    return min(max(map(episode.scenes.index, views)) for views in lock.solution.evidence)


def share(values, bounds=(0, 1)):
    found = mean_interval([float(value) for value in values], bounds=bounds)
    return f"{100 * found.value:.1f} ({100 * found.low:.0f} to {100 * found.high:.0f})"


def ratio(ours, theirs):
    """Of the means, in percent, with a paired bootstrap over rooms."""
    pairs = np.array([ours, theirs], dtype=float)
    pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
    draws = np.random.default_rng(0).integers(pairs.shape[1], size=(10_000, pairs.shape[1]))
    low, high = np.percentile(100 * np.divide(*pairs[:, draws].mean(axis=2)), [2.5, 97.5])
    return f"{100 * np.divide(*pairs.mean(axis=1)):.0f} ({low:.0f} to {high:.0f})"


def repaid(outlay, ours, theirs):
    saving = np.nanmean(theirs) - np.nanmean(ours)
    return f"{np.ceil(outlay / saving):.0f}" if saving > 0 else "never"


BEHAVIOUR = ["Agent", "Score %", "Wrong commits %", "Looks", "Images encoded", "Requests", "Cost"]


def behaviour(study, name, episodes):
    requests = [sum(len(call.prompts) for call in episode.calls) for episode in episodes]
    means = ([e.looks for e in episodes], [*map(encoded, episodes)], requests)
    return [
        name,
        share(episode.score for episode in episodes),
        share(e.wrong_commit for e in episodes) if any(e.reason for e in episodes) else "",
        *(f"{np.mean(values):.1f}" for values in means),
        f"{study.costs(episodes).mean():,.0f}",
    ]


def tune(study):
    settings = study.settings
    with study.clock("tuning"):
        tune_adapter(
            Base(name=f"hf:{settings.models[0]}", feature_cache=study.out / "cache" / "features"),
            Source(suite=SUITE, split="train"),
            Sizes(training=settings.tuning_rooms, validation=settings.validation_rooms),
            TuneSettings(
                styles=("glance",),
                options={"prompts": str(study.prompts)},
                all_prompts=True,
                image_size=SIZE,
                epochs=settings.epochs,
                batch_size=1,
                learning_rate=0.001,
            ),
            study.adapter,
            checkpoint_every=20,
        )
    # The validation rooms are the split's first. A fixed threshold saves a calibration here.
    config, rule = study.config(EXPLORER, SUITE), ScoreRule(StopRule([0.0] * 9), "floored")
    env = EscapeRoomEnv(SUITE, "train", image_size=SIZE)
    with Resources() as resources:
        agent = make_agent(EXPLORER, resources.backend(config.model), rule=rule, **config.options)
        episodes = [play_episode(env, agent, n) for n in range(settings.validation_rooms)]
    title = f"On {len(episodes)} train rooms that it did not learn, committing above one half"
    study.table(title, BEHAVIOUR, [behaviour(study, EXPLORER, episodes)])


def targets(study):
    known, rooms = study.settings.calibration_rooms, study.settings.rooms
    everything = study.config("multi-image", SUITE, episodes=rooms, calibration=None)
    everything, their_time = study.play("multi-image", everything, timed=True)
    alpha = max(ALPHA, 1 / (known + 1))
    with study.clock("calibration"):  # `stopping` then finds it finished.
        study.record("explorer-calibration", study.config(EXPLORER, SUITE), known, alpha=alpha)
    with study.encoder_clock():
        ours, our_time = study.stopping("explorer", SUITE, {}, known, rooms, timed=True)
    runs = {"`multi-image`": everything, EXPLORER: ours}
    title = f"{SUITE}: {rooms} {study.settings.split} rooms, {known} to calibrate, alpha {alpha:g}"
    title += f". The explorer takes {np.nansum(our_time) / study.seconds('encoder'):.2f} times"
    title += " the time of its vision encoder"
    study.table(title, BEHAVIOUR, [behaviour(study, *run) for run in runs.items()])

    recorded = list(read_run(study.out / "explorer-calibration").episodes())
    spent = {"CPU seconds": (study.seconds("calibration"), our_time, their_time)}
    both = study.seconds("calibration") + study.seconds("tuning")
    spent["The same, with the tuning to repay too"] = (both, our_time, their_time)
    for name, tariff in TARIFFS.items():
        before, *costs = (study.costs(each, tariff) for each in (recorded, ours, everything))
        spent[f"Cost at {name}"] = (before.sum(), *costs)
    rows = [
        [name, *(f"{np.nanmean(each):,.1f}" for each in both), ratio(*both), repaid(first, *both)]
        for name, (first, *both) in spent.items()
    ]
    looks = [[episode.looks for episode in ours], [*map(listed_looks, ours)]]
    rows.append(["Looks", *(f"{np.mean(each):.1f}" for each in looks), ratio(*looks), ""])
    gain = share((a.score - b.score for a, b in zip(ours, everything, strict=True)), (-1, 1))
    title = f"Against `multi-image`, and for looks the listed order. Score gain, in points: {gain}"
    study.table(title, ["Measure", "Explorer", "Rival", "Ratio %", "Repaid after episodes"], rows)


def options(study):
    if not (study.out / "targets.md").exists():
        raise SystemExit("finish `targets` first: this would fill the caches that it is timed with")
    known, rooms = study.settings.option_calibration_rooms, study.settings.option_rooms
    rows = []
    for number, (name, changes) in enumerate({EXPLORER: {}, **WITHOUT}.items()):
        episodes = study.stopping(f"option{number}", SUITE, changes, known, rooms)
        rows.append(behaviour(study, name, episodes))
    plain = study.settings.models[0]
    episodes = study.stopping("plain", SUITE, {"zooms": 0}, known, rooms, model=plain)
    rows.append(behaviour(study, "without the adapter or `zooms`", episodes))
    study.table(f"What each option buys: {rooms} rooms, {known} to calibrate", BEHAVIOUR, rows)


def zooms(study):
    """The adapter has learnt no zooming, so the plain model plays. It explores to the end."""
    rows, rooms, plain = [], study.settings.zoom_rooms, study.settings.models[0]
    for depth in (0, 1):
        fields = {"episodes": rooms, "calibration": None}
        config = study.config(EXPLORER, SMALL_PRINT, {"zooms": depth}, plain, **fields)
        rows.append(behaviour(study, f"`zooms={depth}`", study.play(f"zooms{depth}", config)))
    study.table(f"{SMALL_PRINT}: {rooms} rooms", BEHAVIOUR, rows)


def bounds(study):
    """With no screen and no floor, so that the rule alone keeps wrong answers back."""
    rows, rooms, changes = [], study.settings.audit_rooms, {"screen": None, "zooms": 0, "glance": 0}
    for model in study.settings.models:
        name, tried = model.rpartition("/")[2], {}
        for number, suite in enumerate(RUNGS):
            config = study.config(EXPLORER, suite, changes, model)
            train = study.record(f"{name}-train{number}", config, study.settings.probes, "train")
            tried[suite] = np.mean([room.ending.correct for room in train.rooms])
            if 0.4 <= tried[suite] <= 0.8:
                break
        suite = min(tried, key=lambda suite: abs(tried[suite] - 0.6))
        config = study.config(EXPLORER, suite, changes, model)
        recording = study.record(f"{name}-audit", config, rooms, alpha=max(0.05, 1 / (rooms + 1)))
        report = audit_recording(recording, rules=["episode"], score="probability")
        shown = [row for row in report.rows if not row.rule[0].isdigit()]
        for row, cells in zip(shown, map(audit_cells, shown), strict=True):
            where = f"{name}, {suite}" if row is shown[0] else ""
            rows.append([where, *cells[:3], *cells[4:6], f"{row.cost.value:,.0f}", cells[-1]])
    headings = ["Rooms", "Rule", "alpha", "Wrong commits %", "Accuracy %", "Looks", "Tokens"]
    study.table(f"1,000 resplits of {rooms} rooms into halves", [*headings, "Promise"], rows)


def main():
    parts = {part.__name__: part for part in (tune, targets, options, zooms, bounds)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--models", nargs="+", default=MODELS, help="only `bounds` takes several")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--split", default="test", help="train, for a trial")
    parser.add_argument("--tuning-rooms", type=int, default=40)
    parser.add_argument("--validation-rooms", type=int, default=8)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--rooms", type=int, default=100)
    parser.add_argument("--calibration-rooms", type=int, default=19)
    parser.add_argument("--option-rooms", type=int, default=20)
    parser.add_argument("--zoom-rooms", type=int, default=10)
    parser.add_argument("--option-calibration-rooms", type=int, default=9)
    parser.add_argument("--probes", type=int, default=10, help="train rooms to choose a rung on")
    parser.add_argument("--audit-rooms", type=int, default=60)
    settings = parser.parse_args()
    import torch

    torch.set_num_threads(1)
    settings.out.mkdir(parents=True, exist_ok=True)
    parts[settings.part](study := Study(settings))
    (settings.out / f"{settings.part}.md").write_text("\n\n".join(study.tables) + "\n")


if __name__ == "__main__":
    main()
