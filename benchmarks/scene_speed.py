"""`scenes` beside MiniWorld, a vector environment on two cores and on one, and memory.

xvfb-run python -m benchmarks.scene_speed [views] [episodes] [vector] [memory]

`views` and `episodes` are in CPU time. They need `pip install miniworld`, and Debian's xvfb,
libgl1-mesa-dri and libglu1-mesa. `vector` needs Linux. Run `memory` alone.
"""

import argparse
import itertools
import os
import random
import resource
import statistics
import sys
import time
from contextlib import closing
from functools import cache

import gymnasium as gym

import escape_env  # noqa: F401  (registers the id)
from levels import load_suite

SIZE, ROUNDS, ROOMS, WARM_UP_ROOMS = 512, 5, 12, 300
LOOKS, ENVIRONMENTS = 10, 8
SETTINGS = {"suite": "scenes", "split": "train", "image_size": SIZE}


def timed(work, *arguments):
    """In milliseconds of CPU time, over all threads."""
    started = time.process_time()
    result = work(*arguments)
    return 1000 * (time.process_time() - started), result


def ready(levels, index):
    """A new room with its evidence measured, its shadows cast and its textures drawn."""
    level = levels[index]
    level.views[0].picture.draw(8)
    return level


@cache
def warmed_up():
    """The levels, and the numbers of those that are still new."""
    levels, indices = load_suite("scenes", "train"), itertools.count()
    print(f"the first room: {timed(ready, levels, next(indices))[0]:.0f} ms")
    cold = [timed(ready, levels, next(indices))[0] for _ in range(WARM_UP_ROOMS)]
    print(f"the next 20 rooms, while meshes are built: {statistics.mean(cold[:20]):.0f} ms each")
    return levels, indices


@cache
def miniworld():
    peer = gym.make("miniworld:MiniWorld-PickupObjects-v0", obs_width=SIZE, obs_height=SIZE)
    peer.reset(seed=0)
    return peer


def turn():
    miniworld().step(miniworld().unwrapped.actions.turn_left)


def look(unseen):
    return f"inspect {unseen[0]}" if len(unseen) else "zoom 250 250 750 750"


def show(rows):
    for name, found in rows.items():
        print(f"{name}: {statistics.median(found):.2f} ({min(found):.2f} to {max(found):.2f})")


def views():
    (levels, indices), rounds = warmed_up(), []
    turn()
    for _ in range(ROUNDS):
        frames, drawn, rooms = [], [], []
        for _ in range(ROOMS):
            frames += [timed(turn)[0] for _ in range(6)]
            taken, level = timed(ready, levels, next(indices))
            rooms.append(taken)
            drawn += [timed(view.picture.draw, SIZE)[0] for view in level.views]
        rounds.append([statistics.mean(each) for each in (frames, drawn, rooms)])
    show(
        {
            "a MiniWorld frame, ms": [frame for frame, _, _ in rounds],
            "a new view, ms": [view for _, view, _ in rounds],
            "a new room, ms": [room for _, _, room in rounds],
            "a view in MiniWorld frames": [view / frame for frame, view, _ in rounds],
            "a room in views": [room / view for _, view, room in rounds],
        }
    )


def episodes():
    env, (_, indices) = gym.make("EscapeRoom-v0", **SETTINGS, max_steps=LOOKS), warmed_up()

    def ours():
        _, info = env.reset(options={"level": next(indices)})
        for _ in range(LOOKS):
            *_, info = env.step(look(info["unseen"]))
        assert info["looks"] == LOOKS

    def theirs():
        miniworld().reset()
        for _ in range(LOOKS):
            turn()

    turn()
    rounds = []
    for _ in range(ROUNDS):
        pairs = [(timed(ours)[0], timed(theirs)[0]) for _ in range(ROOMS)]
        rounds.append([statistics.mean(side) for side in zip(*pairs, strict=True)])
    show(
        {
            f"an episode of {LOOKS} looks, ms": [own for own, _ in rounds],
            f"a MiniWorld reset and {LOOKS} frames, ms": [peer for _, peer in rounds],
            "an episode in MiniWorld's": [own / peer for own, peer in rounds],
        }
    )


def vector_seconds(cores, seed, leaving):
    """The workers are forked from this process, so each call starts with the same caches."""
    rng, allowed = random.Random(seed), os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    forked = {"context": "fork"}
    envs = gym.make_vec("EscapeRoom-v0", ENVIRONMENTS, "async", forked, **SETTINGS, max_steps=LOOKS)
    with closing(envs):
        started = time.perf_counter()
        _, info = envs.reset(seed=seed)
        for _ in range(LOOKS):
            actions = ["abstain" if rng.random() < leaving else look(u) for u in info["unseen"]]
            *_, info = envs.step(actions)
        seconds = time.perf_counter() - started
    os.sched_setaffinity(0, allowed)
    return seconds


def vector():
    """Each step waits for the slowest environment, which is one that builds a room."""
    warmed_up()
    seeds = range(0, 3 * ENVIRONMENTS, ENVIRONMENTS)
    for name, leaving in {"together": 0, "at random": 1 / LOOKS}.items():
        pairs = [[vector_seconds(cores, seed, leaving) for cores in (1, 2)] for seed in seeds]
        show({f"2 cores against 1, episodes ending {name}": [one / two for one, two in pairs]})


def memory():
    env = gym.make("EscapeRoom-v0", **SETTINGS)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    for count in range(1, 5_001):
        env.reset(options={"level": count})
        if count % 1_000 == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
            print(f"peak memory after {count:,} rooms: {peak:.0f} MiB", flush=True)


def main():
    rows = {row.__name__: row for row in (views, episodes, vector, memory)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", default=list(rows)[:-1], help=", ".join(rows))
    for name in parser.parse_args().rows:
        rows[name]()


if __name__ == "__main__":
    main()
