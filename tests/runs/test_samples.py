"""Folders that earlier releases wrote still open and resume."""

import json
import shutil

import pytest
from PIL import Image, ImageSequence

from escape_eval.cli import main
from escape_eval.runs import Summary, read_runs
from tests.runs.helpers import ROOT, complaint, logged, run


@pytest.fixture
def grid(tmp_path):
    return shutil.copytree(ROOT / "tests/samples/grid-v1", tmp_path / "grid")


def test_version_1_opens(grid):
    oracle, conformal = read_runs(grid)
    assert (oracle.config.agent, oracle.summary().score) == ("oracle", 1)
    assert conformal.record.guarantee.rooms == 9 and conformal.record.model.revision == "1"
    (episode,) = conformal.episodes()
    assert len(next(episode.calls).replies) == 5 and episode.steps[0].trace.verdict
    for found in (oracle, conformal):
        stored = Summary.model_validate_json((found.folder / "summary.json").read_bytes())
        assert found.summary() == stored


def test_version_1_resumes(grid):
    folder = grid / "oracle__starter"
    before = logged(folder)
    assert run(folder, "--suite", "starter", "--episodes", 2, agent="oracle") == 0
    assert logged(folder)[0] == before[0] and len(logged(folder)) == 2


@pytest.mark.parametrize(
    "name", ["grid.json", "oracle__starter/run.json", "oracle__starter/episodes.jsonl"]
)
def test_a_newer_version_is_refused_and_left_alone(grid, name, capsys):
    text = (grid / name).read_text()
    newer = text.replace("1", "2", 1)
    assert newer.lstrip('{\n "').startswith("version")
    (grid / name).write_text(newer)
    assert main(["score", str(grid)]) == 2
    assert "format version 2" in complaint(capsys) and (grid / name).read_text() == newer


def sample(name, tmp_path):
    return shutil.copytree(ROOT / "tests/samples" / name, tmp_path / name)


def test_a_rating_of_version_1_goes_on(tmp_path):
    folder = sample("rating-v1", tmp_path)
    before, flags = logged(folder), ["--agent", "oracle", "--image-size", "64"]
    assert main(["rate", *flags, "--episodes", "5", "--out", str(folder)]) == 0
    assert len(before) == 4 and all(episode in logged(folder) for episode in before)
    assert json.loads((folder / "rating.json").read_text())["rooms"] == 5


def test_a_programs_run_of_version_1_opens_and_is_drawn_again(tmp_path):
    folder = sample("mcp-v1", tmp_path)
    (found,) = read_runs(folder)
    assert (found.summary().episodes, found.summary().score) == (2, 1)
    assert main(["report", str(folder), "--episode", "1", "--gif", str(tmp_path / "a.gif")]) == 0
    with Image.open(tmp_path / "a.gif") as gif:
        grounds = [frame.convert("RGB").getpixel((-1, -1)) for frame in ImageSequence.Iterator(gif)]
    assert len(grounds) == 8 and len(set(grounds)) == 1


def test_an_export_of_version_1_is_known_as_complete(tmp_path):
    folder = sample("export-v1", tmp_path)
    before = (folder / "train-00000.parquet").read_bytes()
    flags = ["--suite", "scenes,rung=1,places=4", "--episodes", "1", "--image-size", "64"]
    assert main(["export", *flags, "--out", str(folder)]) == 0
    assert [file.read_bytes() for file in folder.glob("*.parquet")] == [before]
