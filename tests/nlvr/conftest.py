import pytest

from tests.nlvr.corpus import write_split


@pytest.fixture(scope="session")
def split(tmp_path_factory):
    """20 groups of 12 images. Tests do not change it."""
    return write_split(tmp_path_factory.mktemp("nlvr") / "dev", range(100, 120))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
