"""Small runs, and a reader for what a report has packed."""

import base64
import gzip
import io
import json
import re

from PIL import Image

from agents.base import Agent
from escape_eval.cli import main
from levels.frozen import Frozen
from levels.schema import Change, Item, Level, Lock, View
from levels.suite import Suite
from tests.fakes import Flat, ScriptedModel, code_lock, said

MARKUP = '</script><img src=x onerror="document.title=1"><b>&amp;{{ 7*7 }}\x1b[31m'


class Chatty(ScriptedModel):
    """Reads the code from the shade of scene3, and answers one prompt with markup."""

    def __init__(self):
        super().__init__(None)

    def generate(self, context, prompts, decoding):
        shade = max(int(part.pixels[0, 0, 0]) for part in context if not isinstance(part, str))
        reply = said(str(shade // 100) * 4, 0.9) if shade >= 100 else said("3333", 0.2)
        return [*[reply] * (len(prompts) - 1), said(MARKUP, 0.1)]


def _study(draw, dials):
    """A code opens the drawer, which holds the door's key."""
    stages = (
        Change(after=("drawer",), picture=Flat(shade=120)),
        Change(after=("key",), picture=Flat(shade=200)),
    )
    return Level(
        id=draw.id,
        family=draw.id,
        views=(
            View(name="scene1", picture=Flat(shade=10)),
            View(name="desk", picture=Flat(shade=60), changes=stages),
        ),
        locks=(
            code_lock("12", (("desk",),), name="drawer", view="desk", attempts=3),
            Lock(item="key"),
        ),
        items=(Item(name="key", view="desk", needs=("drawer",), icon=Flat(shade=250)),),
    )


STUDY = Suite("study", 1, _study, Frozen, test_size=1)


class Escaper(Agent):
    def reset(self, seed=0):
        codes = ["enter 99 at drawer", "dance", "enter 12 at drawer"]
        self.plan = ["inspect desk", *codes, "take key", "use key on door"]

    def act(self, obs, info):
        return self.plan.pop(0)


def play(out, agent, *more):
    args = ["run", "--agent", agent, "--image-size", 32, "--out", out, *more]
    return main([*map(str, args)])


class Report:
    def __init__(self, path):
        self.text = path.read_text("utf-8")
        self._blocks = dict(re.findall(r'<script type="text/plain" id="(.*?)">(.*?)<', self.text))
        self.index = self._unpack("index")
        chunks = [name for name in self._blocks if name.startswith("chunk")]
        self.replays = [replay for name in chunks for replay in self._unpack(name)]
        self.pictures = sum(name.startswith("picture") for name in self._blocks)

    def _unpack(self, name):
        return json.loads(gzip.decompress(base64.b64decode(self._blocks[name])))

    def colour(self, number):
        file = io.BytesIO(base64.b64decode(self._blocks[f"picture-{number}"]))
        return Image.open(file).convert("RGB").getpixel((16, 16))


def report(*args, out):
    assert main([*map(str, ["report", *args, "--out", out])]) == 0
    return Report(out)
