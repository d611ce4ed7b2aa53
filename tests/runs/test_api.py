"""`escape_eval.run` and `compare_runs`, as a notebook calls them."""

import asyncio
import csv
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import pandas
import pytest

import escape_env  # noqa: F401
import escape_eval
from agents import make_agent
from escape_eval.cli import main
from escape_eval.compare import compare
from escape_eval.runs import execute, execute_grid, read_run
from levels.errors import UserError

SMALL = {"suite": "starter", "episodes": 3, "image_size": 64}


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grid")

    async def cell():
        return escape_eval.run(agent=["oracle", "random"], out=folder, **SMALL)

    with ThreadPoolExecutor(1) as pool:
        return folder, pool.submit(asyncio.run, cell()).result()


def test_rows_are_flat_and_alike(grid):
    _, results = grid
    episodes, runs = results.rows(), results.rows("run")
    assert [row["agent"] for row in episodes] == ["oracle"] * 3 + ["random"] * 3
    assert (runs[0]["score"], runs[0]["episodes"], len(runs)) == (1, 3, 2)
    assert pandas.DataFrame(results).groupby("agent").score.mean()["oracle"] == 1
    for rows in (episodes, runs):
        assert len({tuple(row) for row in rows}) == 1
        assert all(isinstance(v, str | int | float | None) for row in rows for v in row.values())


def test_the_command_resumes_the_run_and_prints_the_same(grid, capsys):
    folder, results = grid
    flags = "--agent oracle --agent random --suite starter --episodes 3 --image-size 64"
    assert main(["run", *flags.split(), "--out", str(folder)]) == 0
    assert capsys.readouterr().out.strip() == repr(results)


def test_comparisons_take_paths_and_results_and_write_rows(grid, tmp_path):
    folder, results = grid
    assert compare([str(folder)]) == compare(folder) == compare([results])
    compared = escape_eval.compare_runs([results, folder])
    assert "oracle" in repr(compared) and compared.rows() == results.rows()
    assert (
        main(["compare", str(folder), "--rows", "episode", "--out", str(tmp_path / "a.csv")]) == 0
    )
    written = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [float(row["score"]) for row in written] == [row["score"] for row in results.rows()]


def test_compare_runs_takes_the_flags_of_the_command(grid, capsys):
    folder, results = grid
    assert main(["compare", str(folder), "--by", "theme", "--baseline", "random"]) == 0
    compared = escape_eval.compare_runs(results, by="theme", baseline=results.runs[1].folder)
    assert capsys.readouterr().out.strip() == repr(compared)
    with pytest.raises(UserError, match="did you mean baseline"):
        escape_eval.compare_runs(results, base_line="random")


def test_a_config_file_and_text_that_stays_text(tmp_path):
    (tmp_path / "grid.toml").write_text('agents = [{name = "oracle", label = "<b>x"}, "random"]')
    results = escape_eval.run(config=tmp_path / "grid.toml", out=str(tmp_path / "out"), **SMALL)
    page = escape_eval.compare_runs(results)._repr_html_()
    assert "&lt;b&gt;x" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"episode": 3}, "did you mean episodes"),
        ({"episodes": "many"}, "episodes cannot be 'many'"),
        ({"episodes": 0}, "episodes"),
        ({"agent": 3}, "agent cannot be 3"),
        ({"set": {"colour": 1}}, "'colour' is not an option"),
        ({"calibration_rooms": 9}, "for agents with a stop rule"),
        ({"out": None}, "a path must be"),
    ],
)
def test_a_wrong_argument_gets_a_sentence(tmp_path, wrong, words):
    with pytest.raises(UserError, match=words):
        escape_eval.run(**{"agent": "oracle", "out": tmp_path / "out", **SMALL, **wrong})
    assert not (tmp_path / "out").exists()


def test_play_episode_takes_what_gym_makes():
    env, agent = gym.make("EscapeRoom-v0", suite="starter", image_size=64), make_agent("oracle")
    assert escape_eval.play_episode(env, agent, 0).score == 1
    for call in (
        lambda: escape_eval.play_episode(gym.Wrapper(env), agent, 0),
        lambda: escape_eval.play_episode(env, "oracle", 0),
        lambda: execute({"agent": "oracle"}, "nowhere"),
        lambda: execute_grid([{"agent": "oracle"}], "nowhere"),
        lambda: read_run(3),
        lambda: compare([], by=["task"]),
        lambda: compare([], detect="5"),
        lambda: compare([3]),
    ):
        with pytest.raises(UserError, match="must be"):
            call()
