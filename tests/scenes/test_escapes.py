"""Whole rooms and the naming tasks in `scenes`: they can be played, and their faults are caught."""

import pickle

import pytest

from agents import make_agent
from escape_env import EscapeRoomEnv
from escape_env.planner import plan
from escape_env.scene_checks import check_scenes
from escape_env.scoring import score_reply
from escape_eval import play_episode
from levels import LevelError, load_levels, load_suite
from levels.files.export import export_folders
from levels.scenes import finding
from levels.scenes.art.containers import Container
from levels.scenes.art.objects import MODELS
from levels.scenes.art.stands import modelled, name_tag
from levels.scenes.changing import Part
from levels.scenes.escapes import build, staging
from levels.scenes.finding_checks import check_password_clues, check_props
from levels.scenes.mechanisms import get_mechanism
from levels.scenes.spec import Thing
from tests.rooms.simulate import play

# Bare rooms of one theme share their meshes, and draw quickly.
SMALL = "scenes,theme=cabin,clutter=0,rung=1"


def failures(dials, size=1, drawn=0):
    report = check_scenes(load_suite(f"{SMALL},{dials}", "train", size), drawn)
    return {finding.check: finding.detail for finding in report.findings if not finding.passed}


@pytest.fixture(scope="module")
def deep():
    level = load_suite(f"{SMALL},depth=6", "train")[0]
    assert len(level.buttons) == 2 and any(lock.item for lock in level.locks)
    return level


@pytest.mark.parametrize("dials", ["depth=1", "depth=6"])
def test_whole_rooms_are_fair(dials):
    assert failures(dials, drawn=1) == {}


def test_the_rung_applies_to_every_lock():
    levels = load_suite("scenes,theme=cabin,clutter=0,depth=3,rung=7,mechanism=wires", "train", 1)
    assert check_scenes(levels, 0).passed
    solutions = [lock.solution for lock in levels[0].locks if lock.solution]
    assert len(solutions) > 1
    for solution in solutions:
        assert len(solution.answer) == 5
        assert any(each.clue.startswith("correction ") for each in solution.sightings)


def test_a_room_is_escaped_by_clicks_and_each_one_changes_the_picture(deep):
    env = EscapeRoomEnv(levels=[deep], image_size=64)
    obs, info = env.reset(seed=0)
    for action in plan(deep).actions:
        verb, _, name = action.partition(" ")
        before = obs["image"]
        if verb in ("take", "press"):
            left, top, right, bottom = info["targets"][name]
            action = f"click {(left + right) / 2} {(top + bottom) / 2}"
        obs, reward, *_, info = env.step(action)
        assert not info["invalid"], info["message"]
        if verb in ("take", "press"):
            assert name in env.state.events and (obs["image"] != before).any()
    assert reward == 1
    assert pickle.loads(pickle.dumps(env)).level.fingerprint() == deep.fingerprint()


def test_agents_play_and_an_export_has_the_same_plan(tmp_path):
    level = load_suite(f"{SMALL},depth=2", "train")[0]
    env = EscapeRoomEnv(levels=[level], image_size=32)
    assert play_episode(env, make_agent("oracle"), 0).outcome == "correct"
    assert not any(step.invalid for step in play_episode(env, make_agent("random"), 0).steps)
    assert play(level)[0].outcome == "correct"
    export_folders([level], tmp_path / "out", 32)
    assert plan(load_levels(tmp_path / "out")[0]) == plan(level)


def test_a_container_that_does_not_shut_is_caught(monkeypatch):
    monkeypatch.setattr(
        Container, "leaf_pose", lambda self, _, was=Container.leaf_pose: was(self, 1)
    )
    monkeypatch.setattr(Container, "inside", lambda self, _, was=Container.inside: was(self, True))
    assert "should reveal" in failures("depth=1")["hidden"]


