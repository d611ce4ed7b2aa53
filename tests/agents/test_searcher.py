import re

import numpy as np
import pytest

from agents import make_agent
from escape_env.env import EscapeRoomEnv
from escape_env.evidence import settled_at
from escape_env.pointing import Look
from escape_eval.episode import play_episode
from levels import load_suite, suite_names
from levels.errors import UserError

SMALL_PRINT = "scenes,rung=4,mechanism=written_code"
FLAT = [name for name in suite_names() if name != "scenes"]
OTHER_SCENES = ["scenes,rung=7", "scenes,depth=2,rung=1", "scenes,task=prop_usage,rung=2"]


@pytest.fixture
def undrawn(monkeypatch):
    """The searcher reads no pixels, and drawing is most of the time."""
    monkeypatch.setattr("escape_env.env.render", lambda _, size: np.zeros((size, size, 3), "uint8"))


def search(level, **settings):
    env = EscapeRoomEnv(levels=[level], image_size=32, **settings)
    return play_episode(env, make_agent("searcher"), 0)


def said(step):
    return " ".join(step.trace.notes)


@pytest.mark.parametrize("suite", [*FLAT, SMALL_PRINT, *OTHER_SCENES])
def test_it_escapes_and_says_each_key_step_once_its_view_is_seen(suite, undrawn):
    for level in load_suite(suite, "train", 2):
        episode = search(level)
        assert (episode.error, episode.strict) == (None, 1)
        assert not any(step.invalid for step in episode.steps)
        for attempt in episode.attempts:
            if solution := level.lock(attempt.lock).solution:
                assert settled_at(solution, attempt.looks or attempt.seen)
        if level.is_single_question:
            solution = level.exit.solution
            for key in solution.paths[0]:
                first = next(n for n, step in enumerate(episode.steps) if key.text in said(step))
                if key.kind == "conclude":
                    assert first == len(episode.steps) - 1
                    continue
                looks = episode.looks_by(first)
                assert Look(key.view) in looks
                for clue in {one.clue for one in solution.sightings if one.view == key.view}:
                    ways = [one for one in solution.sightings if one.clue == clue]
                    assert any(one.met_by(*look) for one in ways for look in looks)


@pytest.mark.parametrize("suite", ["scenes,rung=1", SMALL_PRINT, "cpvqa"])
def test_another_answer_changes_nothing_until_a_view_that_differs_is_seen(suite, undrawn):
    compared = 0
    for index in range(3):
        twins = [load_suite(suite, "train", variant=v)[index] for v in ("original", "change")]
        alike = {
            a.name for a, b in zip(*(t.views for t in twins), strict=True) if a.facts == b.facts
        }
        for one, other in zip(*(search(twin).steps for twin in twins), strict=False):
            if not alike.issuperset(one.seen):
                break
            assert (one.action, said(one)) == (other.action, said(other))
            compared += 1
    assert compared > 3


def test_it_does_not_know_where_the_evidence_lies(undrawn):
    rooms = load_suite("scenes,rung=1", "train", 6)
    assert len({level.exit.solution.evidence for level in rooms}) > 1
    for level in rooms:
        *looks, _ = (step.action for step in search(level).steps)
        last = int(level.exit.solution.evidence[0][0].removeprefix("scene"))
        assert looks == [f"inspect scene{n}" for n in range(5, last + 1)]


def test_walls_give_leads_and_look_alikes_are_zoomed_on_too(undrawn):
    idle_zooms = 0
    for level in load_suite(SMALL_PRINT, "train", 3):
        steps = search(level).steps
        for step in steps:
            if "stands out at" in said(step):
                shown = level.view(step.view).picture
                for name in re.findall(r"scene\d+", said(step)):
                    assert level.view(name).facts and name in shown.leads()
        needed = level.exit.solution.evidence[0]
        idle_zooms += sum(s.action.startswith("zoom") and s.view not in needed for s in steps)
        assert any("stands out at" in said(step) for step in steps)
    assert idle_zooms


def test_it_gives_up_on_what_it_cannot_read(undrawn):
    level = load_suite(SMALL_PRINT, "train")[0]
    episode = search(level, zoom=False)
    assert episode.outcome == "abstained"
    assert level.exit.solution.answer not in " ".join(map(said, episode.steps))


def test_it_needs_the_level():
    with pytest.raises(UserError, match="reveal"):
        make_agent("searcher").act(*EscapeRoomEnv(image_size=32).reset(seed=0))
