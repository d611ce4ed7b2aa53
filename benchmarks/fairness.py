"""A blind fairness check: export levels for a solver who has not seen the code, then mark it.

    python -m benchmarks.fairness export cpvqa cpvqa,decoys=1 cvqa --out PACK --key key.json
    python -m benchmarks.fairness score PACK/answers.json --key key.json

The pack has a folder for each level, with a shuffled number for its name. It holds question.txt,
which is what a player is told, and sheet.png, which is every view. The solver writes
{"folder": {"answer": "...", "remark": "..."}}. Keep the key out of the solver's reach.
"""

import argparse
import json
import math
import random
from collections import defaultdict
from pathlib import Path

import gymnasium as gym
from PIL import Image

from escape_env.scoring import score_reply
from levels import Question, Solution, UserError, load_suite, render
from levels.art import draw_text
from levels.files.text import parse_json, read_text
from levels.picture import DEFAULT_SIZE, LETTERBOX_COLOUR
from levels.question import KEYED_TASKS

GAP, CAPTION = 8, 36
MAX_BYTES = 50_000_000


def group_of(level, tag):
    return level.task if level.task in KEYED_TASKS else dict(level.tags).get(tag, level.task)


def choose(specs, settings):
    """Levels of each group, as (spec, index, level). Specs of one suite take turns."""
    by_suite = defaultdict(list)
    for spec in specs:
        by_suite[spec.partition(",")[0]].append(spec)
    for turns in by_suite.values():
        levels = load_suite(turns[0], "train", settings.pool)
        found = defaultdict(lambda: defaultdict(list))
        for index, level in enumerate(levels):
            found[group_of(level, settings.by)][dict(level.tags).get(settings.mix)].append(index)
        for kinds in found.values():
            # The first level of each kind, then the second of each. The hardest kinds lead.
            queue = sorted(
                (rank, place, index)
                for place, kind in enumerate(sorted(kinds, key=str, reverse=True))
                for rank, index in enumerate(kinds[kind])
            )
            for turn, (_, _, index) in enumerate(queue[: settings.each]):
                spec = turns[turn % len(turns)]
                yield spec, index, load_suite(spec, "train", settings.pool)[index]


def sheet_of(level):
    columns = math.ceil(math.sqrt(len(level.views)))
    across, down = DEFAULT_SIZE + GAP, DEFAULT_SIZE + CAPTION
    size = columns * across - GAP, math.ceil(len(level.views) / columns) * down
    sheet = Image.new("RGB", size, LETTERBOX_COLOUR)
    for place, view in enumerate(level.views):
        x, y = place % columns * across, place // columns * down
        name = f"{view.name} ({view.label})" if view.label else view.name
        draw_text(sheet, (x + DEFAULT_SIZE / 2, y + CAPTION / 2 + 3), name, 24, "#ffffff")
        sheet.paste(render(view.picture), (x, y + CAPTION))
    return sheet


def export(settings):
    if settings.out.exists() and any(settings.out.iterdir()):
        raise UserError(f"{settings.out} is not empty")
    if settings.key.resolve().is_relative_to(settings.out.resolve()):
        raise UserError("the key must lie outside the pack")
    chosen = list(choose(settings.suites, settings))
    if not all(level.is_single_question for _, _, level in chosen):
        raise UserError("a pack takes only levels that ask one question")
    random.Random(0).shuffle(chosen)
    key = {}
    for number, (spec, index, level) in enumerate(chosen, 1):
        folder = settings.out / f"{number:03d}"
        folder.mkdir(parents=True)
        with gym.make("EscapeRoom-v0", suite=spec, split="train") as env:
            told = env.reset(options={"level": index})[0]["text"]
        (folder / "question.txt").write_text(told + "\n", encoding="utf-8")
        sheet_of(level).save(folder / "sheet.png")
        key[folder.name] = {
            "id": level.id,
            "group": group_of(level, settings.by),
            "tags": dict(level.tags),
            "question": level.exit.question.model_dump(mode="json"),
            "solution": level.exit.solution.model_dump(mode="json"),
        }
    settings.key.parent.mkdir(parents=True, exist_ok=True)
    settings.key.write_text(json.dumps(key, indent=1), encoding="utf-8")
    print(f"{len(key)} levels in {settings.out}; the key is {settings.key}")


def score(settings):
    answers = parse_json(read_text(settings.answers, MAX_BYTES))
    key = json.loads(read_text(settings.key, MAX_BYTES))
    if unknown := sorted(set(answers) - set(key)):
        raise UserError(f"{settings.answers}: the pack has no folder {unknown[0]!r}")
    marks = defaultdict(list)
    for folder, entry in key.items():
        given, solution = answers.get(folder, {}), Solution(**entry["solution"])
        reply = str(given.get("answer", ""))
        right = score_reply(reply, Question(**entry["question"]), solution).strict
        marks[entry["group"]].append(right)
        if not right:
            print(f"WRONG {folder} {entry['id']}: {reply!r}, not {solution.model_reply()!r}")
        if given.get("remark"):
            print(f"remark {folder} {entry['group']}: {given['remark']!r}")
    for group, rights in sorted(marks.items()):
        print(f"{group}: {sum(rights)} of {len(rights)}")
    print(f"all: {sum(map(sum, marks.values()))} of {len(key)}")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    out = commands.add_parser("export")
    out.add_argument("suites", nargs="+", help="with dials, if any: cpvqa,decoys=1")
    out.add_argument("--out", type=Path, required=True, help="a new or empty folder")
    out.add_argument("--by", default="mechanism", help="the tag that groups levels")
    out.add_argument("--mix", default="clues", help="the tag to vary within a group")
    out.add_argument("--each", type=int, default=3, help="levels of each group")
    out.add_argument("--pool", type=int, default=600, help="train levels to choose from")
    mark = commands.add_parser("score")
    mark.add_argument("answers", type=Path)
    for command, run in ((out, export), (mark, score)):
        command.add_argument("--key", type=Path, required=True)
        command.set_defaults(run=run)
    settings = parser.parse_args(arguments)
    try:
        settings.run(settings)
    except (UserError, ValueError) as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    main()
