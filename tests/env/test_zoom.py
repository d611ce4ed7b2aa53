import copy
import gc
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import escape_env
from agents.baselines import OracleAgent
from escape_env import DiscreteActions, EscapeRoomEnv, diagnose, plan
from escape_eval.episode import play_episode
from levels import Item, Lock, UserError, load_levels, load_suite, suite_names
from tests.fakes import Flat, code_lock, make_level
from tests.zoomable import far_room, where


def start(level=None, **settings):
    env = EscapeRoomEnv(levels=[level or far_room()], **{"image_size": 100} | settings)
    env.reset(seed=0)
    return env


def play(env, *actions):
    for action in actions:
        obs, _, _, _, info = env.step(action)
    return obs, info


@pytest.mark.parametrize(
    ("coordinates", "box"),
    [("thousandths", "200 400 600 800"), ("pixels", "20 40 60 80"), ("unit", "[.2, .4, .6, .8]")],
)
def test_a_zoom_shows_its_box_and_counts_as_a_look(coordinates, box):
    obs, info = play(start(coordinates=coordinates), f"zoom {box}")
    assert where(obs["image"]) == pytest.approx((0.2, 0.4, 0.6, 0.8), abs=0.01)
    assert (info["looks"], info["zooms_left"], info["invalid"]) == (1, 2, False)


def test_zooms_nest_to_a_limit_and_inspect_leads_out():
    env = start()
    obs, info = play(env, *["zoom 500 0 1000 500"] * 3)
    assert info["window"] == (875, 0, 1000, 125)
    assert where(obs["image"]) == pytest.approx((0.875, 0, 1, 0.125), abs=0.01)
    again, info = play(env, "zoom 500 0 1000 500")
    assert info["invalid"] and "3 deep" in info["message"]
    assert np.array_equal(again["image"], obs["image"])
    obs, info = play(env, "inspect scene1")
    assert (info["window"], info["zooms_left"], info["looks"]) == ((0, 0, 1000, 1000), 3, 4)


def test_coordinates_after_a_wide_zoom_include_its_bars():
    env = start()
    obs, info = play(env, "zoom 0 0 800 200")
    assert tuple(obs["image"][30, 50]) == (24, 24, 28) != tuple(obs["image"][50, 50])
    assert info["boxes"] == {"scene2": (125, 500, 375, 625)}
    assert play(env, "click 250 700")[1]["invalid"]
    assert "nothing of the picture" in play(env, "zoom 0 0 1000 300")[1]["message"]
    assert play(env, "zoom 0 0 500 500")[1]["window"] == (0, 0, 400, 100)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("zoom 600 100 200 500", "reversed"),
        ("zoom 100 500 200 100", "reversed"),
        ("zoom 100 100 100 500", "empty"),
        ("zoom 0 0 1001 500", "1001 is out of range"),
        ("zoom -1 0 500 500", "-1 is out of range"),
        ("zoom nan 0 500 500", "nan is out of range"),
        ("zoom 0 0 1e999 500", "inf is out of range"),
        ("zoom 0.1 0.1 0.5 0.5", "too small"),
        ("zoom 1 2 3", "4 numbers"),
        ("zoom out", "inspect the scene again"),
        ("zoom", "LEFT TOP RIGHT BOTTOM"),
        ("click 5", "2 numbers"),
        ("click 5 5 5 5 5 5", "2 numbers"),
        ("click 2000 5", "out of range"),
        ("click 990 990", "no place"),
    ],
)
def test_a_bad_box_costs_a_step_and_is_explained(action, cause):
    env = start(max_steps=5)
    obs, info = play(env, action)
    assert (info["invalid"], info["steps_left"], info["looks"]) == (True, 4, 0)
    assert cause in obs["text"]


EDGES = st.one_of(st.floats(0, 1000), st.floats(), st.sampled_from([0, 1e-7, 500, 1000]))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(EDGES, min_size=2, max_size=4), max_size=5))
def test_no_numbers_raise(moves):
    env = start(image_size=32)
    for numbers in moves:
        if len(numbers) == 4:
            numbers[::2], numbers[1::2] = sorted(numbers[::2]), sorted(numbers[1::2])
        verb = "click" if len(numbers) == 2 else "zoom"
        obs, _ = play(env, f"{verb} {' '.join(map(repr, numbers))}")
        assert obs in env.observation_space


def test_a_click_goes_to_the_place_whose_box_is_told():
    env = start()
    _, info = play(env, "zoom 0 0 500 500")
    assert info["boxes"] == {"scene2": (200, 200, 600, 600)}
    _, info = play(env, "click 400 400")
    assert (info["view"], info["looks"], info["zooms_left"]) == ("scene2", 2, 3)


