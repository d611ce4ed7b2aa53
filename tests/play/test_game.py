import errno
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from escape_env.actions import Refused
from escape_env.env import EscapeRoomEnv
from escape_eval.cli import main
from escape_eval.play import folder
from escape_eval.play.defaults import with_usual_zoom
from escape_eval.play.game import Stale
from escape_eval.runs import read_run
from levels.errors import UserError
from levels.source import Source
from levels.suite import suite_names
from tests.play.helpers import (
    QUESTION,
    STUDY,
    STUDY_SOLUTION,
    act,
    advance,
    config_of,
    logged,
    sitting,
    write_levels,
)

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def study(tmp_path):
    return write_levels(tmp_path / "levels", STUDY, QUESTION)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


def test_a_person_leaves_a_run_like_any_other(out, tmp_path, capsys):
    source, oracle = Source(suite="starter"), tmp_path / "oracle"
    flags = ["--suite", "starter", "--episodes", "2", "--image-size", "64", "--out", str(oracle)]
    assert main(["run", "--agent", "oracle", *flags]) == 0
    with sitting(source, out, episodes=2) as game:
        for episode in logged(oracle):
            advance(game)
            for step in episode.steps:
                game.act(game.state()["turn"], step.action)
    for ours, theirs in zip(logged(out), logged(oracle), strict=True):
        assert ours.model_dump(exclude={"seconds"}) == theirs.model_dump(exclude={"seconds"})
    assert (out / "summary.json").read_text() == (oracle / "summary.json").read_text()
    assert not (out / "playing.json").exists()
    capsys.readouterr()
    assert main(["compare", str(out), str(oracle)]) == 0
    assert "human" in capsys.readouterr().out
    assert main(["score", str(out)]) == 0


@pytest.mark.parametrize("suite", suite_names())
def test_every_suite_shows_the_pixels_that_an_agent_gets(suite, out):
    obs, info = EscapeRoomEnv(suite, image_size=64).reset(options={"level": 0})
    with sitting(Source(suite=suite), out) as game:
        room = advance(game)["room"]
        first, *others = room["scenes"]
        assert np.array_equal(Image.open(io.BytesIO(game.picture(first["picture"]))), obs["image"])
        assert [scene["picture"] for scene in others] == [None] * (len(info["scenes"]) - 1)
        assert f"{suite}/" not in json.dumps(room)
        assert act(game, "abstain")["ending"]["level"].startswith(f"{suite}/")


def test_nothing_is_told_before_an_agent_would_know_it(study, out):
    # Each secret, and the number of moves after which it is one no longer.
    secrets = {"907153": 3, "cellar": 3, "nut and bolt": 3, "skeleton key": 5, "secret-id": 6}
    secrets |= dict.fromkeys(["secret-fact", "Try the wall", "level0", "open.png"], 99)
    with sitting(study, out, hints=True) as game:
        assert game.state()["room"] is None
        state = advance(game)
        for made, move in enumerate([*STUDY_SOLUTION, None]):
            told = {secret for secret in secrets if secret in json.dumps(state)}
            assert told <= {secret for secret, until in secrets.items() if made >= until}
            files = game._visit.sights.files
            # The main scene; then the drawer; then the open drawer and the icon of what is in it.
            assert len(files) == [1, 1, 2, 4, 4, 4, 4][made]
            assert not any(b"secret-note" in file for file in files.values())
            state = act(game, *move) if move else state
        assert state["ending"]["outcome"] == "correct"
        assert state["ending"]["level"] == "secret-id"


def test_a_hotspot_follows_its_picture_into_the_letterbox(study, out):
    with sitting(study, out) as game:
        assert advance(game)["room"]["scenes"][1]["hotspot"] == [0.1, 0.5, 0.4, 0.75]


def test_a_move_counts_once_and_a_room_cannot_be_skipped(study, out):
    with sitting(study, out) as game:
        with pytest.raises(Stale):
            act(game, "abstain")
        turn = advance(game)["turn"]
        state = game.act(turn, "inspect scene2")
        for repeat in (lambda: game.act(turn, "inspect scene2"), lambda: advance(game)):
            with pytest.raises(Stale):
                repeat()
        assert game.state() == state
        act(game, "abstain")
        with pytest.raises(Stale):
            act(game, "abstain")
    assert [len(episode.steps) for episode in logged(out)] == [2]


def test_stopping_the_server_gives_no_attempt_back(study, out):
    with sitting(study, out, hints=True) as game:
        advance(game)
        for move in [("inspect", "scene2"), ("hint", "drawer"), ("enter", "111111", "drawer")]:
            before = act(game, *move)["room"]
    file = out / "playing.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"seconds": 500}))
    with sitting(study, out, hints=True) as game:
        assert game.state()["room"] | {"key": ""} == before | {"key": ""}
        assert act(game, "enter", "222222", "drawer")["ending"]["outcome"] == "wrong"
    with sitting(study, out, hints=True) as game:
        assert advance(game)["run"]["number"] == 2
        act(game, "answer", "907153")
        assert advance(game)["run"]["left"] == 0
    lost, won = logged(out)
    assert (len(lost.steps), lost.hints, won.outcome) == (4, 1, "correct")
    assert lost.seconds >= 500
    assert [launch.episodes for launch in read_run(out).record.launches] == [0, 1, 1]