def test_an_item_that_stays_and_a_mark_that_needs_no_light_are_caught(monkeypatch):
    def is_there(part, events, was=Part.is_there):
        lit = part.hidden_by[-1:] == (staging.SWITCH,)
        stays = part.thing.kind is modelled and part.owner in part.until
        return was(part, events | {staging.SWITCH} if lit else events - {part.owner * stays})

    monkeypatch.setattr(Part, "is_there", is_there)
    found = failures("depth=1")
    assert "once it is taken" in found["items"] and "lamp switch" in found["hidden"]


def test_a_wrong_tag_and_a_lock_that_does_not_wait_are_caught(monkeypatch):
    def mistagged(kind, params=(), *rest, **fields):
        return Thing(kind, ("attic",) if kind is name_tag else params, *rest, **fields)

    lock = build._Rules.lock
    monkeypatch.setattr(staging, "Thing", mistagged)
    monkeypatch.setattr(
        build._Rules, "lock", lambda *given: lock(*given).model_copy(update={"needs": ()})
    )
    found = failures("depth=2,mechanism=mirrors")
    assert "attic" in found["tags"] and "takes guesses before" in found["guessing"]


def test_a_room_that_cannot_be_left_is_caught(monkeypatch):
    level = build.Level
    bell = build.Button(name="bell", needs=("door",))
    monkeypatch.setattr(
        build, "Level", lambda **given: level(**given | {"buttons": (*given["buttons"], bell)})
    )
    assert "bell needs door" in failures("depth=1")["planning"]


@pytest.mark.parametrize("task", ["prop_collection", "prop_usage", "password_clue"])
def test_the_naming_tasks_are_fair_and_scored(task):
    assert failures(f"task={task}", drawn=1) == {}
    level = load_suite(f"{SMALL},task={task}", "train")[0]
    question, solution = level.exit.question, level.exit.solution
    env = EscapeRoomEnv(levels=[level], image_size=32)
    assert (level.task, play_episode(env, make_agent("oracle"), 0).strict) == (task, 1)
    everywhere = ", ".join([solution.model_reply(), *(view.name for view in level.views)])
    for reply in (question.text, everywhere):
        assert not score_reply(reply, question, solution).strict
    assert score_reply(question.text, question, solution).score == (task == "prop_usage") / 3


def test_every_object_has_a_model_that_fits_its_stand():
    assert len(finding.MODELLED_PAIRS) >= 12
    assert all(pair.target.name in MODELS for pair in finding.MODELLED_PAIRS)
    for name in MODELS:
        assert max(Thing(modelled, (name, 32)).mesh.size[:2]) > 0.12, name


def test_a_second_pair_a_wrong_model_and_wrong_keys_are_caught(monkeypatch):
    def problems(findings):
        return {each.check for each in findings if not each.passed}

    levels = load_suite(f"{SMALL},task=prop_collection", "train", 1)
    with monkeypatch.context() as patch:
        spare = next(
            p for p in finding.MODELLED_PAIRS if p.prop.name != dict(levels[0].tags)["pair"]
        )
        patch.setattr(finding, "unrelated", lambda *_: [spare.prop, spare.target])
        assert problems(check_props("props", levels, 0)) == {"solving"}
    monkeypatch.setattr(finding, "on_display", lambda *_, was=finding.on_display: was("dice"))
    assert problems(check_props("props", levels, 0)) == {"objects"}
    monkeypatch.setattr(finding, "_keys", lambda *_: (("scene1",),))
    known = {"written_code": get_mechanism("written_code")}
    levels = load_suite(f"{SMALL},task=password_clue", "train", 1)
    assert problems(check_password_clues(known, levels, 0)) == {"keys"}


@pytest.mark.parametrize(
    ("dials", "cause"),
    [
        ("depth=7", "less than or equal to 6"),
        ("depth=2,task=prop_usage", "takes no depth"),
        ("depth=2,assist=where", "single password or sequence"),
        ("task=password_clue,variant=keep", "single password or sequence"),
        ("task=prop_usage,mechanism=keys", "has no mechanism"),
        ("depth=2,mechanism=torn_note", "too small"),
    ],
)
def test_dials_that_do_not_go_together_are_refused(dials, cause):
    with pytest.raises(LevelError, match=cause):
        load_suite(f"scenes,{dials}")
