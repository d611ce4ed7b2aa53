"""Simulate the coverage, level and power of what `escape compare` prints.

python benchmarks/statistics_check.py [REPEATS]
"""

import sys
from itertools import product

import numpy as np

from escape_eval.compare.significance import permutation_p, rooms_to_detect
from escape_eval.intervals import mean_interval

ROOMS = (3, 10, 30, 100)
RATES = (0.01, 0.05, 0.2, 0.5, 0.9, 0.99)


def scores(rng, kind, rooms, rate):
    """Scores of mean `rate`, and the room of each."""
    sizes = {"variants": np.full(rooms, 3), "uneven": rng.integers(1, 25, rooms)}
    room = np.repeat(np.arange(rooms), sizes.get(kind, 1))
    # Rooms differ in difficulty, so the levels of one room tend to go the same way.
    ease = rng.beta(rate, 1 - rate, rooms)[room]
    items = 3 if kind == "thirds" else 1
    return rng.binomial(items, ease) / items, room.tolist()


def coverage(kind, rooms, rate, repeats, paired=False):
    rng, hits = np.random.default_rng(0), 0
    for _ in range(repeats):
        values, room = scores(rng, kind, rooms, rate)
        if paired:
            other = rng.random(rooms)[room] < rate / 2
            found, truth = mean_interval(values - other, room, (-1, 1)), rate / 2
        else:
            found, truth = mean_interval(values, room), rate
        hits += found.low <= truth <= found.high
    return hits / repeats


def false_alarms(kind, rooms, rate, repeats):
    """Two equally good runs, each with luck of its own in each room."""
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(repeats):
        values, room = scores(rng, kind, rooms, rate)
        items = 3 if kind == "thirds" else 1
        other = rng.binomial(items, rng.beta(rate, 1 - rate, rooms)[room]) / items
        alarms += permutation_p(values - other, room) <= 0.05
    return alarms / repeats


def power(difference, disagreement, repeats):
    """At the advised number of rooms, for runs that differ on `disagreement` of them."""
    rng = np.random.default_rng(0)
    rooms = rooms_to_detect(difference, disagreement - difference**2)
    chances = [(disagreement + difference) / 2, (disagreement - difference) / 2, 1 - disagreement]
    drawn = (rng.choice([1.0, -1.0, 0.0], rooms, p=chances) for _ in range(repeats))
    return float(np.mean([permutation_p(each) <= 0.05 for each in drawn]))


def main(repeats):
    for kind in ("single", "thirds", "variants", "uneven"):
        cases = list(product(ROOMS, RATES))
        for paired in (False, True):
            found = [coverage(kind, *case, repeats, paired) for case in cases]
            what = "differences" if paired else "scores"
            print(f"{kind}, {what}: coverage {min(found):.1%} at least, {np.mean(found):.1%} mean")
        # Uneven rooms take the slow path of the test.
        sizes = (10,) if kind == "uneven" else ROOMS
        found = [false_alarms(kind, *case, repeats) for case in product(sizes, (0.2, 0.5))]
        print(f"{kind}: false alarms {max(found):.1%} at most")
    found = [power(*case, repeats) for case in product((0.05, 0.1, 0.2), (0.2, 0.5))]
    print(f"power at the advised rooms: {min(found):.1%} to {max(found):.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
