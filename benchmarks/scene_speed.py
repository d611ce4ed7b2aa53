"""Views of `scenes` beside MiniWorld's frames, in CPU time, and memory over many rooms.

xvfb-run python -m benchmarks.scene_speed [views] [memory]

`views` needs `pip install miniworld`, and Debian's xvfb, libgl1-mesa-dri and libglu1-mesa.
"""

import argparse
import itertools
import resource
import statistics
import sys
import time

import gymnasium as gym

import escape_env  # noqa: F401  (registers the id)
from levels import load_suite

SIZE, ROUNDS, ROOMS, WARM_UP_ROOMS = 512, 5, 12, 300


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


def views():
    peer = gym.make("miniworld:MiniWorld-PickupObjects-v0", obs_width=SIZE, obs_height=SIZE)
    peer.reset(seed=0)
    levels, indices = load_suite("scenes", "train"), itertools.count()
    print(f"the first room: {timed(ready, levels, next(indices))[0]:.0f} ms")
    cold = [timed(ready, levels, next(indices))[0] for _ in range(WARM_UP_ROOMS)]
    print(f"the next 20 rooms, while meshes are built: {statistics.mean(cold[:20]):.0f} ms each")
    rounds = []
    for _ in range(ROUNDS):
        frames, drawn, rooms = [], [], []
        for _ in range(ROOMS):
            frames += [timed(peer.step, peer.unwrapped.actions.turn_left)[0] for _ in range(6)]
            taken, level = timed(ready, levels, next(indices))
            rooms.append(taken)
            drawn += [timed(view.picture.draw, SIZE)[0] for view in level.views]
        rounds.append([statistics.mean(each) for each in (frames, drawn, rooms)])
    for name, found in {
        "a MiniWorld frame, ms": [frame for frame, _, _ in rounds],
        "a new view, ms": [view for _, view, _ in rounds],
        "a new room, ms": [room for _, _, room in rounds],
        "a view in MiniWorld frames": [view / frame for frame, view, _ in rounds],
        "a room in views": [room / view for _, view, room in rounds],
    }.items():
        print(f"{name}: {statistics.median(found):.2f} ({min(found):.2f} to {max(found):.2f})")


def memory():
    env = gym.make("EscapeRoom-v0", suite="scenes", split="train", image_size=SIZE)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    for count in range(1, 5_001):
        env.reset(options={"level": count})
        if count % 1_000 == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
            print(f"peak memory after {count:,} rooms: {peak:.0f} MiB", flush=True)


def main():
    rows = {"views": views, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", default=["views"], help=", ".join(rows))
    for name in parser.parse_args().rows:
        rows[name]()


if __name__ == "__main__":
    main()
