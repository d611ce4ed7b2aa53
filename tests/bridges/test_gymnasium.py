from contextlib import closing

import gymnasium as gym
import numpy as np
import pytest

import escape_env
from tests.bridges.helpers import example


def test_ppo_takes_numbered_actions_without_text():
    learner = example("ppo")(16, n_steps=8, batch_size=8, n_epochs=1, seed=0, device="cpu")
    assert learner.num_timesteps == 16
    assert np.isfinite(learner.logger.name_to_value["train/loss"])
    assert "text" not in learner.observation_space.spaces


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_of_scenes_plays_as_each_would_alone(mode):
    settings = {"suite": "scenes,rung=2", "image_size": 32}
    actions = [("inspect scene2", "zoom 100 100 600.5 600"), ("abstain", "click 500 500")]
    alone = [escape_env.EscapeRoomEnv(**settings) for _ in range(2)]
    for seed, env in enumerate(alone):
        env.reset(seed=seed)
    with closing(gym.make_vec("EscapeRoom-v0", 2, mode, **settings)) as envs:
        envs.reset(seed=0)
        for pair in actions:
            obs, _, ended, _, info = envs.step(pair)
            for n, env in enumerate(alone):
                own, _, over, _, told = env.step(pair[n])
                np.testing.assert_array_equal(obs["image"][n], own["image"])
                assert (obs["text"][n], ended[n]) == (own["text"], over)
                assert {name: info["boxes"][name][n] for name in told["boxes"]} == told["boxes"]
        assert envs.step(("abstain", "abstain"))[4]["looks"][0] == 0, "the first began anew"
