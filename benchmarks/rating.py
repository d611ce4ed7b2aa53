"""How well `escape rate` places simulated players of known ability. No room is built.

python benchmarks/rating.py [--players 200] [--rooms 60] [--at-once 1] [--seed 0]
"""

import argparse
from collections.abc import Callable

import numpy as np
from scipy.special import expit

from escape_eval.intervals import Floats
from escape_eval.rating.curves import Fit, crossing
from levels.scenes.ladder import MAX_RUNG

RUNGS = np.arange(1, MAX_RUNG + 1)[:, None]
MECHANISMS = 14
Rng = np.random.Generator


def logistic(rng: Rng, narrowest: float = 0.5, widest: float = 2, spread: float = 0) -> Floats:
    """From 73% to 27% takes two widths. With a `spread`, each mechanism has its own middle."""
    middles = rng.uniform(3, 30) + rng.normal(0, spread, MECHANISMS if spread else 1)
    return np.asarray(expit((middles - RUNGS) / rng.uniform(narrowest, widest)))


def small_model(rng: Rng) -> Floats:
    """Good at rung 1, which has one easy mechanism, and much worse from there on."""
    later = rng.uniform(0, 0.6) * rng.uniform(0.2, 0.7) ** (RUNGS - 2.0)
    return np.where(RUNGS == 1, rng.uniform(0.6, 1), later)


# Each gives a player's chance by rung and mechanism.
PLAYERS: dict[str, Callable[[Rng], Floats]] = {
    "logistic, width 0.5 to 2": logistic,
    "logistic, width 2 to 4": lambda rng: logistic(rng, 2, 4),
    "a step": lambda rng: 1.0 * (rng.integers(1, 31) >= RUNGS),
    "a step from 80% to 20%": lambda rng: np.where(rng.integers(1, 31) >= RUNGS, 0.8, 0.2),
    "a straight fall over 10 rungs": lambda rng: np.clip(
        0.5 + (rng.uniform(3, 30) - RUNGS) / 10, 0, 1
    ),
    "lapses of 10 to 25%": lambda rng: rng.uniform(0.75, 0.9) * logistic(rng),
    "a floor of 10 to 25%": lambda rng: 1 - rng.uniform(0.75, 0.9) * (1 - logistic(rng)),
    "unequal mechanisms, sd 3 rungs": lambda rng: logistic(rng, spread=3),
    "small model": small_model,
    "20 to 60% at rung 1, then none": lambda rng: (RUNGS == 1) * rng.uniform(0.2, 0.6),
    "halves every 5 to 20 rungs": lambda rng: 0.5 ** ((RUNGS - 1) / rng.uniform(5, 20)),
    "unequal mechanisms, sd 8 rungs": lambda rng: logistic(rng, spread=8),
}


def play(chances: Floats, rng: Rng, rooms: int, at_once: int = 1) -> Fit:
    """With several rooms under way, a choice lacks the latest results."""
    results: list[tuple[int, bool]] = []
    for turn in range(rooms):
        rung = Fit(results[: max(turn + 1 - at_once, 0)], MAX_RUNG).next_rung(turn)
        results.append((rung, bool(rng.random() < chances[rung - 1, turn % chances.shape[1]])))
    return Fit(results, MAX_RUNG)


def staircase(chances: Floats, rng: Rng, rooms: int) -> float:
    """The simplest rival: up after a success, down after a failure, in steps that halve."""
    rung, step, last, visited = 4, 4, None, []
    for turn in range(rooms):
        visited.append(rung)
        solved = rng.random() < chances[rung - 1, turn % chances.shape[1]]
        step = max(step // 2, 1) if last not in (None, solved) else step
        rung, last = min(max(rung + (step if solved else -step), 1), MAX_RUNG), solved
    return float(np.mean(visited[rooms // 4 :]))


def measure(kind: str, players: int, rng: Rng, rooms: int = 60, at_once: int = 1) -> Floats:
    """Mean error, coverage, width and the rival's error. Off the ladder counts as its end."""
    rows = []
    for _ in range(players):
        chances = PLAYERS[kind](rng)
        truth = crossing(chances.mean(axis=1, keepdims=True))[0]
        fit = play(chances, rng, rooms, at_once)
        rating, low, high = fit.placement()
        rating = rating or (1 if fit.below_ladder else MAX_RUNG)
        covered = (low or -np.inf) <= truth <= (high or np.inf)
        errors = np.array([rating, staircase(chances, rng, rooms)]) - np.clip(truth, 1, MAX_RUNG)
        rows.append((abs(errors[0]), covered, (high or MAX_RUNG) - (low or 1), abs(errors[1])))
    return np.asarray(np.mean(rows, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"players": 200, "rooms": 60, "at-once": 1, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    print("| Player | Mean error | Coverage | Mean width | A staircase's error |")
    print("| --- | --- | --- | --- | --- |")
    for number, kind in enumerate(PLAYERS):
        rng = np.random.default_rng([args.seed, number])
        error, coverage, width, rival = measure(kind, args.players, rng, args.rooms, args.at_once)
        print(f"| {kind} | {error:.2f} | {coverage:.1%} | {width:.1f} | {rival:.2f} |", flush=True)


if __name__ == "__main__":
    main()
