"""Audit the guarantee on whole rooms, through the real agent: `python -m tests.rooms.simulate`."""

import random

from agents import make_agent
from escape_env import EscapeRoomEnv
from escape_eval import play_episode
from escape_eval.calibration import RuleSpec, make_rule
from escape_eval.calibration.fit import describe_setup
from escape_eval.calibration.recording import record_room
from escape_eval.calibration.schema import Calibration
from escape_eval.runs import RunConfig
from levels.source import Source
from levels.suite import load_suite
from tests.rooms.fakes import Guesser

SUITE = "rooms,theme=study"


def play(level, rule=None, max_steps=None, **options):
    """With no rule, a recording. Returns the episode and the model's requests."""
    model = Guesser(level)
    env = EscapeRoomEnv(levels=[level], image_size=32, max_steps=max_steps)
    agent = make_agent("conformal", model, rule=rule, **options)
    episode = play_episode(env, agent, 0, guided=rule is None)
    assert episode.error is None, episode.error
    return episode, model.requests


def calibration_of(rooms):
    agent = make_agent("conformal", Guesser())
    setup = describe_setup(
        RunConfig(agent="conformal", source=Source(suite=SUITE), image_size=32), agent
    )
    return Calibration(
        version=1, setup=setup, split="calibration", score="probability", rooms=tuple(rooms)
    )


def first_lock_only(room):
    """The mistake that the audit must be able to see."""
    steps = tuple(step for step in room.steps if step.lock == room.steps[0].lock)
    return room.model_copy(update={"steps": steps})


def simulate(pool, levels, alpha, size):
    """Each level is played once, by a rule calibrated on its own draw from the pool."""
    rng = random.Random(0)
    for level in levels:
        rule = make_rule(calibration_of(rng.sample(pool, size)), RuleSpec(alpha=alpha))
        yield play(level, rule)[0]


def main():
    from scipy.stats import binomtest

    pool = [record_room(play(level)[0]) for level in load_suite(SUITE, "calibration", 500)]
    print(f"{sum(room.ending is None for room in pool)} of {len(pool)} recordings ran out of steps")
    levels = load_suite(SUITE, "test", 500)[:]
    trials = (("all locks", pool, 0.1), ("all locks", pool, 0.2))
    for name, rooms, alpha in (*trials, ("first lock", [*map(first_lock_only, pool)], 0.2)):
        episodes = list(simulate(rooms, levels, alpha, size=19))
        wrong = binomtest(sum(episode.wrong_commit for episode in episodes), len(episodes))
        low, high = wrong.proportion_ci()
        print(
            f"{name}, alpha {alpha}: wrong commits {wrong.statistic:.1%} ({low:.1%} to {high:.1%}),"
            f" escapes {sum(episode.strict for episode in episodes) / len(episodes):.1%},"
            f" looks {sum(episode.looks for episode in episodes) / len(episodes):.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
