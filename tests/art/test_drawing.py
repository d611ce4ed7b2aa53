import random
import re

import pytest
from PIL import Image

from levels.art import blank, clue_size, distractors, draw_text
from levels.art.cache import ImageCache
from levels.art.fillers import Notice
from levels.art.sprites import sprite
from levels.errors import LevelError

SQUARE = '<svg viewBox="0 0 2 2">\r\n<rect width="2" height="2" fill="var(--main)"/></svg>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sprite_is_recoloured_and_keeps_its_shape(tmp_path, encoding):
    path = tmp_path / "square.svg"
    path.write_bytes(SQUARE.encode(encoding))
    image = sprite(str(path), 40, 20, (("main", "#102030"),))
    assert image.size == (40, 20)
    assert image.getbbox() == (10, 0, 30, 20)
    assert image.getpixel((20, 10)) == (16, 32, 48, 255)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "cannot read"),
        ("<svg></svg>", "no viewBox"),
        (SQUARE, "colour 'main'"),
        ('<svg viewBox="0 0 1 1"><g></svg>', "not valid SVG"),
    ],
)
def test_a_broken_drawing_is_named(tmp_path, text, message):
    path = tmp_path / "broken.svg"
    if text:
        path.write_text(text)
    with pytest.raises(LevelError, match=message):
        sprite(str(path), 8, 8)


def test_the_cache_drops_the_least_recently_used_when_full():
    cache, drawn = ImageCache(limit=100_000), []

    @cache
    def draw(number):
        drawn.append(number)
        return Image.new("RGB", (100, 100))

    for number in (1, 2, 1, 3, 1, 2):
        draw(number)
        assert cache.used <= cache.limit
    assert drawn == [1, 2, 3, 2]


def test_text_is_centred_and_shrinks_to_fit():
    image = blank(300, 100)
    draw_text(image, (150, 50), "HHHH HHHH", 90, max_width=200)
    left, top, right, bottom = image.getbbox()
    assert 180 < right - left <= 200
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((150, 50), abs=2)


@pytest.mark.parametrize(("numbers", "forbidden"), [(True, r"\d{3}"), (False, r"\d")])
def test_distractors_differ_fit_and_hold_nothing_like_a_code(numbers, forbidden):
    width, height = clue_size(256)
    for seed in range(10):
        exhibits = distractors(random.Random(seed), 16, numbers=numbers)
        assert len({exhibit.facts for exhibit in exhibits}) == 16
        for exhibit in exhibits:
            assert not re.search(forbidden, exhibit.facts[0].value)
            left, top, right, bottom = exhibit.content.paint(width, height).getbbox()
            if isinstance(exhibit.content, Notice):
                assert 0 < left < right < width
                assert 0 < top < bottom < height


def test_ornaments_stand_on_the_shelf():
    for exhibit in distractors(random.Random(0), 16, "stand"):
        assert exhibit.mount == "stand"
        assert exhibit.content.paint(120, 90).getbbox()[3] == 90
