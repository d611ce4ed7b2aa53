import hashlib

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

from agents import make_agent
from escape_env import DiscreteActions, EscapeRoomEnv
from escape_env.planner import plan
from escape_env.room_checks import check_rooms
from levels.errors import LevelError
from levels.rooms.blueprint import WEIGHTS
from levels.suite import SuiteLevels, load_suite
from levels.suites.rooms import blueprint

SMALL = "rooms,theme=study"


def test_rooms_are_solvable_fair_and_as_deep_as_they_say():
    report = check_rooms(load_suite("rooms", "train", 60), drawn=0)
    assert [(f.check, f.tested, f.detail) for f in report.findings] == [
        (check, 60, "") for check in ("planning", "solving", "guessing")
    ]


@pytest.mark.parametrize("kind", WEIGHTS)
def test_each_kind_of_lock_fits_the_fullest_rooms(kind):
    for shape in ("depth=6,branches=1", "depth=5,branches=2"):
        levels = load_suite(f"rooms,{shape},lock={kind},decoys=2,distractors=8", "train", 2)
        assert check_rooms(levels, drawn=0).passed
    plans = blueprint(levels.draw(0), levels.dials)[1]
    made = {riddle.mechanism for riddle in plans.riddles.values()}
    assert kind in made or kind in ("code", "sequence", "halves")


def test_the_check_can_fail(monkeypatch):
    levels, build = load_suite("rooms,depth=1", "train", 3), SuiteLevels.__getitem__

    def spoilt(self, index):
        level = build(self, index)
        solution = level.exit.solution.model_copy(update={"answer": "0000"})
        lock = level.exit.model_copy(update={"solution": solution, "attempts": 500})
        return level.model_copy(update={"locks": (lock,), "tags": (("depth", "2"),)})

    monkeypatch.setattr(SuiteLevels, "__getitem__", spoilt)
    assert [finding.failures for finding in check_rooms(levels, 0).findings] == [3, 3, 3]


def test_version_1_never_changes():
    levels = load_suite("rooms", "test", 24)
    assert [dict(level.tags)["depth"] for level in levels[:6]] == list("123456")
    joined = "".join(level.fingerprint() for level in levels)
    assert hashlib.sha256(joined.encode()).hexdigest()[:16] == "cad40a371d53fe29"


@pytest.mark.parametrize(
    "dials", ["depth=7", "depth=1,branches=1", "depth=6,branches=2", "lock=x", "depth=1,lock=key"]
)
def test_impossible_dials_are_refused(dials):
    with pytest.raises(LevelError, match="suite rooms"):
        load_suite(f"rooms,{dials}")


def test_no_play_but_wrong_codes_leads_to_a_dead_end():
    env = EscapeRoomEnv(SMALL, "train", image_size=32, max_steps=10_000)
    agent = make_agent("random")
    for index in range(8):
        obs, info = env.reset(options={"level": index})
        codes = {k.name: k.solution.answer for k in env.level.locks if k.solution}
        for _ in range(20 * index):
            action = agent.act(obs, info)
            lock = action.rpartition(" at ")[2]
            if lock != "door":
                obs, *_, info = env.step(
                    f"enter {codes[lock]} at {lock}" if lock in codes else action
                )
        for action in plan(env.level).actions:
            *_, info = env.step(action)
        assert info["outcome"] == "correct"


def test_a_keypad_waits_for_its_clues_and_no_code_is_told():
    env = EscapeRoomEnv(f"{SMALL},depth=3", "train", image_size=32)
    env.reset(options={"level": 0})
    door = env.level.exit
    obs, *_, info = env.step(f"inspect {door.view}")
    assert info["waiting"] == ("door",)
    assert "Lock: door. It does not respond yet." in obs["text"]
    *_, info = env.step(f"enter {door.solution.answer} at door")
    assert (info["invalid"], info["opened"], env.attempts) == (True, (), [])
    for action in plan(env.level).actions[:-1]:
        obs, *_, info = env.step(action)
        assert door.solution.answer not in obs["text"] + repr(info)


def test_the_dense_reward_pays_for_each_lock_and_sums_to_one():
    env = EscapeRoomEnv(f"{SMALL},depth=4,branches=0", "train", image_size=32, dense_reward=True)
    env.reset(seed=0)
    rewards = [env.step(action)[1] for action in plan(env.level).actions]
    assert [reward for reward in rewards if reward] == [0.25] * 4


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
def test_check_env():
    env = gym.make("EscapeRoom-v0", suite=SMALL, image_size=32, hints=True)
    check_env(env.unwrapped)
    check_env(DiscreteActions(env), skip_render_check=True)


def presses(env, info, action):
    """The numbered actions that spell one of a plan's."""
    verb, rest = action.split(" ", 1)
    if verb in ("inspect", "take"):
        return [(verb, info["scenes" if verb == "inspect" else "items"].index(rest))]
    first, second = rest.split({"enter": " at ", "use": " on ", "combine": " with "}[verb])
    if verb == "combine":
        return [(verb, tuple(sorted(map(info["inventory"].index, (first, second)))[::-1]))]
    choice = ("lock", [lock["name"] for lock in info["locks"]].index(second))
    chosen = [choice] if info["action_mask"][env.actions.index(choice)] else []
    if verb == "use":
        return [*chosen, (verb, info["inventory"].index(first))]
    return [*chosen, *(("type", symbol) for symbol in first), ("submit", None)]


def test_numbered_actions_escape_and_take_hints():
    env = DiscreteActions(EscapeRoomEnv(SMALL, "train", image_size=32, hints=True))
    for index in range(12):
        _, info = env.reset(options={"level": index})
        for action in plan(env.unwrapped.level).actions:
            if info["action_mask"][-1] and not info["hints"]:
                *_, info = env.step(env.actions.index(("hint", None)))
            for press in presses(env, info, action):
                *_, info = env.step(env.actions.index(press))
        assert (info["outcome"], info["hints"]) == ("correct", 1)
