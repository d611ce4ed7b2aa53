"""A player whose replies suit level 0 of colour_order, and judges that follow a script."""

import json
import re

from tests.fakes import ScriptedModel, said

REASONING = (
    "scene5 shows a green 8, a blue 1, a yellow 0 and a red 9.\n"
    "The strip reads red, yellow, green, blue.\n"
    "=The code is 1089."
)


class Player(ScriptedModel):
    def __init__(self):
        def reply(_, text):
            return said(REASONING, thinking="Let me look.") if "step by step" in text else "0000"

        super().__init__(reply)


def approve(text):
    """Valid verdicts that find every key step and no fault."""
    if count := re.search(r"these (\d+) key steps", text):
        verdicts = [{"key_step": n + 1, "found": True} for n in range(int(count[1]))]
    elif span := re.search(r"mark steps (\d+) to (\d+)", text):
        good = {"kind": "inference", "correct": True, "relevant": True, "error": None}
        verdicts = [{"step": n, **good} for n in range(int(span[1]), int(span[2]) + 1)]
    else:
        verdicts = []
    return json.dumps({"verdicts": verdicts})


class Lenient(ScriptedModel):
    """When sampled with an odd seed, it finds no key step."""

    def __init__(self):
        super().__init__(lambda _, text: approve(text), name="lenient")

    def generate(self, context, prompts, decoding):
        replies = super().generate(context, prompts, decoding)
        if decoding.temperature and decoding.seed % 2:
            return [said(r.text.replace('"found": true', '"found": false')) for r in replies]
        return replies


class Rambler(ScriptedModel):
    def __init__(self):
        super().__init__(lambda *_: "It looks fine to me.", name="rambler")
