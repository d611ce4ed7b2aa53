import json
import shutil

import pytest

from escape_eval.cli import main
from escape_eval.play.folder import Folder
from escape_eval.play.mcp_server import RoomTools
from escape_eval.rating.climb import rated
from escape_eval.runs import RunConfig, read_run
from levels.source import Source
from tests.runs.helpers import READER, complaint, logged, read

SUITE = "scenes,mechanism=written_code,clutter=0,places=4"
CLIMBER = "tests.rating.players:Climber"


def rate(out, rooms, *more, agent=CLIMBER, suite=SUITE):
    flags = ["--agent", agent, "--suite", suite, "--image-size", 32, "--episodes", rooms]
    return main([*map(str, ["rate", *flags, "--out", out, *more])])


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    out = tmp_path_factory.mktemp("rated")
    assert rate(out, 10) == 0
    return out


def test_a_rating_is_found_plotted_compared_and_reported(whole, tmp_path, capsys):
    rating = read(whole, "rating.json")
    assert rating["low"] < 2.5 < rating["high"] and 2 < rating["rating"] < 3
    assert (whole / "rating.png").exists() and read(whole)["episodes"] == 10
    assert len({line["family"] for line in logged(whole)}) == 10
    figure, page = tmp_path / "rungs.svg", tmp_path / "report.html"
    assert main(["compare", str(whole), "--format", "json", "--figure", str(figure)]) == 0
    (row,) = json.loads(capsys.readouterr().out)["tables"]["ratings"]
    assert all(row[key] == rating[key] for key in ("rating", "low", "high"))
    assert "rooms solved" in figure.read_text()
    assert main(["report", str(whole), "--out", str(page), "--pictures-mb", "0"]) == 0
    assert "Success against rung" in page.read_text()


def test_a_resumed_rating_is_the_uninterrupted_one(whole, tmp_path, capsys):
    assert rate(tmp_path, 4) == rate(tmp_path, 10) == 0
    assert logged(tmp_path) == logged(whole)
    assert rate(tmp_path, 5) == 2 and "already has 10 rooms" in complaint(capsys)


def test_scoring_again_rates_again(whole, tmp_path):
    copy = shutil.copytree(whole, tmp_path / "copy")
    (copy / "rating.json").write_text("{}")
    assert main(["score", str(copy)]) == 0
    assert read(copy, "rating.json") == read(whole, "rating.json")


def test_failed_episodes_give_no_rating(tmp_path):
    assert rate(tmp_path, 2, "--workers", 2, agent="tests.rating.players:Down") == 1
    assert read(tmp_path)["errors"] == 2 and not (tmp_path / "rating.json").exists()


def test_a_spent_budget_leaves_the_rating_so_far(tmp_path, capsys):
    assert rate(tmp_path, 10, "--model", READER, "--max-calls", 2, agent="multi-image") == 3
    rating = read(tmp_path, "rating.json")
    assert rating["rating"] is None and 0 < rating["rooms"] <= 2
    assert "below rung 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("suite", "cause"),
    [("starter", "no ladder"), ("scenes,rung=3", "leave out"), ("scenes,variant=all", "fresh")],
)
def test_levels_that_cannot_be_rated_are_refused(suite, cause, tmp_path, capsys):
    assert rate(tmp_path, 5, suite=suite) == 2 and cause in complaint(capsys)


def test_an_outside_program_is_rated_and_resumes_in_mid_room(tmp_path):
    config = rated(RunConfig(agent="mcp", source=Source(suite=SUITE), image_size=32, episodes=3))
    with Folder.opened(config, tmp_path) as folder:
        tools = RoomTools(folder)
        tools.call("next_room", {})
        code = folder.levels[folder.waiting[0]].exit.solution.model_reply()
        assert "Rooms left: 2" in tools.call("answer", {"text": code}).content[0].text
        tools.call("next_room", {})
        tools.call("inspect", {"scene": "scene2"})
    with Folder.opened(config, tmp_path) as folder:
        tools = RoomTools(folder)
        assert "Room 2 of 3" in tools.call("next_room", {}).content[0].text
        said = [tools.call(name, {}) for name in ("abstain", "next_room", "abstain")]
    assert "You solved 1 of 3" in said[-1].content[0].text
    first, second, _ = read_run(tmp_path).episodes()
    assert (first.tags["rung"], second.tags["rung"], len(second.steps)) == ("1", "3", 2)
    assert read(tmp_path, "rating.json")["rooms"] == 3
