import json
from dataclasses import replace

import pytest

from escape_eval.cli import main
from escape_eval.compare import compare
from escape_eval.play.folder import Folder, Playing
from escape_eval.report.scenes import LevelFinder
from escape_eval.runs import RunConfig, read_run, read_runs
from levels import LevelError, load_suite, register_suite, suite_names
from levels import suite as suites
from tests.runs.players import TINY

MODEL = "tests.runs.players:Reader"


@pytest.fixture
def release(monkeypatch):
    """Version 1 of `tiny` is registered. Calling this releases a version 2, with other levels."""
    monkeypatch.setattr(suites._SUITES, "_entries", dict(suites._SUITES._entries))
    register_suite(TINY)
    second = replace(
        TINY, version=2, build=lambda d, _: TINY.build(replace(d, index=d.index + 99), _)
    )
    return lambda: register_suite(second)


def escape(*words):
    assert main([*map(str, words)]) == 0


def versions(folder):
    return {episode.level.split("/")[1] for episode in read_run(folder).episodes()}


def test_a_name_is_the_newest_version_and_older_ones_can_be_named(release):
    first = load_suite("tiny")[0]
    release()
    assert load_suite("tiny@1")[0] == first != load_suite("tiny")[0] == load_suite("tiny@2")[0]
    assert suite_names().count("tiny") == 1
    with pytest.raises(LevelError, match="no version '3'; its versions: 1, 2"):
        load_suite("tiny@3")


def test_a_stored_run_resumes_and_is_drawn_with_its_own_version(release, tmp_path):
    run = ("run", "--agent", "oracle", "--suite", "tiny", "--image-size", 64, "--out")
    escape(*run, tmp_path / "old", "--episodes", 1)
    release()
    old = read_run(tmp_path / "old")
    assert LevelFinder(old).find(next(old.episodes())).id == "tiny/1/test/0"
    for name in ("old", "new"):
        escape(*run, tmp_path / name, "--episodes", 2)
    assert (versions(tmp_path / "old"), versions(tmp_path / "new")) == ({"1"}, {"2"})
    rows = compare(read_runs(tmp_path)).tables["scores"].rows
    assert {(row["levels"], row["episodes"]) for row in rows} == {("tiny", 2), ("tiny@2", 2)}
    assert main([*map(str, run), str(tmp_path / "old"), "--suite", "tiny@2"]) == 2


def test_a_stored_calibration_resumes_and_matches(release, tmp_path):
    flags = ("--agent", "conformal", "--model", MODEL, "--suite", "tiny", "--image-size", 64)
    calibrate = ("calibrate", *flags, "--alpha", 0.5, "--out", tmp_path / "cal", "--rooms")
    escape(*calibrate, 3)
    release()
    escape(*calibrate, 4)
    played = ("--calibration", tmp_path / "cal", "--episodes", 1, "--out", tmp_path / "run")
    escape("run", *flags, "--alpha", 0.5, *played)
    assert versions(tmp_path / "cal") == versions(tmp_path / "run") == {"1"}
    assert json.loads((tmp_path / "run/summary.json").read_text())["guarantee"]["holds"]


def test_a_play_folder_goes_on_with_its_own_version(release, tmp_path):
    config = RunConfig(agent="human", source={"suite": "tiny"}, calibration=None)
    with Folder.opened(config, tmp_path) as folder:
        folder.keep(Playing(version=1, index=0, fingerprint=folder.levels[0].fingerprint()))
    release()
    with Folder.opened(config, tmp_path) as folder:
        assert folder.levels[0].id == "tiny/1/test/0"
