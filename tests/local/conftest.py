from functools import cache

import pytest


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Gives the folder of a tiny model of the named architecture."""
    from tests.local.tiny import save

    return cache(lambda kind="idefics3", seed=0: save(kind, tmp_path_factory.mktemp(kind), seed))
