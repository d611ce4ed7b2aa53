from dataclasses import replace

import pytest
from PIL import Image

from agents.base import Agent
from escape_env import EscapeRoomEnv
from escape_env.engine import start
from escape_eval.cli import main
from escape_eval.report.clues import clues_of
from escape_eval.report.floor import floor_of
from levels import Change, Fact, Item, Level, View
from levels.source import Source
from tests.fakes import Flat, code_lock
from tests.report.pages import play, report
from tests.zoomable import far_room


class Peeker(Agent):
    """Reads one clue from afar, and never comes close enough to the other."""

    def reset(self, seed=0):
        self.plan = [
            "zoom 0 0 .5 .5",
            "zoom .3 .3 .5 .5",
            "click .5 .5",
            "inspect scene3",
            "abstain",
        ]

    def act(self, obs, info):
        return self.plan.pop(0)


@pytest.fixture(scope="module")
def peeked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("peeked")
    flags = ["--suite", "tests.zoomable:FAR", "--coordinates", "unit", "--episodes", 1]
    assert play(folder, "tests.report.test_clues:Peeker", *flags) == 0
    return folder


def test_a_replay_shows_each_zoom_and_where_it_was_aimed(peeked, tmp_path):
    page = report(peeked, out=tmp_path / "report.html")
    (replay,) = page.replays
    steps = replay["steps"]
    centres = [page.colour(step["picture"])[0] / 255 for step in steps[:3]]
    assert centres == pytest.approx([0.5, 0.25, 0.2], abs=0.03)
    assert [step["zoom"] for step in steps[:3]] == ["", ", zoomed 2 times", ", zoomed 10 times"]
    assert [step["aim"] for step in steps[1:4]] == [[0.3, 0.3, 0.5, 0.5], [0.5, 0.5], None]
    clues = [(clue["view"], clue["status"]) for clue in replay["locks"][0]["clues"]]
    assert clues == [("scene1", "seen"), ("scene3", "seen from too far")]


def test_a_gif_shows_each_zoom(peeked, tmp_path):
    assert main(["report", str(peeked), "--gif", str(tmp_path / "a.gif")]) == 0
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(1)
        assert gif.convert("RGB").getpixel((470, 470))[0] == pytest.approx(125, abs=10)


def statuses(level, *actions):
    env = EscapeRoomEnv(levels=[level], image_size=32)
    env.reset(seed=0)
    states = [env.state]
    for action in actions:
        env.step(action)
        states.append(env.state)
    return [clue.status for clue in clues_of(level, level.exit, states)]


def test_a_clue_in_a_shut_box_was_not_seen():
    facts = (Fact(subject="note", attribute="text", value="12"),)
    changes = (
        Change(after=("box",), picture=Flat(shade=2), facts=facts),
        Change(after=("box", "coin"), picture=Flat(shade=3), facts=facts),
    )
    level = Level(
        id="a",
        family="a",
        views=(
            View(name="scene1", picture=Flat(shade=0)),
            View(name="desk", picture=Flat(shade=1), changes=changes),
        ),
        locks=(code_lock("5", (), name="box", view="desk"), code_lock("12", (("desk",),))),
        items=(Item(name="coin", view="desk", needs=("box",)),),
    )
    assert statuses(level) == ["never seen"]
    assert statuses(level, "inspect desk") == ["seen before it showed this"]
    assert statuses(level, "inspect desk", "enter 5 at box") == ["seen"]


def test_clues_that_were_missed_are_shown_the_intended_way():
    assert statuses(far_room()) == ["never seen", "never seen"]


def test_the_plan_counts_no_clue_as_read_while_it_was_hidden():
    level = Source(suite="scenes,depth=2,rung=1").open()[0]
    shut = [replace(start(level), view=view.name) for view in level.views]
    opened = [
        replace(state, events=frozenset(level.events_without(lock.name)))
        for lock in level.locks
        for state in shut
    ]
    assert not all(clue["read"] for clue in floor_of(level, shut)["clues"])
    assert all(clue["read"] for clue in floor_of(level, opened)["clues"])
