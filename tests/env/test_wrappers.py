import warnings

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

from escape_env.wrappers import MAX_PRESSES, DiscreteActions
from levels.errors import LevelError
from levels.question import Question, Solution
from levels.schema import Lock
from tests.fakes import code_lock, make_level


def make(lock=None, **limits):
    room = gym.make("EscapeRoom-v0", levels=[make_level(lock)], image_size=32)
    env = DiscreteActions(room, **limits)
    env.reset(seed=0)
    return env


def press(env, verb, argument=None):
    return env.step(env.actions.index((verb, argument)))


def allowed(env):
    return {action for action, on in zip(env.actions, env.action_masks(), strict=True) if on}


def test_a_code_is_typed_a_symbol_at_a_time():
    env = make(code_lock("0420"))
    assert press(env, "inspect", 2)[0]["image"][0, 0, 0] == 30
    for symbol in "049":
        obs, *_ = press(env, "type", symbol)
    assert obs["entry"][:4].tolist() == [1, 5, 10, 0]
    assert {("submit", None), ("type", "A"), ("inspect", 2)}.isdisjoint(allowed(env))
    press(env, "erase")
    press(env, "type", "2")
    press(env, "type", "0")
    assert ("type", "1") not in allowed(env)
    assert press(env, "submit")[1:3] == (1.0, True)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (Question(task="choice", text="Which?", options=("A", "B")), "B"),
        (Question(task="true_false", text="It is blue."), "false"),
    ],
)
def test_an_option_is_one_action(question, answer):
    env = make(Lock(question=question, solution=Solution(answer=answer)))
    assert {verb for verb, _ in allowed(env)} == {"inspect", "choose", "abstain"}
    assert press(env, "choose", 1)[1:3] == (1.0, True)


@pytest.mark.parametrize("action", [10, -1, 10_000])
def test_a_masked_action_costs_a_step(action):
    _, reward, terminated, _, info = make().step(action)
    assert (reward, terminated, info["invalid"]) == (0.0, False, True)


def test_typing_for_ever_still_ends():
    env = make()
    keys = [("type", "1"), ("erase", None)] * (20 * MAX_PRESSES)
    assert any(press(env, *key)[3] for key in keys)


def test_it_passes_the_checker():
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*different from the unwrapped")
        check_env(make(), skip_render_check=True)


def test_levels_that_it_cannot_play_are_refused():
    with pytest.raises(LevelError, match="more than 2 slots for its scenes"):
        make(max_scenes=2)
    question = Question(task="prop_usage", text="Where?")
    with pytest.raises(LevelError, match="needs a sentence"):
        make(Lock(question=question, solution=Solution(keys=(("scene1",),))))
