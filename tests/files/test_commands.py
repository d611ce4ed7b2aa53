import json

import pytest
from PIL import Image

from escape_eval.cli import main
from levels import load_levels, load_suite, suite_names
from levels.files.export import export_folders
from tests.files.writing import CODE, SAMPLES, write_level

PICTURES = {
    "views": {"__all__": {"picture": True, "changes": {"__all__": {"picture"}}}},
    "items": {"__all__": {"icon"}},
    # An export drops the zooms that its files are too coarse for.
    "locks": {"__all__": {"solution": {"sightings"}}},
}
SIZE = 64


def escape(*args):
    return main(["levels", *map(str, args)])


def pixels(level, size=SIZE):
    views = [shown.picture.draw(size) for view in level.views for shown in (view, *view.changes)]
    icons = [item.icon.draw(SIZE) for item in level.items if item.icon]
    return [image.tobytes() for image in views + icons]


@pytest.mark.parametrize("name", [*suite_names(), "figures,format=separated", SAMPLES], ids=str)
def test_an_export_reads_back_as_the_same_levels(tmp_path, name):
    levels = load_suite(name, "train", 4) if isinstance(name, str) else load_levels(name)
    export_folders(levels, tmp_path / "out", SIZE)
    for level, again in zip(levels, load_levels(tmp_path / "out"), strict=True):
        assert again.model_dump(exclude=PICTURES) == level.model_dump(exclude=PICTURES)
        size = SIZE
        if level.exit.solution and level.exit.solution.sightings:
            kept, before = again.exit.solution.sightings, level.exit.solution.sightings
            assert set(kept) <= set(before)
            assert {each.clue for each in kept} == {each.clue for each in before}
            with Image.open(again.views[0].picture.path) as stored:
                size = stored.width
        assert pixels(again, size) == pixels(level, size)


def test_an_imagefolder_lists_each_levels_pictures_and_is_a_level_folder_too(tmp_path):
    flags = ["--count", 3, "--image-size", 64, "--format", "imagefolder", "--out", tmp_path]
    assert escape("generate", "--suite", "sentences", "--split", "calibration", *flags) == 0
    folder = tmp_path / "validation"
    rows = [json.loads(line) for line in (folder / "metadata.jsonl").read_text().splitlines()]
    for row, level in zip(rows, load_levels(folder), strict=True):
        assert [folder / name for name in row["file_names"]] == [level.views[0].picture.path]
        assert (row["id"], row["answer"]) == (level.id, level.exit.solution.answer)


def test_an_export_never_overwrites_and_leaves_nothing_if_it_fails(tmp_path, capsys):
    def broken():
        yield load_suite("sentences")[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_folders(broken(), tmp_path / "out", SIZE)
    assert not list(tmp_path.iterdir())
    (tmp_path / "mine.txt").write_text("mine")
    assert escape("generate", "--suite", "sentences", "--out", tmp_path) == 2
    assert "not an empty folder" in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["mine.txt"]


def test_a_contact_sheet_shows_every_view_in_every_state(tmp_path):
    assert escape("show", "--levels", SAMPLES, "--answers", "--out", tmp_path / "sheet.png") == 0
    with Image.open(tmp_path / "sheet.png") as sheet:
        large = {colour for count, colour in sheet.getcolors(2**24) if count >= 256 * 192}
    assert large >= {(30 * number,) * 3 for number in range(1, 6)}


def test_check_passes_the_samples_and_lists_every_problem(tmp_path, capsys):
    assert escape("check", "--levels", SAMPLES) == 0
    assert escape("check", "--levels", SAMPLES / "tables/levels.csv") == 0
    write_level(tmp_path / "a")
    write_level(tmp_path / "b")
    write_level(tmp_path / "c", "{")
    write_level(
        tmp_path / "d",
        CODE | {"question": "Is the code 2536?", "shortcuts": [{"kind": "echo", "answer": "2536"}]},
    )
    cut = write_level(tmp_path / "e") / "scene1.png"
    cut.write_bytes(cut.read_bytes()[:45])
    capsys.readouterr()
    assert escape("check", "--levels", tmp_path) == 1
    said = capsys.readouterr().out
    for problem in (
        "b: a copy of a",
        "c/level.json: not valid JSON",
        "d: shortcuts: '2536' is a right answer",
        "e/scene1.png: the picture cannot be read",
    ):
        assert problem in said