def test_a_place_out_of_reach_has_no_box_and_takes_no_click():
    room = far_room()
    views = (room.views[0], room.views[1].model_copy(update={"needs": ("key",)}), *room.views[2:])
    env = start(
        room.model_copy(update={"views": views, "items": (Item(name="key", view="scene1"),)})
    )
    _, info = play(env, "click 200 200")
    assert info["invalid"] and "scene2" not in info["boxes"]
    assert "scene2" in play(env, "take key")[1]["boxes"]


def test_hotspots_follow_the_letterbox():
    level = make_level()
    main = level.views[0].model_copy(update={"picture": Flat(shade=9, aspect=2)})
    desk = level.views[1].model_copy(update={"hotspot": (0.5, 0, 1, 0.5)})
    env = start(level.model_copy(update={"views": (main, desk, *level.views[2:])}), zoom=True)
    _, info = play(env, "click 700 100")
    assert info["invalid"] and info["boxes"] == {"scene2": (500, 250, 1000, 500)}
    _, info = play(env, "click 700 300")
    assert (info["view"], info["boxes"]) == ("scene2", {})


def test_with_zoom_off_nothing_speaks_of_it():
    for env in (start(make_level()), start(zoom=False)):
        obs, info = play(env, "inspect scene2")
        assert "zoom" not in obs["text"] and not {"boxes", "window", "extent"} & set(info)
        assert play(env, "zoom")[1]["message"] == "Invalid action. 'zoom' is not an action."
    agent = OracleAgent()
    logged = play_episode(start(make_level()), agent, 0).model_dump_json()
    assert not any(word in logged for word in ("window", "sightings", "extent", '"looks":['))


@pytest.mark.parametrize("suite", [name for name in suite_names() if name != "scenes"])
def test_every_flat_suite_can_be_zoomed(suite):
    env = start(load_suite(suite, "train")[0], zoom=True, image_size=256)
    whole, _ = play(env, "inspect scene1")
    part, info = play(env, "zoom 250 250 750 750")
    # Coarsely, since hairlines keep their width at any size.
    cut, drawn = (
        np.asarray(Image.fromarray(image).resize((8, 8)), float)
        for image in (whole["image"][64:192, 64:192], part["image"])
    )
    assert not info["invalid"] and np.abs(cut - drawn).mean() < 16


def test_a_screenshot_is_zoomed_from_its_own_pixels(tmp_path):
    stripes = np.zeros((400, 800, 3), np.uint8)
    stripes[:, ::2] = 255
    Image.fromarray(stripes).save(tmp_path / "scene1.png")
    (tmp_path / "level.json").write_text(
        '{"task": "password", "question": "Code?", "answer": "12"}'
    )
    env = start(load_levels(tmp_path)[0], zoom=True)
    assert np.ptp(play(env, "inspect scene1")[0]["image"][50, 10:90]) < 10
    obs, _ = play(env, "zoom 0 250 125 375")
    assert np.array_equal(obs["image"], stripes[:100, :100])


@pytest.mark.parametrize(
    ("actions", "answer", "expected"),
    [
        (["zoom 100 100 300 300", "inspect scene3", "zoom 0 0 400 400"], "2536", {"lucky_guess"}),
        (["inspect scene2", "inspect scene3"], "1111", {"premature_commit"}),
        (["zoom 500 500 900 900"], "1111", {"premature_commit", "no_evidence"}),
        (["zoom 150 150 240 240"], "1111", {"premature_commit"}),
        (["inspect scene2", "inspect scene3", "zoom 500 500 900 900"], "2536", set()),
        (["zoom 150 150 240 240", "inspect scene3", "zoom 500 500 900 900"], "2536", set()),
        (["inspect scene2", "inspect scene3", "zoom 650 650 900 900"], "2536", {"lucky_guess"}),
        (
            ["inspect scene2", "inspect scene3", "zoom 500 500 900 900", "zoom 0 0 500 500"],
            "2536",
            {"wasted_looks"},
        ),
    ],
)
def test_diagnoses_understand_zooms(actions, answer, expected):
    env = start()
    play(env, *actions, f"answer {answer}")
    assert set(diagnose(env.level.exit, env.attempts[0])) == expected


def test_a_zoom_is_not_called_wasted_where_nothing_says_what_is_legible():
    env = start(make_level(), zoom=True)
    play(env, "inspect scene3", "zoom 0 0 500 500", "answer 2536")
    assert diagnose(env.level.exit, env.attempts[0]) == ()


