import json
import subprocess
import sys
from pathlib import Path

from PIL import Image

from escape_eval.cli import main

ROOT = Path(__file__).parents[2]
SUITE = "tests.runs.players:TINY"
FAULTY = "tests.runs.players:Faulty"
READER = "tests.runs.players:Reader"


def arguments(out, *more, agent=FAULTY):
    levels = [] if {"--suite", "--levels"} & set(more) else ["--suite", SUITE]
    return [*map(str, ["run", "--agent", agent, *levels, "--image-size", 32, "--out", out, *more])]


def run(out, *more, agent=FAULTY):
    return main(arguments(out, *more, agent=agent))


def start(out, *more, agent=FAULTY, **options):
    """The same run in a process of its own."""
    command = [sys.executable, "-m", "escape_eval", *arguments(out, *more, agent=agent)]
    return subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, **options)


def read(folder, name="summary.json"):
    return json.loads((folder / name).read_text())


def logged(folder):
    """Every line of the log, without the one field that depends on the clock."""
    lines = (folder / "episodes.jsonl").read_text().splitlines()
    return [json.loads(line) | {"seconds": 0} for line in lines]


def results(folder):
    return logged(folder), read(folder)


def complaint(capsys):
    """The last line on stderr, which must hold no traceback or escape code anywhere."""
    text = capsys.readouterr().err
    assert "Traceback" not in text and "\x1b" not in text
    return text.splitlines()[-1]


def write_levels(folder, count):
    for number in range(count):
        room = folder / f"room{number}"
        room.mkdir(parents=True)
        for scene, shade in enumerate([10, 100], 1):
            Image.new("RGB", (8, 8), (shade, number, 0)).save(room / f"scene{scene}.png")
        level = {"task": "password", "question": f"Code of room {number}?", "answer": "1111"}
        (room / "level.json").write_text(json.dumps(level))
    return folder
