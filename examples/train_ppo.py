"""PPO from stable-baselines3, on pixels and numbered actions."""

import gymnasium as gym
from stable_baselines3 import PPO

import escape_env


def train(steps=100_000, **settings):
    env = escape_env.DiscreteActions(
        gym.make("EscapeRoom-v0", suite="scenes,rung=1", split="train", image_size=128), text=False
    )
    return PPO("MultiInputPolicy", env, **settings).learn(steps)


if __name__ == "__main__":
    train(verbose=1).save("ppo")
