import json
import threading
from contextlib import contextmanager

import httpx2
from PIL import Image, PngImagePlugin

from escape_eval.play.folder import Folder
from escape_eval.play.game import Game
from escape_eval.play.moves import Move
from escape_eval.play.server import address, listen, make_server
from escape_eval.runs import RunConfig, read_run
from levels.source import Source

MARKUP = "<img src=x onerror=alert(1)><b>"
QUESTION = {"task": "password", "question": "What is the code?", "answer": "907153"}
STUDY = {
    "id": "secret-id",
    "views": {
        "scene2": {
            "label": "drawer",
            "hotspot": [0.1, 0.5, 0.4, 1.0],
            "facts": [["note", "text", "secret-fact"]],
            "changes": [{"after": "drawer", "image": "open.png"}],
        },
        "scene3": {"label": "cellar", "needs": "drawer", "hotspot": [0.6, 0.1, 0.9, 0.4]},
    },
    "locks": [
        {"name": "drawer", "view": "scene2", "attempts": 2, "hints": ["Try the wall."], **QUESTION},
        {"name": "door on the left", "item": "skeleton key"},
    ],
    "items": [
        {"name": "bow", "view": "scene1"},
        {"name": "nut and bolt", "view": "scene2", "needs": "drawer", "icon": "icon.png"},
        {"name": "skeleton key", "parts": ["bow", "nut and bolt"]},
    ],
}
CELLAR = {
    "pointing": True,
    "views": {
        "scene1": {
            "places": {"scene2": [0, 0.3, 0.4, 0.7]},
            "targets": {"door": [0.8, 0.3, 1, 0.7]},
        },
        "scene2": {
            "label": "stairs",
            "places": {"scene3": [0, 0.3, 0.3, 0.7]},
            "targets": {"switch": [0.7, 0.4, 0.8, 0.6]},
        },
        "scene3": {
            "label": "cellar",
            "via": "scene2",
            "targets": {"fuse": [0.4, 0.4, 0.6, 0.6]},
            "changes": [{"after": "switch", "image": "open.png"}],
        },
    },
    "items": [{"name": "fuse", "view": "scene3", "icon": "icon.png"}],
    "buttons": [
        {"name": "switch", "view": "scene2", "needs": "fuse", "says": "A light comes on below."}
    ],
    "locks": [{"needs": "switch", "evidence": ["scene3"], **QUESTION}],
}
STUDY_SOLUTION = [
    ("take", "bow"),
    ("inspect", "scene2"),
    ("enter", "907153", "drawer"),
    ("take", "nut and bolt"),
    ("combine", "bow", "nut and bolt"),
    ("use", "skeleton key", "door on the left"),
]


def write_levels(root, *levels):
    """Each has three wide scenes of plain colours, whose files carry a note."""
    note = PngImagePlugin.PngInfo()
    note.add_text("Comment", "secret-note")
    for number, level in enumerate(levels):
        folder = root / f"level{number}"
        folder.mkdir(parents=True)
        (folder / "level.json").write_text(json.dumps(level))
        names = ["scene1", "scene2", "scene3", *["open", "icon"] * ("items" in level)]
        for shade, name in enumerate(names):
            image = Image.new("RGB", (80, 40), (50 * shade, 120, 30 * number))
            image.save(folder / f"{name}.png", pnginfo=note)
    return Source(path=str(root))


def config_of(source, **settings):
    return RunConfig(agent="human", source=source, **{"image_size": 64} | settings)


@contextmanager
def sitting(source, out, **settings):
    with Folder.opened(config_of(source, **settings), out) as folder:
        yield Game(folder)


def advance(game):
    return game.advance(game.state()["turn"])


def act(game, *words):
    move = Move(**dict(zip(("verb", "thing", "target"), words, strict=False)))
    return game.act(game.state()["turn"], move)


def logged(out):
    return list(read_run(out).episodes())


@contextmanager
def served(source, out, port=0, **settings):
    """The address of a real server."""
    with listen(port) as listener, sitting(source, out, **settings) as game:
        server, url = make_server(game, listener), address(listener)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def client_of(url):
    return httpx2.Client(base_url=url, trust_env=False, timeout=120)
