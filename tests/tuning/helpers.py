import json

from escape_eval.cli import main

COLOURS = "cpvqa,mechanism=colour_order,clues=2"
SMALL = {"--suite": COLOURS, "--rooms": 3, "--validation-rooms": 1, "--batch-size": 2, "--rank": 2}


def escape(*words):
    return main([str(word) for word in words])


def tune(model, out, *more):
    """A small run, whose flags `more` overrides."""
    taken = {*more, *(["--suite", "--rooms"] if {"--levels", "--nlvr"} & set(more) else [])}
    small = [word for pair in SMALL.items() if pair[0] not in taken for word in pair]
    return escape("tune", "--model", f"hf:{model}", "--image-size", 32, "--out", out, *small, *more)


def play(model, adapter, out, *more, command=("run", "--agent", "multi-image")):
    flags = ["--model", f"hf:{model}", "--adapter", adapter, "--image-size", 32, "--out", out]
    return escape(*command, *flags, "--set", "max_tokens=8", *more)


def record(folder):
    return json.loads((folder / "tuning.json").read_text())


def weights(folder):
    return (folder / "adapter_model.safetensors").read_bytes()
