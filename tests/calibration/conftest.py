import pytest

from escape_eval.calibration import calibrate, load_calibration
from tests.calibration.fakes import cell


@pytest.fixture(scope="package")
def recorded(tmp_path_factory):
    """A folder with a recording of each split."""
    folder = tmp_path_factory.mktemp("recordings")
    for split, rooms in (("calibration", 70), ("test", 20), ("train", 30)):
        calibrate(cell(rooms), folder / split, split=split)
    return folder


@pytest.fixture(scope="package")
def calibration(recorded):
    return load_calibration(recorded / "calibration")


@pytest.fixture(scope="package")
def fresh(recorded):
    return load_calibration(recorded / "test")
