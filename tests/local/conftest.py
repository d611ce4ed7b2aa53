from functools import cache

import pytest


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Gives the folder of a tiny model of the named architecture."""
    from tests.local.families import BUILDERS, save_family
    from tests.local.tiny import save

    @cache
    def folder(kind="idefics3", seed=0):
        return (save_family if kind in BUILDERS else save)(
            kind, tmp_path_factory.mktemp(kind), seed
        )

    return folder
