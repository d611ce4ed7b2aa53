"""A made-up split in NLVR's layout, and a model that can be told how to answer it."""

import json

from PIL import Image

from escape_eval.runs import Resources, RunConfig, execute, read_run
from levels.source import Source
from tests.fakes import ScriptedModel

BLOCK = {"type": "square", "color": "Black", "size": 20, "x_loc": 40, "y_loc": 80}
CIRCLE = {"type": "circle", "color": "Yellow", "size": 10, "x_loc": 3, "y_loc": 9}


def record(group, member):
    """Odd groups are Scatter, and odd members are false."""
    return {
        "sentence": f"Sentence {group} is here",
        "label": "false" if member % 2 else "true",
        "identifier": f"{group}-{member}",
        "directory": str(group % 3),
        "evals": {"r0": "true"},
        "structured_rep": [[BLOCK], [CIRCLE if group % 2 else BLOCK], [BLOCK]],
    }


def write_split(folder, groups, name="dev"):
    records = [record(group, member) for group in groups for member in range(2)]
    for number, each in enumerate(records):
        images = folder / "images" / each["directory"]
        images.mkdir(parents=True, exist_ok=True)
        for order in range(6):
            image = Image.new("RGBA", (8, 2), (number, order, groups[0] % 256, 255))
            image.save(images / f"{name}-{each['identifier']}-{order}.png")
    write_records(folder / f"{name}.json", records)
    return folder


def write_records(file, records):
    file.write_text("".join(json.dumps(each) + "\n" for each in records))


def config_for(where, agent="multi-image", episodes=None, **options):
    source = Source(suite=where) if isinstance(where, str) else Source(path=str(where))
    return RunConfig(
        agent=agent,
        model="hf:scripted",
        source=source,
        episodes=episodes,
        image_size=32,
        options=options,
    )


def play(out, config, model=None):
    """The episodes, and the model that played them."""
    model = model or ScriptedModel(lambda images, text: "true")
    with Resources(backends={"hf:scripted": model}) as resources:
        execute(config, out, resources)
    return list(read_run(out).episodes()), model


class Picky(ScriptedModel):
    """Gives an answer only if the prompt says please."""

    def __init__(self, **_):
        super().__init__(lambda images, text: "true" if "please" in text else "hmm")
