"""Choosing tokens: equations 3 to 5 of the escape-room paper, as functions of logits."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from agents.backends.base import Decoding, Part


def log_probabilities(logits: ArrayLike, temperature: float = 1.0) -> NDArray[np.float64]:
    """Equation 5 in logs: p ** (1 / temperature), normalised."""
    scaled = np.asarray(logits, dtype=np.float64)
    with np.errstate(over="ignore"):
        scaled = (scaled - scaled.max()) / temperature
    return scaled - np.log(np.exp(scaled).sum())


def margin(logprobs: NDArray[np.float64]) -> float:
    """Equation 3: the best token's probability less the second best's."""
    best = int(logprobs.argmax())
    return float(np.exp(logprobs[best]) - np.exp(np.delete(logprobs, best).max()))


def most_confident(paths: Sequence[Sequence[float]]) -> int:
    """The path with the highest mean margin (equation 4). An empty path comes last."""
    return int(np.argmax([float(np.mean(margins)) if margins else -1.0 for margins in paths]))


def choose(logprobs: NDArray[np.float64], decoding: Decoding, rng: np.random.Generator) -> int:
    """Greedy, sampled, or with a margin threshold, sampled only where the model is unsure."""
    draw = rng.random()  # Drawn at every step, so that a step's draw is fixed by its position.
    if decoding.margin_threshold is None:
        temperature = decoding.temperature
    elif margin(logprobs) < decoding.margin_threshold:
        temperature = decoding.temperature or 1.0
    else:
        temperature = 0.0
    if temperature == 0:
        return int(logprobs.argmax())
    cumulative = np.exp(log_probabilities(logprobs, temperature)).cumsum()
    return int(np.searchsorted(cumulative, draw * cumulative[-1], side="right"))


def generator(
    seed: int, context: Sequence[Part], prompt: str, sample: int, path: int
) -> np.random.Generator:
    """A private stream, the same whatever else runs beside or before it."""
    parts = [part if isinstance(part, str) else [part.digest] for part in context]
    key = json.dumps([seed, parts, prompt, sample, path]).encode()
    return np.random.default_rng(int.from_bytes(hashlib.sha256(key).digest()))