def test_the_step_limit_ends_a_room(study, out):
    with sitting(study, out, max_steps=1) as game:
        advance(game)
        assert act(game, "inspect", "scene2")["ending"]["outcome"] == "timeout"


def test_a_room_in_progress_is_not_taken_over(study, out, capsys):
    with sitting(study, out) as game:
        advance(game)
        with pytest.raises(UserError, match="another process"), sitting(study, out):
            pass
    for settings in ({"label": "human b"}, {"hints": True}):
        with pytest.raises(UserError, match="different run"), sitting(study, out, **settings):
            pass
    assert main(["run", "--agent", "random", "--levels", study.path, "--out", str(out)]) == 2
    assert "different run" in capsys.readouterr().err
    with pytest.raises(UserError, match="not among"), sitting(study, out, indices=(1,)):
        pass
    Image.new("RGB", (9, 9)).save(Path(study.path) / "level0" / "scene3.png")
    with pytest.raises(UserError, match="has changed"), sitting(study, out):
        pass


@pytest.mark.parametrize("failing", ["save", "appending"])
@pytest.mark.parametrize("restart", [False, True])
def test_a_full_disk_loses_and_repeats_nothing(study, out, monkeypatch, failing, restart):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def go_on(game):
        if not game.state()["ending"]:
            assert game.state()["room"]["journal"] == []
            act(game, "abstain")
        assert advance(game)["run"]["number"] == 2

    with sitting(study, out) as game:
        advance(game)
        with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
            patch.setattr(folder, failing, full)
            act(game, "abstain")
        if not restart:
            go_on(game)
    if restart:
        with sitting(study, out) as game:
            go_on(game)
    assert [(e.outcome, len(e.steps)) for e in logged(out)] == [("abstained", 1)]


def test_a_room_that_was_logged_just_before_a_crash_is_not_played_again(study, out):
    with sitting(study, out) as game:
        advance(game)
        left_behind = (out / "playing.json").read_bytes()
        act(game, "abstain")
    (out / "playing.json").write_bytes(left_behind)
    with sitting(study, out) as game:
        assert advance(game)["run"]["number"] == 2


def test_a_broken_level_is_an_error_and_play_goes_on(tmp_path, out):
    source = write_levels(tmp_path / "levels", {"task": "password"}, QUESTION, QUESTION)
    with sitting(source, out) as game:
        assert advance(game)["ending"] == {"outcome": "error"}
        advance(game)
        (tmp_path / "levels" / "level1" / "scene2.png").write_text("not a picture")
        state = act(game, "inspect", "scene2")
        assert (state["ending"], state["room"]) == ({"outcome": "error"}, None)
        advance(game)
        act(game, "answer", "907153")
    summary = read_run(out).summary()
    assert (summary.errors, summary.episodes, summary.score) == (2, 1, 1)


def test_the_version_1_sample_resumes_and_a_newer_one_is_refused(out):
    source = Source(suite="starter")
    shutil.copytree(SAMPLES / "play-v1", out)
    with sitting(source, out, episodes=2) as game:
        state = game.state()
        assert (state["run"]["number"], state["room"]["view"]) == (2, "scene3")
    file = out / "playing.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"version": 2}))
    with pytest.raises(UserError, match="format version 2"), sitting(source, out, episodes=2):
        pass


def test_small_print_in_a_screenshot_can_be_zoomed_on(tmp_path, out):
    source = write_levels(tmp_path / "levels", QUESTION)
    small = config_of(source, image_size=96)
    assert with_usual_zoom(small, out).zoom is None
    with sitting(source, tmp_path / "earlier", image_size=96):
        pass
    # Stripes of 2 px, which run together in the whole picture.
    stripes = np.tile(np.array([0, 0, 255, 255], np.uint8), (1080, 480))
    Image.fromarray(stripes).save(Path(source.path) / "level0" / "scene1.png")
    assert with_usual_zoom(small, tmp_path / "earlier").zoom is None
    with sitting(source, out, image_size=96, zoom=with_usual_zoom(small, out).zoom) as game:
        whole = advance(game)["room"]["scenes"][0]
        with pytest.raises(Refused, match="too small"):
            act(game, "zoom", "500 500 501 501")
        room = act(game, "zoom", "480 480 505 505")["room"]
        pictures = (game.picture(shown["picture"]) for shown in (whole, room["zoomed"]))
        before, after = (np.asarray(Image.open(io.BytesIO(file)))[48].std() for file in pictures)
    assert before < 10 and after > 100
    assert len(room["journal"]) == 1
