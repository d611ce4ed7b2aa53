"""Published scores rest on these levels. A change that fails here needs a new suite version."""

import hashlib

import pytest

from levels import load_suite

# The first 15 test rooms have every rung of the mix, and most mechanisms.
FINGERPRINTS = {
    ("scenes@1", 15): "e7cf6c5f125343fac2ac",
    ("scenes@1,rung=1", 4): "4b8d233d25eb1c599e80",
    ("scenes@1,rung=4", 14): "84f4e319d0a9d91b4c8f",
    ("scenes@1,depth=4,rung=3", 2): "aa7d438f3d10fd1e7557",
    ("scenes@1,task=prop_collection,rung=3", 2): "1eab43eb536e9a526664",
    ("scenes@1,task=prop_usage,rung=3", 2): "a918599f8212df8e770d",
    ("scenes@1,task=password_clue,rung=3", 2): "d16a8db2af93e09e9859",
}


@pytest.mark.parametrize(("suite", "count"), FINGERPRINTS)
def test_version_1_specs_are_frozen(suite, count):
    levels = load_suite(suite, "test")
    text = "".join(levels[n].id + levels[n].fingerprint() for n in range(count))
    assert hashlib.sha256(text.encode()).hexdigest()[:20] == FINGERPRINTS[suite, count]
