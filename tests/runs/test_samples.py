"""Folders that earlier releases wrote still open and resume."""

import shutil

import pytest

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
