import json
import shutil

import pytest
from PIL import Image

from escape_eval.cli import main
from escape_eval.runs import read_run
from tests.compare.logs import write_run
from tests.report.pages import MARKUP, play, report
from tests.runs.helpers import write_levels


@pytest.fixture
def out(tmp_path):
    return tmp_path / "report.html"


@pytest.fixture
def own(tmp_path):
    """A run on three folders. The main scene of room n has the colour (10, 100 n, 0)."""
    levels = write_levels(tmp_path / "mine", 3)
    for number in range(3):
        Image.new("RGB", (8, 8), (10, 100 * number, 0)).save(levels / f"room{number}/scene1.png")
    assert play(tmp_path / "run", "oracle", "--levels", levels) == 0
    return levels, tmp_path / "run"


def rooms_shown(page):
    firsts = (replay["steps"][0].get("picture") for replay in page.replays)
    return [None if first is None else round(page.colour(first)[1] / 100) for first in firsts]


def test_views_are_shown_as_they_were_then(runs, out):
    page = report(runs / "c", out=out)
    (replay,) = page.replays
    shades = [page.colour(step["picture"])[0] for step in replay["steps"]]
    assert shades == pytest.approx([10, 60, 60, 60, 120, 200], abs=3)
    assert [len(step["inventory"]) for step in replay["steps"]] == [0, 0, 0, 0, 0, 1]
    assert [step["opened"] for step in replay["steps"][3:5]] == [[], ["drawer"]]
    assert page.colour(replay["locks"][0]["clues"][0]["picture"])[0] == pytest.approx(60, abs=3)
    assert "Whole rooms" in page.text


def test_a_log_that_the_rules_no_longer_follow_gets_no_pictures(runs, tmp_path, out):
    log = shutil.copytree(runs / "c", tmp_path / "c") / "episodes.jsonl"
    log.write_text(log.read_text().replace("enter 12 at", "enter 13 at"))
    page = report(log.parent, out=out)
    assert "no longer opens its lock" in page.replays[0]["missing"]
    assert not any("picture" in step for step in page.replays[0]["steps"])


def test_a_changed_picture_is_never_shown(own, out, capsys):
    levels, run = own
    Image.new("RGB", (8, 8), "white").save(levels / "room1/scene1.png")
    page = report(run, out=out)
    assert rooms_shown(page) == [0, None, 2]
    assert page.replays[1]["locks"][0]["answer"] == "1111"
    for text in (page.text, capsys.readouterr().err):
        assert "missing from 1 replay, as its files have changed" in text
    assert main(["report", str(run), "--gif", str(out.with_suffix(".gif")), "--episode", "1"]) == 2


def test_levels_are_found_after_others_went_or_broke(own, out):
    levels, run = own
    shutil.rmtree(levels / "room0")
    (levels / "room1/level.json").write_text("{")
    assert rooms_shown(report(run, out=out)) == [None, None, 2]


def test_moved_levels_can_be_pointed_to(own, out):
    levels, run = own
    moved = levels.rename(levels.with_name("moved"))
    page = report(run, out=out)
    assert rooms_shown(page) == [None] * 3 and "the levels are no longer at" in page.text
    assert rooms_shown(report(run, "--levels", moved, out=out)) == [0, 1, 2]


def test_a_relative_path_works_from_another_folder(own, out, monkeypatch):
    levels, run = own
    monkeypatch.chdir(levels.parent)
    assert play("runs/near", "oracle", "--levels", "mine") == 0
    monkeypatch.chdir(run)
    assert rooms_shown(report(levels.parent / "runs/near", out=out)) == [0, 1, 2]


def test_pictures_stop_at_their_limit(own, out):
    page = report(own[1], "--pictures-mb", 0.0001, out=out)
    assert 0 < page.pictures < 3 and rooms_shown(page)[::2] == [0, None]
    assert "--pictures-mb raises it" in page.replays[2]["missing"]


