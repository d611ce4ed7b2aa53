"""Drawings kept on disk save time, and change nothing else."""

import os

import pytest
import resvg_py
from PIL import Image

from levels.art import shelf
from levels.art.sprites import rasterise

DISC = '<circle cx="5" cy="5" r="4" fill="#c33"/>'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ESCAPE_CACHE", str(tmp_path))
    return tmp_path / "art"


def draw(markup=DISC, side=20, keep=True):
    return rasterise(markup, (0, 0, 10, 10), side, side, keep).tobytes()


def test_a_kept_drawing_is_not_rasterised_again(folder, monkeypatch):
    expected = draw(keep=False)
    assert not folder.exists()
    assert draw() == expected
    assert draw(side=21) != expected != draw(DISC.replace("c33", "33c"))
    monkeypatch.delattr(resvg_py, "svg_to_bytes")
    assert draw() == expected


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-9], lambda data: data[::-1]])
def test_a_damaged_entry_is_replaced(folder, damage):
    expected = draw()
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert draw() == expected
    assert path.read_bytes() == whole


def test_rooms_are_drawn_where_nothing_can_be_kept(folder, monkeypatch):
    expected = draw(keep=False)
    folder.write_text("a file in the way")
    assert draw() == expected
    monkeypatch.setenv("ESCAPE_CACHE", "~no-such-account/cache")
    assert draw() == expected


def test_a_picture_file_in_a_drawing_is_read_afresh(folder, tmp_path):
    path, found = tmp_path / "texture.png", set()
    for colour in ("red", "blue"):
        Image.new("RGB", (4, 4), colour).save(path)
        found.add(draw(f'<image width="10" height="10" href="{path}"/>'))
    assert len(found) == 2


def test_the_oldest_entries_go_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setattr(shelf, "LIMIT", 250)
    folder.mkdir()
    names = ["notes.txt", "a" * 64, "b" * 64, "c" * 64]
    for age, name in enumerate(names):
        (folder / name).write_bytes(bytes(100))
        os.utime(folder / name, (age, age))
    draw()
    assert [(folder / name).exists() for name in names] == [True, False, True, True]
