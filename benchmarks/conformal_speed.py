"""P-values beside crepes, and an audit of 10,000 rooms."""

import time
from collections.abc import Callable

import numpy as np
from crepes import ConformalClassifier

from conformal import p_values
from escape_eval.calibration import Calibration, audit_recording

ROOMS, STEPS, VARIANTS = 10_000, 6, 5


def best_of(times: int, work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def simulated_recording(rng: np.random.Generator) -> Calibration:
    rooms = []
    for index in range(ROOMS):
        clue, steps = int(rng.integers(1, STEPS)), []
        for step in range(STEPS):
            scores = rng.normal(3 if step >= clue else -2, 1.5) + rng.normal(0, 0.5, VARIANTS)
            steps.append(
                {
                    "lock": "door",
                    "candidate": "1234",
                    "correct": bool(step >= clue and rng.random() < 0.97),
                    "scores": {"probability": scores.mean()},
                    "variant_scores": {"probability": scores.tolist()},
                }
            )
        names = dict.fromkeys(("level", "family", "fingerprint"), str(index))
        ending = {"looks": STEPS - 1, "committed": False, "correct": steps[-1]["correct"]}
        details = {"task": "password", "seed": index, "ending": ending, "oracle_step": clue}
        rooms.append(names | details | {"steps": steps})
    setup = {"agent": "conformal", "model": {"name": "simulated"}, "prompts": {}, "options": {}}
    setup |= {"order": "listed", "image_size": 512, "levels": "simulated"}
    return Calibration(
        version=1, setup=setup, split="calibration", score="probability", rooms=rooms
    )


def main() -> None:
    rng = np.random.default_rng(0)
    calibration, scores = rng.normal(size=10_000), rng.normal(size=100_000)

    def with_crepes() -> np.ndarray:
        fitted = ConformalClassifier().fit(calibration)
        return fitted.predict_p(scores[:, None], smoothing=False)[:, 0]

    np.testing.assert_allclose(p_values(calibration, scores), with_crepes())
    ours, theirs = best_of(5, lambda: p_values(calibration, scores)), best_of(3, with_crepes)
    print(
        f"100,000 p-values: {ours * 1000:.1f} ms; crepes {theirs:.2f} s; {theirs / ours:.0f} times"
    )
    recording = simulated_recording(rng)
    seconds = best_of(1, lambda: audit_recording(recording))
    print(f"{ROOMS:,} rooms, 1,000 resplits, every rule, three alphas: {seconds:.1f} s")


if __name__ == "__main__":
    main()