def test_runs_with_errors_no_episodes_or_a_lost_suite_still_give_a_report(tmp_path, out):
    write_run(tmp_path / "a", [None, 1], suite="gone", label=MARKUP)
    write_run(tmp_path / "b", [], record={"planned": 3})
    page = report(tmp_path, "--title", MARKUP, out=out)
    assert [episode["outcome"] for episode in page.index["episodes"]] == ["error", "correct"]
    assert "outage" in page.replays[0]["stopped"] and "unknown suite" in page.replays[1]["missing"]
    assert "<img src=x" not in page.text and "\x1b" not in page.text and "{{ 7*7 }}" in page.text


def test_how_the_model_was_reached_is_left_out(tmp_path, out):
    model = {
        "name": "openai:m",
        "base_url": "http://localhost:1/backstage",
        "options": {"k": "backstage"},
    }
    info = {"name": "openai:m", "revision": "r17", "server": "http://localhost:1/backstage"}
    page = report(write_run(tmp_path / "a", [1], model=model, record={"model": info}), out=out)
    assert "r17" in page.text and "backstage" not in page.text


def test_key_steps_are_marked_once_graded(tmp_path, out):
    assert play(tmp_path / "run", "oracle", "--suite", "starter", "--episodes", 1) == 0
    (lock,) = report(tmp_path / "run", out=out).replays[0]["locks"]
    assert lock["steps"] and {finding for _, finding in lock["steps"]} == {""}
    assert main(["grade", str(tmp_path / "run")]) == 0
    page = report(tmp_path / "run", out=out)
    saved = json.loads((tmp_path / "run/grades/facts.json").read_text())
    (verdicts,) = saved["replies"][0]["judgment"]["key_steps"]
    marks = [finding for _, finding in page.replays[0]["locks"][0]["steps"]]
    assert marks == ["found" if found else "missed" for found in verdicts]
    assert "Reasoning grades" in page.text


def test_an_audit_can_be_given(runs, tmp_path, out):
    recording = str(runs / "a/calibration")
    flags = ["--rule", "episode", "--resplits", "7", "--out", str(tmp_path)]
    assert main(["audit", recording, *flags]) == 0
    assert "7 resplits of 19 rooms" in report(runs / "b", "--audit", tmp_path, out=out).text


def test_a_gif_has_each_step_and_then_the_solution(runs, tmp_path):
    file = tmp_path / "new" / "room.gif"
    assert main(["report", str(runs / "c"), "--gif", str(file)]) == 0
    with Image.open(file) as gif:
        shades = [gif.seek(n) or gif.convert("L").getpixel((9, 9)) for n in range(gif.n_frames)]
    assert len(shades) == len(next(read_run(runs / "c").episodes()).steps) + 1
    assert shades[:-1] == pytest.approx([10, 60, 60, 60, 120, 200], abs=3)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["nowhere"], "there is no folder nowhere"),
        (["a", "--out", "a/episodes.jsonl"], "must end in .html"),
        (["a", "--pictures-mb", "-1"], "0 MB or more"),
        (["a", "--audit", "b"], "there is no b/audit.json"),
        (["a", "--audit", "b/run.json"], "is damaged"),
        (["a", "--levels", "lost"], "lost: no such file"),
        (["a", "--episode", "1"], "--episode chooses the episode for --gif"),
        (["a", "--gif", "x.gif", "--episode", "12"], "no episode 12; its 12 are among 0 to 11"),
        (["a", "--gif", "x.gif", "--title", "T"], "--title does not go with --gif"),
        (["a", "b", "--gif", "x.gif"], "a GIF is of one run, not 2"),
    ],
)
def test_a_mistake_gets_one_line(runs, args, cause, capsys, monkeypatch):
    monkeypatch.chdir(runs)
    assert main(["report", *args]) == 2
    err = capsys.readouterr().err
    assert len(err.splitlines()) == 1 and cause in err
    assert sorted(path.name for path in runs.iterdir()) == ["a", "b", "c"]
