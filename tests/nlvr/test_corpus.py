import json
import os
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from escape_eval.cli import main
from levels import LevelError, load_levels
from tests.nlvr.corpus import config_for, play, record, write_records, write_split

REAL = os.environ.get("ESCAPE_NLVR_DIR")
real = pytest.mark.skipif(not REAL, reason="ESCAPE_NLVR_DIR does not name the dev split")


def summary(levels):
    return [(level.id, level.family, level.fingerprint()) for level in levels]


def test_each_image_is_a_level_of_its_group(split):
    levels = load_levels(split)
    level = next(level for level in levels if level.id == "nlvr/dev-101-1-4")
    assert len(levels) == 240
    assert level.family == "nlvr/101"
    assert level.exit.question.text == "Sentence 101 is here."
    assert level.exit.solution.answer == "false"
    assert dict(level.tags)["image_type"] == "scatter"
    assert level.views[0].picture.draw(512).getpixel((0, 0)) == (3, 4, 100)
    kinds = [dict(levels[group[0]].tags)["image_type"] for group in levels.groups]
    assert all(set(kinds[at : at + 2]) == {"tower", "scatter"} for at in range(0, 20, 2))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_order_and_content_do_not_depend_on_how_the_file_was_saved(tmp_path, encoding):
    folder = write_split(tmp_path, range(1, 4))
    before = summary(load_levels(folder))
    records = [json.loads(line) for line in (folder / "dev.json").read_text().splitlines()]
    for each in records:
        # As in the hidden split.
        del each["directory"], each["evals"]
        each["label"] = each["label"] == "true"
    text = "\r\n\r\n".join(json.dumps(each) for each in reversed(records))
    (folder / "dev.json").write_bytes(text.encode(encoding))
    (folder / "images" / "1" / "._dev-1-0-0.png").write_text("resource fork")
    assert summary(load_levels(folder)) == summary(load_levels(folder / "dev.json")) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"label": "maybe"}, "line 2: label: expected true or false, not 'maybe'"),
        ({"identifier": "../1"}, "line 2: identifier: expected"),
        ({"identifier": "1-0"}, "line 2: identifier: 1-0 is given twice"),
        ({"sentence": " "}, "line 2: sentence: missing"),
        ({"structured_rep": [[{"type": "square"}]]}, "line 2: structured_rep"),
    ],
)
def test_a_broken_record_is_named(tmp_path, change, cause):
    folder = write_split(tmp_path, [1])
    write_records(folder / "dev.json", [record(1, 0), record(1, 1) | change])
    with pytest.raises(LevelError, match=f"dev.json: {cause}"):
        load_levels(folder)


def test_a_missing_image_spoils_only_its_level(tmp_path):
    folder = write_split(tmp_path, [1])
    (folder / "images/1/dev-1-0-2.png").unlink()
    levels = load_levels(folder)
    assert levels[3].id == "nlvr/dev-1-0-3"
    with pytest.raises(LevelError, match=r"there is no images/\*/dev-1-0-2.png"):
        levels[2]


def test_the_folder_above_a_split_gets_a_hint(split, out, capsys):
    assert main(["run", "--agent", "random", "--nlvr", str(split.parent), "--out", str(out)]) == 2
    assert f"did you mean {split}?" in capsys.readouterr().err


@real
def test_the_dev_split_has_its_published_counts():
    levels = load_levels(REAL)
    records = [dict(level.tags) for level in levels[::6]]
    assert (len(levels), len(records), len(levels.groups)) == (5934, 989, 267)
    assert Counter(tags["label"] for tags in records)["true"] == 547
    assert Counter(tags["image_type"] for tags in records)["tower"] == 676


@real
def test_the_six_images_of_a_record_are_its_boxes_in_every_order():
    images = [np.asarray(level.views[0].picture.draw(512)) for level in load_levels(REAL)[:6]]
    boxes = [[image[:, x : x + 100].tobytes() for x in (0, 150, 300)] for image in images]
    assert {image.shape for image in images} == {(100, 400, 3)}
    orders = ["".join(str(boxes[0].index(box)) for box in each) for each in boxes]
    assert orders == ["012", "021", "102", "120", "201", "210"]


@real
def test_five_shots_on_dev_score_the_same_images_as_none(tmp_path):
    plain, _ = play(tmp_path / "0", config_for(Path(REAL), episodes=50))
    shown, model = play(tmp_path / "5", config_for(Path(REAL), episodes=50, shots=5))
    assert [episode.level for episode in plain] == [episode.level for episode in shown]
    assert {len(images) for images, _ in model.requests} == {6}
