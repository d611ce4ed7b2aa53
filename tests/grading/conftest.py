import shutil

import pytest

from escape_eval.cli import main


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """Runs of one model in both styles, on reasoning and on perception questions."""
    folder = tmp_path_factory.mktemp("played")
    for style in ("steps", "direct"):
        for name, suite in (("r", "cpvqa,mechanism=colour_order,clues=2"), ("p", "perception")):
            arguments = ["run", "--agent", "blind", "--model", "tests.grading.models:Player"]
            arguments += ["--suite", suite, "--split", "train", "--episodes", "2", "--no-cache"]
            arguments += ["--image-size", "32", "--set", f"style={style}"]
            assert main([*arguments, "--out", str(folder / f"{style}-{name}")]) == 0
    return folder


@pytest.fixture
def runs(played, tmp_path, monkeypatch):
    shutil.copytree(played, tmp_path / "runs")
    monkeypatch.chdir(tmp_path / "runs")
    return tmp_path / "runs"
