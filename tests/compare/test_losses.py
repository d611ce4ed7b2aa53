import pytest

from agents import make_agent
from escape_env import EscapeRoomEnv
from escape_eval.episode import play_episode
from escape_eval.runs import read_run
from levels import load_suite
from tests.compare.logs import episode, figures, write_run
from tests.zoomable import far_room


def assisted(folder, assist, scores):
    played = [episode(n, score, fingerprint=f"{assist}{n}") for n, score in enumerate(scores)]
    levels = {"suite": "scenes", "dials": {"assist": assist} if assist else {}}
    return write_run(folder / str(assist), played, "player", "scenes", {"levels": levels})


def test_three_runs_split_what_is_lost_over_their_common_rooms(tmp_path):
    plain = assisted(tmp_path, None, [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1])
    where = assisted(tmp_path, "where", [1, 1, 1, 1, 1, 0, 0, 0, 0, 0, None])
    facts = assisted(tmp_path, "facts", [0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1])
    found = figures(plain, where, facts)
    (row,) = found["losses"]
    shares = [row[name]["value"] for name in ("solved", "search", "sight", "reasoning")]
    assert row["episodes"] == 10 and shares == pytest.approx([0.1, 0.4, 0.3, 0.2])
    assert row["sight"]["low"] < 0 < 0.3 < row["sight"]["high"]
    assert not any("different levels" in warning for warning in found["warnings"])
    (row,) = figures(plain, where)["losses"]
    assert (row["search"]["value"], row["sight"], row["reasoning"]) == (0.4, None, None)
    assert "losses" not in figures(where)


def oracle(level, **settings):
    env = EscapeRoomEnv(levels=[level], image_size=32, **settings)
    return play_episode(env, make_agent("oracle"), 0)


def test_the_fewest_looks_are_the_oracles_zooms_included():
    played = oracle(load_suite("scenes,rung=4,mechanism=written_code,clutter=0", "train")[0])
    assert any(step.action.startswith("zoom") for step in played.steps)
    assert played.strict and played.fewest_looks == played.looks == len(played.steps) - 1
    assert oracle(far_room(), zoom=False).fewest_looks is None


def test_looks_are_set_against_the_fewest_in_solved_rooms_only(tmp_path):
    scenes = ("scene1", "scene2", "scene3")
    taken = [(1, 1), (1, 4), (0, 9)]
    played = [episode(n, s, looks=looks, scenes=scenes) for n, (s, looks) in enumerate(taken)]
    folder = write_run(tmp_path / "a", played)
    (row,) = figures(folder)["looks"]
    assert (row["solved"], row["fewest"], row["needed"]["value"]) == (2, 1, 0.625)
    assert row["look_ratio"] == read_run(folder).summary().look_ratio == 2.5
