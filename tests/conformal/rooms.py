"""Simulated rooms: wrong until a clue is seen, with confidences that overlap."""

import numpy as np

from conformal import Contender, Episodes


def simulate(rng, rooms, steps=6, variants=5, signal=2.5):
    """Per-variant confidences (rooms, steps, variants) and correctness (rooms, steps)."""
    clue = rng.integers(1, steps, size=(rooms, 1))
    correct = (np.arange(steps) >= clue) & (rng.random((rooms, 1)) < 0.9)
    shared = signal * correct + 0.6 * rng.normal(size=correct.shape)
    return shared[..., None] + rng.normal(size=(rooms, steps, variants)), correct


def simulate_choices(rng, rooms, steps=5, options=4):
    labels = rng.integers(options, size=rooms)
    logits = 0.7 * rng.normal(size=(rooms, steps, options))
    logits[np.arange(rooms), :, labels] += 4 * (
        np.arange(steps) >= rng.integers(1, steps, (rooms, 1))
    )
    return np.exp(logits) / np.exp(logits).sum(axis=2, keepdims=True), labels


def every_rule(rng, rooms):
    variants, correct = simulate(rng, rooms)
    episodes = Episodes.of(variants.mean(axis=2), correct)
    return [
        Contender.episode(episodes),
        Contender.episode(episodes, delta=0.1),
        Contender.per_group(episodes, rng.integers(2, size=rooms)),
        Contender.smoothed(episodes, rng),
        Contender.selective(episodes),
        *Contender.merged(variants, correct),
        Contender.singleton(*simulate_choices(rng, rooms)),
    ]
