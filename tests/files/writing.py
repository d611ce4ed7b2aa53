"""Small level files, written as a user would."""

import json
from pathlib import Path

from PIL import Image

from levels import load_levels

SAMPLES = Path(__file__).parents[1] / "samples" / "levels-v1"
CODE = {"task": "password", "question": "What is the 4-digit code?", "answer": "2536"}


def write_level(folder, fields=CODE, scenes=("scene1.png", "scene2.jpg", "scene3.png")):
    """`fields` may be the file's text. Scene n is grey of shade 10 * n."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(scenes, 1):
        Image.new("RGB", (6, 4), (10 * number,) * 3).save(folder / name)
    text = fields if isinstance(fields, str) else json.dumps(fields)
    (folder / "level.json").write_text(text, encoding="utf-8")
    return folder


def read_level(folder, fields=CODE, **more):
    return load_levels(write_level(folder, fields, **more))[0]


def read_table(folder, text, columns=None, name="table.csv", encoding="utf-8"):
    for picture in ("a.png", "b.png"):
        (folder / "pictures").mkdir(exist_ok=True)
        (folder / "pictures" / picture).write_bytes(
            (SAMPLES / "tables/pictures" / picture).read_bytes()
        )
    (folder / name).write_bytes(text.encode(encoding))
    return load_levels(folder / name, columns)


def contents(levels):
    return [(level.id, level.fingerprint()) for level in levels]
