"""A plain `env.step` loop: look at every view of a room, then give an answer."""

import gymnasium as gym

import escape_env  # noqa: F401  (registers EscapeRoom-v0)

env = gym.make("EscapeRoom-v0", suite="starter", split="test", look_cost=0.01)
obs, info = env.reset(seed=0)
print(obs["text"])

images = [obs["image"]]
while info["unseen"]:
    obs, reward, terminated, truncated, info = env.step(f"inspect {info['unseen'][0]}")
    images.append(obs["image"])

reply = "I would say the code is 1234."  # Ask your own model about `images` here.
obs, reward, terminated, truncated, info = env.step(f"answer {reply}")
print(f"Saw {len(images)} views. Read {info['parsed']}; the code was {info['solution']}.")
print(f"Outcome {info['outcome']}, score {info['score']}, reward {reward:.2f}")
