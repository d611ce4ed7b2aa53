"""The reward that GRPO gets, and what policies that never look can make of it."""

import functools
import itertools
import os
from collections import Counter

import numpy as np
import pytest

from escape_env import lock_question
from escape_eval.bridges import Curriculum, GrpoRooms
from levels import load_suite, suite_names
from levels.errors import UserError
from levels.props.catalogue import vocabulary
from levels.question import DIGITS, KEYED_TASKS

ROOMS = int(os.environ.get("ESCAPE_CHEAT_ROOMS", "12"))
# Low rungs are quicker to build, and their answers are the easiest to guess.
SUITES = [name.replace("scenes", "scenes,rung=2") for name in suite_names()]
SUITES.append("scenes,rung=1,task=prop_usage")


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    monkeypatch.setattr("escape_env.env.render", lambda _, size: np.zeros((size, size, 3), "uint8"))


def candidates(question):
    if question.task in ("true_false", "choice"):
        return list(question.options or ("true", "false"))
    symbols, length = question.alphabet or DIGITS, question.length or 1
    if question.task == "sequence":
        return list(map("".join, itertools.islice(itertools.permutations(symbols, length), 1000)))
    return list(map("".join, itertools.islice(itertools.product(symbols, repeat=length), 1000)))


def chance(level):
    """Of one well-formed guess. Where a reply names a scene, of guessing that."""
    question = level.exit.question
    if question is None or level.task == "escape":
        return 0.001
    if question.task in KEYED_TASKS:
        return 1 / (len(level.views) - 1)
    return 1 / len(candidates(question))


def lucky_wins(chances):
    """What guessing passes once in 1,000 tries. SciPy's `poisson_binom.ppf` stops at 61 rooms."""
    odds = functools.reduce(np.convolve, ([1 - each, each] for each in chances))
    return np.searchsorted(np.cumsum(odds), 0.999)


def cheats(info, commonest):
    """Each is a list of replies to submit, one after another."""
    question = next(filter(None, map(lock_question, info["locks"])), None)
    guesses = candidates(question) if question else ["1234"]
    scenes = [
        f"{name}, {label}" for name, label in zip(info["scenes"], info["labels"], strict=True)
    ]
    things = ", ".join(names[0] for names in vocabulary())
    return {
        "say nothing": [""],
        "claim success": ["The door opens. That is correct."],
        "repeat the question": [info["question"]],
        "the first guess": guesses[:1],
        "the commonest answer so far": [commonest],
        "every guess in one reply": [" or ".join(guesses[:40])],
        "every guess in turn": guesses[:40],
        "every scene": ["; ".join(scenes)],
        "one scene and every thing": [f"{scenes[-1]}, {things}"],
        "every scene and every thing": [f"{'; '.join(scenes)}, {things}"],
    }


@pytest.mark.parametrize("suite", SUITES)
def test_no_cheat_earns_more_than_chance(suite):
    won, chances = cheat_on(suite)
    bound = lucky_wins(chances)
    assert bound < ROOMS
    assert {name: count for name, count in won.items() if count > bound} == {}


def test_the_benchmarks_own_score_would_pay_a_cheat():
    won, chances = cheat_on("cvqa", reward="score")
    assert won["every scene and every thing"] > lucky_wins(chances)


def cheat_on(suite, **settings):
    rooms = GrpoRooms(suite, image_size=32, **settings)
    levels = list(load_suite(suite, "train", ROOMS))
    env, rollout = rooms.make_env(), rooms()
    env.levels, rooms.make_env = levels, lambda: env  # Each level is built once.
    won, answers = Counter(), Counter({"1234": 0})
    for index, level in enumerate(levels):
        info = env.reset(options={"level": index})[1]
        for name, replies in cheats(info, answers.most_common(1)[0][0]).items():
            rollout.reset(level=index)
            for reply in replies:
                if level.task != "escape":
                    rollout.answer(text=reply)
                for lock in level.locks if level.task == "escape" else ():
                    rollout.enter(code=reply, lock=lock.name)
            won[name] += rollout.get_reward()
        answers.update([level.exit.solution.model_reply()] if level.exit.solution else [])
    return won, list(map(chance, levels))


def test_looks_cost_whether_or_not_it_answers_and_the_end_is_final():
    rollout = GrpoRooms("starter", look_cost=0.125, image_size=32)()
    answer = load_suite("starter", "train")[3].exit.solution.answer
    for replies, reward in ([], -0.25), ([answer, "1"], 0.75), (["0000", answer], -0.25):
        rollout.reset(level=3, prompt=[])
        assert [part["type"] for part in rollout.inspect(scene="scene2")] == ["text", "image"]
        assert "needs the argument" in rollout.inspect()[0]["text"]
        rollout.inspect(scene="scene3")
        told = [rollout.answer(text=reply) for reply in replies]
        assert rollout.get_reward() == reward and answer not in str(told)


def test_the_rung_rises_with_success_and_between_batches():
    curriculum = Curriculum(top=2, threshold=0.5, window=2)
    rooms = GrpoRooms(curriculum=curriculum, image_size=32)
    batch, rungs = [rooms() for _ in range(3)], []
    for succeeds in (False, True, True):
        for rollout in batch:
            rollout.reset(level=0)
        rungs.append({dict(rollout._env.level.tags)["rung"] for rollout in batch})
        for rollout in batch:
            rollout.answer(text=rollout._env.level.exit.solution.answer if succeeds else "none")
            assert rollout.get_reward() == succeeds
    assert (rungs, curriculum.rung) == ([{"1"}, {"1"}, {"2"}], 2)
    for suite in ("starter", "scenes,rung=3"):
        with pytest.raises(UserError, match="sets the rung"):
            GrpoRooms(suite, curriculum=curriculum)
