from collections import Counter

import pytest
from pydantic import ValidationError

from levels.errors import UserError
from levels.schema import Item, Level, Lock
from levels.suite import SPLITS, Draw, load_suite
from tests.fakes import code_lock, make_level


def test_a_level_is_rebuilt_from_its_place_and_no_two_places_share_one():
    prints = [level.fingerprint() for split in SPLITS for level in load_suite("starter", split, 30)]
    assert len(set(prints)) == 90
    assert load_suite("starter", "train", 5000)[7].fingerprint() == prints[7]


def test_a_renamed_copy_keeps_its_fingerprint_and_a_changed_one_does_not():
    assert make_level(name="a").fingerprint() == make_level(name="b").fingerprint()
    assert make_level().fingerprint() != make_level(code_lock("1111")).fingerprint()


def test_the_test_mix_is_exact_and_interleaved_and_the_calibration_mix_is_drawn():
    mix = {"a": 26, "b": 55, "c": 146}
    picks = {
        split: [Draw("s", 1, split, index).from_mix(mix) for index in range(454)]
        for split in SPLITS
    }
    assert Counter(picks["test"][:227]) == mix
    for size in range(1, 227):
        counts = Counter(picks["test"][:size])
        assert all(abs(counts[kind] - size * mix[kind] / 227) < 1.5 for kind in mix)
    assert picks["calibration"][:227] != picks["calibration"][227:]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"locks": (Lock(item="key"),)}, "item 'key', which does not exist"),
        ({"locks": (code_lock(view="attic"),)}, "view 'attic'"),
        ({"locks": (code_lock(needs=("safe",)),)}, "lock or item 'safe'"),
        ({"items": (Item(name="Door", view="scene1"),)}, "called 'door'"),
    ],
)
def test_names_that_do_not_resolve_are_refused(fields, message):
    with pytest.raises(ValidationError, match=message):
        Level(**dict(make_level()) | fields)


def test_a_suite_path_that_cannot_be_imported_is_named():
    with pytest.raises(UserError, match="cannot import 'nowhere:SUITE'"):
        load_suite("nowhere:SUITE")
