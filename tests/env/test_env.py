import json
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import escape_env  # noqa: F401
from levels.errors import UserError
from levels.question import Question, Solution
from levels.schema import Level, Lock, View
from levels.suite import suite_names
from tests.fakes import Flat, code_lock, make_level


def make(level=None, **settings):
    env = gym.make("EscapeRoom-v0", levels=[level or make_level()], image_size=32, **settings)
    return env, *env.reset(seed=0)


@pytest.mark.parametrize("suite", suite_names())
def test_every_suite_passes_the_checker_without_warnings(suite):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym.make("EscapeRoom-v0", suite=suite, image_size=128).unwrapped)


@pytest.mark.parametrize("suite", ["starter", "cpvqa"])
def test_nothing_gives_the_answer_away_before_the_end(suite):
    env = gym.make("EscapeRoom-v0", suite=suite, image_size=64)
    for index in range(12):
        obs, info = env.reset(options={"level": index})
        answer = env.unwrapped.level.exit.solution.answer
        for scene in info["scenes"]:
            obs, _, _, _, info = env.step(f"inspect {scene}")
            # A keypad's sorted alphabet is the same for every answer, and may hold one by chance.
            info["locks"][0]["question"].pop("alphabet")
            assert answer not in obs["text"] + json.dumps(info)
        assert env.step(f"answer {answer}")[1:4] == (1.0, True, False)


def test_a_seed_fixes_the_level_and_an_option_names_it():
    env = gym.make("EscapeRoom-v0", suite="starter", image_size=64)
    first, info = env.reset(seed=7)
    assert len({env.reset(seed=seed)[1]["level"] for seed in range(8)}) > 1
    assert env.reset(seed=7)[1] == info
    again, _ = env.reset(options={"level": np.int64(info["level"])})
    assert np.array_equal(first["image"], again["image"])


def test_inspecting_shows_the_view_and_answering_ends_the_episode():
    env, obs, info = make(look_cost=0.125)
    assert (obs["image"][0, 0, 0], info["seen"]) == (10, ("scene1",))
    env.step("inspect scene2")
    obs, reward, terminated, _, info = env.step("Inspect Scene 3.")
    assert (obs["image"][0, 0, 0], reward, terminated) == (30, 0.0, False)
    assert info["unseen"] == ("scene4",)
    _, reward, terminated, truncated, info = env.step("answer The code is 2536.")
    assert (reward, terminated, truncated) == (0.75, True, False)
    assert (info["score"], info["strict"], info["outcome"]) == (1.0, 1, "correct")
    with pytest.raises(gym.error.ResetNeeded):
        env.step("abstain")


@pytest.mark.parametrize(
    ("action", "outcome"),
    [
        ("answer 1111", "wrong"),
        ("answer I cannot tell.", "unparsed"),
        ("answer ", "unparsed"),
        ("abstain", "abstained"),
        ("enter 1111 at door", "wrong"),
    ],
)
def test_each_ending_has_its_own_outcome(action, outcome):
    _, reward, terminated, truncated, info = make()[0].step(action)
    assert (reward, terminated, truncated) == (0.0, True, False)
    assert (info["outcome"], info["score"]) == (outcome, 0.0)


def test_a_keyed_question_pays_part_marks():
    lock = Lock(
        question=Question(task="prop_usage", text="Where does this fit?"),
        solution=Solution(keys=(("scene3",), ("computer",), ("usb",))),
    )
    _, reward, _, _, info = make(make_level(lock))[0].step("answer The computer.")
    assert (reward, info["strict"]) == (pytest.approx(1 / 3), 0)


def test_the_step_limit_truncates_but_not_a_last_step_answer():
    env, _, _ = make(max_steps=2)
    env.step("inspect scene2")
    _, _, terminated, truncated, info = env.step("dance")
    assert (terminated, truncated, info["outcome"], info["score"]) == (False, True, "timeout", 0)
    env.reset()
    env.step("inspect scene2")
    assert env.step("answer 2536")[1:4] == (1.0, True, False)


@pytest.mark.parametrize(
    "action",
    ["", "answer", "answering 2536", "inspect", "inspect scene9", "use a on b", "hint", None, 3],
)
def test_a_malformed_action_costs_a_step_and_is_explained(action):
    env, _, before = make()
    obs, reward, terminated, _, info = env.step(action)
    assert (reward, terminated, info["invalid"], info["looks"]) == (0.0, False, True, 0)
    assert info["steps_left"] == before["steps_left"] - 1
    assert "Invalid action." in obs["text"]


@given(
    st.sampled_from(["", "inspect ", "answer ", "enter ", "take ", "use ", "combine ", "hint "]),
    st.text(st.characters(exclude_categories=())),
)
def test_any_text_is_survived(verb, text):
    env, _, _ = make(hints=True)
    assert env.observation_space.contains(env.step(verb + text)[0])


def test_a_caller_may_draw_on_an_observation():
    env, obs, _ = make()
    obs["image"][:] = 0
    assert env.step("inspect scene1")[0]["image"].min() == 10


def test_views_are_letterboxed_and_come_whole_once_inspected():
    views = (
        View(name="scene1", picture=Flat(shade=200, aspect=2)),
        View(name="scene2", picture=Flat(shade=9)),
    )
    env, obs, _ = make(Level(id="a", family="a", views=views, locks=(code_lock(evidence=()),)))
    assert (obs["image"][:, 0, 0] == 200).sum() == 16
    assert env.unwrapped.full_view("scene1").size == (1024, 512)
    with pytest.raises(UserError, match="not been inspected"):
        env.unwrapped.full_view("scene2")


def test_rendering():
    env, obs, _ = make(render_mode="rgb_array")
    assert np.array_equal(env.render(), obs["image"])
    env, _, _ = make(make_level(code_lock(text="Code?\x1b[2J")), render_mode="ansi")
    assert env.render().startswith("Code?\\x1b[2J\nScenes: scene1, ")


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_text_arrives_intact_in_vector_environments(mode):
    question = "Quel est le code ? 密码 🔑"
    levels = [make_level(code_lock(text=question))]
    envs = gym.make_vec("EscapeRoom-v0", 2, mode, levels=levels, image_size=32)
    try:
        first, _ = envs.reset(seed=0)
        obs, rewards, terminated, _, _ = envs.step(("inspect scene2", "answer 2536"))
        after, *_ = envs.step(envs.action_space.sample())
    finally:
        envs.close()
    single, start, _ = make(levels[0])
    assert first["text"] == (start["text"],) * 2
    assert obs["text"][0] == single.step("inspect scene2")[0]["text"]
    assert (rewards.tolist(), terminated.tolist()) == ([0, 1], [False, True])
    assert after["text"][1] == start["text"]
    assert envs.observation_space.contains(obs)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"suite": "startr"}, "unknown suite 'startr'"),
        ({"split": "dev"}, "unknown split 'dev'"),
        ({"suite": "starter,colour=red"}, "no dial 'colour'"),
        ({"suite": "starter", "levels": "here"}, "not both"),
        ({"levels": []}, "empty"),
        ({"image_size": 9}, "image_size"),
        ({"max_steps": 0}, "max_steps"),
        ({"look_cost": float("nan")}, "look_cost"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(UserError, match=message):
        gym.make("EscapeRoom-v0", **settings)


@pytest.mark.parametrize("options", [{"level": 1}, {"level": -1}, {"level": "0"}, {"lvl": 0}])
def test_bad_reset_options_are_named(options):
    with pytest.raises(UserError, match="level"):
        make()[0].reset(options=options)
