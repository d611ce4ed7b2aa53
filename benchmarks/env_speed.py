"""The environment beside MiniGrid, start-up times, and memory over many rooms.

python -m benchmarks.env_speed [frames] [start] [memory]
"""

import argparse
import itertools
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import gymnasium as gym

import escape_env  # noqa: F401  (registers the id)

SIZE, GRID = 512, 8
WARM_UP_ROOMS = 300


def rate(work, seconds):
    """`work` returns how many frames it made."""
    started, frames = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < seconds:
        frames += work()
    return frames / elapsed


def minigrid_steps():
    from minigrid.wrappers import RGBImgObsWrapper

    env = RGBImgObsWrapper(gym.make("MiniGrid-DoorKey-8x8-v0"), tile_size=SIZE // GRID)
    assert env.reset(seed=0)[0]["image"].shape == (SIZE, SIZE, 3)
    env.action_space.seed(0)

    def step():
        _, _, terminated, truncated, _ = env.step(env.action_space.sample())
        if terminated or truncated:
            env.reset()
        return 1

    return step


def new_rooms(suite):
    env = gym.make("EscapeRoom-v0", suite=suite, split="train", size=10**6, image_size=SIZE)
    indices = itertools.count()

    def episode():
        _, info = env.reset(options={"level": next(indices)})
        for scene in info["unseen"]:
            env.step(f"inspect {scene}")
        return len(info["scenes"])

    return episode


def drawn_views():
    env = gym.make("EscapeRoom-v0", suite="starter", image_size=SIZE, max_steps=10**9)
    actions = itertools.cycle([f"inspect {scene}" for scene in env.reset(seed=0)[1]["scenes"]])

    def step():
        env.step(next(actions))
        return 1

    return step


def frames():
    works = {"MiniGrid": minigrid_steps(), "a view already drawn": drawn_views()}
    for suite in ("starter", "cpvqa", "cvqa"):
        works[f"new {suite} rooms"] = episode = new_rooms(suite)
        started = time.perf_counter()
        cold = sum(episode() for _ in range(WARM_UP_ROOMS)) / (time.perf_counter() - started)
        print(f"the first {WARM_UP_ROOMS} {suite} rooms: {cold:.0f} frames/s")
    rounds = [{name: rate(work, 1.5) for name, work in works.items()} for _ in range(3)]
    rates = {name: statistics.median(found[name] for found in rounds) for name in works}
    for name, found in rates.items():
        print(f"{name}: {found:.0f} frames/s, {found / rates['MiniGrid']:.2f} times MiniGrid")


def start():
    commands = {
        "import minigrid": [sys.executable, "-c", "import minigrid"],
        "import escape_env": [sys.executable, "-c", "import escape_env"],
        "escape --help": [Path(sys.executable).with_name("escape"), "--help"],
    }
    seconds = {name: [] for name in commands}
    for _ in range(11):
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds[name].append(time.perf_counter() - started)
    for name, taken in seconds.items():
        print(f"{name}: {1000 * statistics.median(taken):.0f} ms")


def memory():
    episode = new_rooms("starter")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    for count in range(1, 10_001):
        episode()
        if count in (1_000, 5_000, 10_000):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
            print(f"peak memory after {count:,} rooms: {peak:.0f} MiB")


def main():
    rows = {"frames": frames, "start": start, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", default=["frames", "start"], help=", ".join(rows))
    for name in parser.parse_args().rows:
        rows[name]()


if __name__ == "__main__":
    main()
