import pytest

from tests.report.pages import play
from tests.runs.helpers import SUITE


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """A calibrated agent and a guesser on the same twelve levels, and one whole room."""
    folder = tmp_path_factory.mktemp("runs")
    model = ["--model", "tests.report.pages:Chatty", "--no-cache", "--calibration-rooms", 19]
    assert play(folder / "a", "conformal", "--suite", SUITE, *model) == 0
    assert play(folder / "b", "random", "--suite", SUITE) == 0
    assert (
        play(folder / "c", "tests.report.pages:Escaper", "--suite", "tests.report.pages:STUDY") == 0
    )
    return folder
