import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from levels import LevelError, load_levels, render
from levels.picture import LETTERBOX_COLOUR
from tests.files.writing import CODE, read_level, write_level


def picture_of(folder, image, suffix="png", **options):
    write_level(folder, scenes=[])
    image.save(folder / f"scene1.{suffix}", **options)
    return load_levels(folder)[0].views[0].picture


@pytest.mark.parametrize(
    ("image", "suffix", "options", "colour"),
    [
        (Image.new("L", (8, 8), 90), "png", {}, (90, 90, 90)),
        (Image.new("1", (8, 8), 1), "bmp", {}, (255, 255, 255)),
        (Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "jpg", {}, (255, 0, 0)),
        (Image.new("CMYK", (8, 8), (255, 0, 255, 0)), "tif", {}, (0, 255, 0)),
        (Image.new("I;16", (8, 8), 32896), "png", {}, (128, 128, 128)),
        (Image.new("I;16B", (8, 8), 32896), "tiff", {}, (128, 128, 128)),
        (Image.new("RGBA", (8, 8), (0, 0, 0, 0)), "png", {}, (255, 255, 255)),
        (Image.new("RGBA", (8, 8), (0, 0, 255, 128)), "png", {}, (127, 127, 255)),
        (Image.new("LA", (8, 8), (255, 128)), "png", {}, (128, 128, 128)),
        (Image.new("P", (8, 8), 0), "gif", {"transparency": 0}, (255, 255, 255)),
    ],
)
def test_every_kind_of_pixel_becomes_the_right_rgb(tmp_path, image, suffix, options, colour):
    drawn = picture_of(tmp_path, image, suffix, **options).draw(64)
    assert drawn.mode == "RGB"
    assert drawn.getpixel((4, 4)) == pytest.approx(colour, abs=2)


def test_a_photo_is_turned_upright_and_keeps_its_proportions(tmp_path):
    image, exif = Image.new("RGB", (64, 32), "black"), Image.Exif()
    image.paste("white", (0, 0, 32, 32))
    exif[0x0112] = 6
    picture = picture_of(tmp_path, image, "JPG", exif=exif)
    assert picture.draw(16).size == (32, 64)
    shown = np.asarray(render(picture, 32))
    assert shown[4, 16].min() > 240 and shown[28, 16].max() < 15
    assert tuple(shown[16, 7]) == tuple(shown[16, 24]) == LETTERBOX_COLOUR


@pytest.mark.parametrize(
    "name", ["../other/scene1.png", "..\\other\\scene1.png", "{}/other/scene1.png", "link.png"]
)
def test_a_path_cannot_leave_the_levels_folder(tmp_path, name):
    outside = write_level(tmp_path / "other") / "scene1.png"
    (write_level(tmp_path / "room") / "link.png").symlink_to(outside)
    with pytest.raises(LevelError, match=r"scene2: .* stays inside"):
        read_level(
            tmp_path / "room", CODE | {"views": {"scene2": {"image": name.format(tmp_path)}}}
        )


def test_a_windows_path_finds_its_file(tmp_path):
    write_level(tmp_path / "art", scenes=["unused.png", "cafe\u0301.png"])
    level = read_level(tmp_path, CODE | {"views": {"scene1": {"image": "Art\\CAFÉ.PNG"}}})
    assert level.views[0].picture.draw(8).getpixel((0, 0)) == (20, 20, 20)


def claim_size(file, side):
    data = file.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    file.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def grow(file):
    with file.open("r+b") as opened:
        opened.truncate(64 * 2**20 + 1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: claim_size(file, 7_100), "over the limit of 50,000,000 pixels"),
        (lambda file: claim_size(file, 100_000), "over the limit of 50,000,000 pixels"),
        (grow, "over the limit of 64 MiB"),
        (lambda file: file.write_text("version https://git-lfs"), "not a readable picture"),
    ],
)
def test_a_picture_past_a_limit_is_refused_before_it_is_decoded(tmp_path, spoil, cause):
    spoil(write_level(tmp_path) / "scene3.png")
    with pytest.raises(LevelError, match=f"scene3.png: .*{cause}"):
        load_levels(tmp_path)[0]


def test_a_fingerprint_follows_the_pixels_and_not_the_place(tmp_path):
    first, second = (read_level(tmp_path / name).fingerprint() for name in "ab")
    Image.new("RGB", (6, 4), "red").save(tmp_path / "b/scene3.png")
    assert first == second != load_levels(tmp_path / "b")[0].fingerprint()