@pytest.mark.parametrize("coordinates", ["thousandths", "pixels", "unit"])
@pytest.mark.parametrize("span", [0.5, 0.1003, 0.1])
def test_the_oracle_zooms_where_it_must(coordinates, span):
    env = start(far_room(span=span), coordinates=coordinates, image_size=37)
    episode = play_episode(env, OracleAgent(), 0)
    verbs = [step.action.split()[0] for step in episode.steps]
    assert verbs == ["inspect", "inspect", "zoom", "answer"]
    assert (episode.looks, episode.images, episode.strict) == (3, 4, 1)
    assert diagnose(env.level.exit, episode.attempts[0], episode.looks) == ()
    assert episode.looks_by(3) == list(episode.attempts[0].looks)


def test_the_planner_comes_back_out_between_two_zooms():
    room = far_room()
    solution = room.exit.solution
    corner = solution.sightings[-1].model_copy(update={"clue": "c", "box": (0, 0, 0.1, 0.1)})
    solution = solution.model_copy(update={"sightings": (*solution.sightings, corner)})
    safe = room.exit.model_copy(update={"name": "safe", "solution": solution})
    key = Item(name="key", view="scene3", needs=("safe",))
    room = room.model_copy(update={"locks": (safe, Lock(item="key")), "items": (key,)})
    found = plan(room)
    assert [action.split()[0] for action in found.actions].count("zoom") == 2
    env = start(room)
    assert play(env, *found.actions)[1]["strict"] and not found.shortest
    assert diagnose(safe, env.attempts[0]) == ()
    assert not any("zoom" in action for action in plan(room, zoom=False).actions)


def test_numbered_actions_reach_44_views_and_zoom():
    env = DiscreteActions(start(far_room(views=44), image_size=32))
    env.reset(seed=0)
    assert env.step(env.actions.index(("inspect", 43)))[4]["view"] == "scene44"
    assert env.step(env.actions.index(("zoom", (0.5, 0, 1, 0.5))))[4]["window"] == (
        500,
        0,
        1000,
        500,
    )
    assert env.step(env.actions.index(("inspect", 43)))[4]["zooms_left"] == 3
    assert len(DiscreteActions(start(make_level())).actions) == 127


def test_gymnasium_accepts_it_alone_and_in_a_vector():
    check_env(start(), skip_render_check=True)
    envs = gym.make_vec("EscapeRoom-v0", 2, "sync", levels=[far_room()], image_size=32)
    envs.reset(seed=0)
    info = envs.step(("click 200 200", "zoom 0 0 500 500"))[4]
    assert list(info["view"]) == ["scene2", "scene1"]


@pytest.mark.parametrize("setting", [{"zoom": "no"}, {"coordinates": "px"}, {"reward": "exact"}])
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(UserError, match=next(iter(setting))):
        start(**setting)


def test_the_strict_reward_pays_nothing_for_naming_everything():
    rewards = {}
    for reward in ("score", "strict"):
        env = EscapeRoomEnv("cvqa", "train", image_size=32, reward=reward)
        _, info = env.reset(options={"level": 0})
        rewards[reward] = env.step(f"answer {', '.join(info['scenes'] + info['labels'])}")[1]
        env.reset(options={"level": 0})
        assert env.step(f"answer {env.level.exit.solution.model_reply()}")[1] == 1
    assert rewards["strict"] == 0 < rewards["score"]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_a_copy_shows_each_view_its_own_picture(clone):
    env = start(make_level(code_lock(), views=8), zoom=True, image_size=32)
    for n in [*range(1, 9)] * 2:
        env = clone(env)
        gc.collect(0)
        assert play(env, f"inspect scene{n}")[0]["image"].max() == 10 * n
    env = start()
    obs, _ = play(env, "zoom 0 0 500 500")
    assert np.array_equal(play(clone(env), "wait")[0]["image"], obs["image"])


@pytest.mark.parametrize(
    "wrap",
    [
        gym.wrappers.FlattenObservation,
        lambda env: gym.wrappers.FlattenObservation(escape_env.DiscreteActions(env)),
        lambda env: gym.wrappers.FlattenObservation(gym.wrappers.FilterObservation(env, ["image"])),
        lambda env: gym.wrappers.FrameStackObservation(env, 2),
        lambda env: gym.wrappers.FrameStackObservation(env, 2, padding_type="zero"),
        lambda env: gym.wrappers.DelayObservation(env, 1),
        lambda env: gym.wrappers.TimeAwareObservation(gym.wrappers.TimeLimit(env, 9)),
    ],
)
def test_gymnasiums_wrappers_keep_the_text_whole(wrap):
    env = wrap(start(make_level(code_lock(text="Qué código? 密码")), image_size=32))
    assert env.reset(seed=0)[0] in env.observation_space
    assert env.step(env.action_space.sample())[0] in env.observation_space
