import runpy
from pathlib import Path

from escape_eval.cli import main

ROOT = Path(__file__).parents[2]


def escape(*words):
    return main([str(word) for word in words])


def example(name):
    return runpy.run_path(str(ROOT / "examples" / f"train_{name}.py"))["train"]
