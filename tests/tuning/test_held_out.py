"""An adapter is told from its base, and the levels that it has seen from fresh ones."""

import json
import shutil

import pytest

from escape_eval.tuning.shares import Sizes, deal
from levels import Source
from tests.nlvr.corpus import write_split
from tests.runs.helpers import complaint, logged, read, write_levels
from tests.tuning.helpers import COLOURS, escape, play, record, tune


def fingerprints(rooms):
    return {room["fingerprint"] for room in rooms}


@pytest.fixture(scope="module")
def own(tiny, tmp_path_factory):
    """Ten levels, and an adapter that has seen half of them."""
    folder = tmp_path_factory.mktemp("own")
    levels, adapter = write_levels(folder / "levels", 10), folder / "adapter"
    flags = ("--levels", levels, "--hold-out", 0.5, "--epochs", 1, "--no-cache")
    assert tune(tiny(), adapter, *flags) == 0
    return (
        levels,
        adapter,
        fingerprints(record(adapter)["training"] + record(adapter)["validation"]),
    )


def test_a_run_leaves_out_seen_levels_even_when_renamed(tiny, own, tmp_path, capsys):
    levels, adapter, seen = own
    for room in levels.iterdir():
        shutil.copytree(room, tmp_path / "moved" / f"new-{room.name}")
    assert play(tiny(), adapter, tmp_path / "run", "--levels", tmp_path / "moved") == 0
    assert "leaving out 5 levels" in capsys.readouterr().err
    played = fingerprints(logged(tmp_path / "run"))
    assert (len(played), len(seen), played & seen) == (5, 5, set())
    assert read(tmp_path / "run", "run.json")["trained_levels"] == 0


def test_a_calibration_leaves_them_out_and_is_tied_to_the_adapter(tiny, own, tmp_path, capsys):
    levels, adapter, seen = own
    flags, file = ("--levels", levels, "--alpha", 0.5), tmp_path / "rule.json"
    assert play(tiny(), adapter, file, *flags, command=["calibrate"]) == 0
    recorded = fingerprints(json.loads(file.read_text())["rooms"])
    assert (len(recorded), recorded & seen) == (3, set())
    run = ("run", "--agent", "conformal", "--calibration", file, *flags)
    assert play(tiny(), adapter, tmp_path / "run", command=run) == 0
    assert len(fingerprints(logged(tmp_path / "run")) - seen - recorded) == 2
    base = ("--model", f"hf:{tiny()}", "--image-size", 32, "--set", "max_tokens=8")
    assert escape(*run, *base, "--out", tmp_path / "base") == 2
    assert "adapter" in complaint(capsys)


def test_trained_levels_are_counted_and_later_weights_miss_the_cache(tiny, tmp_path, capsys):
    adapter, train = (
        tmp_path / "adapter",
        ("--suite", f"{COLOURS},variant=keep", "--split", "train"),
    )
    # One request a level: the tiny model's replies are noise, and would be asked for again.
    train, hits = (*train, "--set", "reask=false"), []
    for number, step in enumerate([1, 1, 2]):
        assert tune(tiny(), adapter, "--stop-at", step) == 0
        assert play(tiny(), adapter, tmp_path / str(number), *train, "--episodes", 2) == 0
        run = read(tmp_path / str(number), "run.json")
        hits.append(run["launches"][0]["usage"]["cache_hits"])
        assert run["trained_levels"] == 1  # The first room is for validation.
        assert "warning: the adapter was trained on 1 of these 2" in capsys.readouterr().err
    assert hits == [0, 2, 0]


def assert_apart(shares, sizes):
    groups = [{level.family for level in share} for share in (shares.training, shares.validation)]
    assert (len(groups[0]), len(groups[1]), groups[0] & groups[1]) == (*sizes, set())


def test_variants_stay_with_their_room():
    source = Source(suite=f"{COLOURS},variant=all", split="train")
    shares = deal(source, Sizes(training=4, validation=2))
    assert_apart(shares, (4, 2))
    assert len(shares.training) == 12
    assert deal(source, Sizes(training=9, validation=2)).validation == shares.validation


def test_nlvr_is_split_by_group(tmp_path):
    shares = deal(Source(path=str(write_split(tmp_path, range(1, 16)))), Sizes())
    assert_apart(shares, (11, 1))  # Three groups are held out.
    assert (len(shares.training), len(shares.validation)) == (11 * 12, 12)
