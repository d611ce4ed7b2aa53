"""Users' rooms with buttons, views reached from other views, and things to click on."""

import copy

import pytest

from agents import make_agent
from escape_env import DiscreteActions, EscapeRoomEnv, tool_schemas
from escape_env.planner import dead_end, plan
from escape_eval import play_episode
from escape_eval.room_metrics import room_result
from levels import Button, Level, LevelError, load_levels
from levels.files.export import export_folders
from tests.fakes import code_lock
from tests.play.helpers import CELLAR, write_levels
from tests.rooms.fakes import room, study, view
from tests.rooms.simulate import play
from tests.rooms.test_guarantee import Above

WAY_OUT = (
    *("inspect scene2", "inspect scene3", "take fuse", "inspect scene2", "press switch"),
    *("inspect scene3", "enter 907153 at door"),
)


def cellar(folder, change=lambda fields: None):
    fields = copy.deepcopy(CELLAR)
    change(fields)
    return write_levels(folder, fields).open()[0]


def test_the_plan_goes_through_the_views_between_and_presses_the_button(tmp_path):
    level = cellar(tmp_path / "own")
    assert plan(level).actions == WAY_OUT and plan(level).shortest
    export_folders([level], tmp_path / "again")
    again = load_levels(tmp_path / "again")[0]
    assert (again.buttons, again.views[2].via) == (level.buttons, "scene2")
    assert again.views[1].picture.targets() == level.views[1].picture.targets() != {}


def test_clicks_walk_take_and_press(tmp_path):
    env = EscapeRoomEnv(levels=[cellar(tmp_path)], image_size=32)
    _, info = env.reset(seed=0)
    assert info["scenes"] == ("scene1", "scene2")
    assert "press" in [tool["function"]["name"] for tool in tool_schemas(info)]
    for action, told in (
        ("inspect scene3", "is not a scene that you can inspect"),
        ("click 900 500", "The door does not respond yet"),
        ("click 200 500", "You inspect scene2"),
        ("press switch", "is not a button in this view"),
        ("click 150 500", "You inspect scene3"),
        ("click 500 500", "You take the fuse"),
        ("click 500 500", "no place to go to"),
        ("inspect scene2", "Buttons here: switch"),
        ("click 750 500", "You press the switch. A light comes on below."),
        ("press switch", "is not a button in this view"),
        ("inspect scene1", "In front of you: scene1"),
        ("click 900 500", "The door is locked. To open it: enter CODE at door"),
    ):
        obs, *_, info = env.step(action)
        assert told in obs["text"], action
    assert info["unseen"] == ("scene3",) and info["targets"] == {"door": (800, 300, 1000, 700)}
    assert info["looks"] == 4


def test_a_room_with_no_button_says_nothing_of_them():
    env = EscapeRoomEnv(levels=[study()], image_size=32)
    obs, info = env.reset(seed=0)
    assert "press" not in obs["text"] and not {"buttons", "via", "targets"} & set(info)
    assert "is not an action" in env.step("press hat")[0]["text"]


def test_agents_and_numbered_actions_press_buttons(tmp_path):
    level = cellar(tmp_path)
    env = EscapeRoomEnv(levels=[level], image_size=32)
    result = room_result(play_episode(env, make_agent("oracle"), 0))
    assert (result.escaped, result.step_ratio, result.repeated_actions) == (1, 1, 0)
    numbered = DiscreteActions(env)
    numbered.reset(seed=0)
    for action in (("inspect", 1), ("inspect", 2), ("take", 0), ("inspect", 1), ("press", 0)):
        *_, info = numbered.step(numbered.actions.index(action))
    assert info["message"].startswith("You press the switch")

    recording, known = play(level)
    assert recording.outcome == "correct"
    for threshold in (-1, 1.5):
        assert set(play(level, Above(threshold))[1]) <= set(known)


def test_a_button_can_wake_another_and_a_single_question_can_have_a_view_behind_a_view():
    door = code_lock(evidence=(("scene3",),))
    views = [view(1), view(2), view(3, via="scene2")]
    single = EscapeRoomEnv(levels=[room(views, [door])], image_size=32)
    assert play_episode(single, make_agent("oracle"), 0).outcome == "correct"
    buttons = [Button(name="bell", needs=("crank",)), Button(name="crank", view="scene3")]
    locks = [door.model_copy(update={"needs": ("bell",)})]
    level = Level(id="two", family="two", views=views, locks=locks, buttons=buttons)
    assert play(level)[0].outcome == "correct"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f["views"]["scene2"].update(via="scene3"), "reached only via itself"),
        (lambda f: f["views"]["scene1"].update(via="scene2"), "main scene cannot need"),
        (lambda f: f["views"]["scene3"].update(via="attic"), "there is no view 'attic'"),
        (lambda f: f["views"]["scene2"].update(needs="fuse"), "fuse waits for fuse"),
        (lambda f: f["views"]["scene2"].update(targets={"bell": [0, 0, 1, 1]}), "or lock 'bell'"),
        (lambda f: f["buttons"].append({"name": "Fuse"}), "are called 'fuse'"),
        (lambda f: f["buttons"][0].update(needs="bulb"), "'bulb', which does not exist"),
    ],
)
def test_a_broken_room_is_refused_with_its_cause(tmp_path, change, cause):
    with pytest.raises(LevelError, match=cause):
        cellar(tmp_path, change)


def test_a_button_behind_the_exit_is_a_dead_end(tmp_path):
    level = cellar(tmp_path, lambda f: f["buttons"].append({"name": "bell", "needs": "door"}))
    assert dead_end(level) == "bell needs door, which ends the game"
