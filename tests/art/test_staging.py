import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageColor

from levels.art import (
    Content,
    Exhibit,
    Furniture,
    Later,
    clue_size,
    distractors,
    register_theme,
    stage,
    theme_names,
)
from levels.art.content import CLUE_AREA, SURFACE
from levels.art.pictures import CloseUp
from levels.art.themes import BUILT_IN
from levels.errors import LevelError
from levels.question import Fact

FACTS = (Fact(subject="card", attribute="colour", value="red"),)


class Flat(Content):
    colour: str = "red"

    def paint(self, width, height):
        return Image.new("RGBA", (width, height), self.colour)


class Twin(Flat):
    pass


class Oversized(Content):
    def paint(self, width, height):
        return Image.new("RGBA", (width + 1, height))


def pixels_of(picture, colour, size=256):
    return (np.asarray(picture.draw(size)) == ImageColor.getrgb(colour)).all(axis=2)


def overlap(a, b):
    return min(a[2], b[2]) > max(a[0], b[0]) and min(a[3], b[3]) > max(a[1], b[1])


@pytest.mark.parametrize("theme", theme_names())
def test_any_mix_of_exhibits_fits_without_overlap(theme):
    for seed in range(60):
        rng = random.Random(seed)
        mounts = rng.choice([["face"], ["stand"], ["face", "stand"]])
        count = seed % 10 + 1
        locked = rng.choice([0, rng.randint(0, min(count, 7))])
        exhibits = [Exhibit(mount=rng.choice(mounts)) for _ in range(count - locked)]
        exhibits += [Exhibit(mount="container")] * locked + [Exhibit(mount="door")]
        views = stage(rng, theme, exhibits, avoid=("computer", "lamp", "plant"))
        assert [view.name for view in views] == [f"scene{n + 1}" for n in range(count + 2)]
        assert len({view.label for view in views}) == len(views)
        boxes = [view.hotspot for view in views[1:]]
        assert all(0 <= edge <= 1 for box in boxes for edge in box)
        assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
        shown = {place.label for place in views[0].picture.placements}
        assert not shown & {"desk", "kiosk", "sconce", "floor lamp", "plant", "planter"}


def test_contents_change_neither_the_furniture_nor_the_main_scene():
    plain = stage(random.Random(1), "study", [Exhibit(content=Flat(), facts=FACTS), Exhibit()])
    other = stage(random.Random(1), "study", distractors(random.Random(2), 2))
    assert plain[0] == other[0]
    assert [(v.label, v.hotspot) for v in plain] == [(v.label, v.hotspot) for v in other]
    assert plain[1].facts == FACTS


def test_every_piece_leaves_the_clue_area_clear():
    owners = {
        label: theme
        for theme in BUILT_IN
        for label, piece in theme.catalogue.items()
        if piece.mount not in (None, "door")
    }
    left, top = (round(edge * 256) for edge in CLUE_AREA[:2])
    width, height = clue_size(256)
    # The last row of pixels is the edge of the shelf.
    area = np.s_[top : top + height - 1, left : left + width]
    covered = [
        label
        for label, theme in owners.items()
        if not pixels_of(CloseUp(theme=theme.name, label=label), SURFACE)[area].all()
    ]
    assert covered == []


@pytest.mark.parametrize("size", [256, 333, 1024])
def test_all_of_a_content_shows_at_any_size(size):
    main, close_up = stage(random.Random(0), "school", [Exhibit(content=Flat())])
    assert main.picture.draw(size).size == (size, size)
    assert pixels_of(close_up.picture, "red", size).sum() == np.prod(clue_size(size))


@pytest.mark.parametrize("theme", BUILT_IN, ids=lambda theme: theme.name)
def test_a_hotspot_is_where_its_piece_is_drawn(theme):
    main, close_up = stage(random.Random(3), theme.name, [Exhibit()])
    rest = tuple(place for place in main.picture.placements if place.label != close_up.label)
    without = main.picture.model_copy(update={"placements": rest})
    change = np.asarray(main.picture.draw(256)).astype(int) - np.asarray(without.draw(256))
    rows, columns = np.nonzero(np.abs(change).max(axis=2) > 30)
    drawn = np.array([columns.min(), rows.min(), columns.max(), rows.max()]) / 256
    assert drawn == pytest.approx(close_up.hotspot, abs=0.03)


def test_a_container_shows_its_content_only_while_open_and_full():
    safe = Exhibit(
        content=Flat(),
        facts=FACTS,
        mount="container",
        opens="safe",
        furniture="safe",
        later=(Later(after=("key",)),),
    )
    door = Exhibit(mount="door", opens="door", fastener="keyhole")
    main, view, way_out = stage(random.Random(0), "ship", [safe, door])
    states = [set(), {"safe"}, {"safe", "key"}]
    assert [pixels_of(view.picture_after(s), "red").any() for s in states] == [False, True, False]
    assert (view.label, view.facts, view.changes[0].facts) == ("safe", (), FACTS)
    states = [set(), {"safe"}, {"door"}, {"safe", "door"}]
    assert len({main.picture_after(s).draw(256).tobytes() for s in states}) == 4
    assert len({way_out.picture_after(s).draw(256).tobytes() for s in states}) == 2


def test_contents_with_equal_fields_have_different_identities():
    a, b = (CloseUp(theme="ship", label="easel", content=kind()) for kind in (Flat, Twin))
    assert a.identity() != b.identity()


def test_a_registered_theme_brings_its_own_furniture(tmp_path):
    path = tmp_path / "slab.svg"
    path.write_text(
        '<svg viewBox="-9 -9 138 150"><path d="M-9-9h138v150H-9z" fill="var(--accent)"/></svg>'
    )
    slab = Furniture("slab", str(path))
    register_theme(replace(BUILT_IN[0], name="crypt", colours="#00f " * 7, furniture=(slab,)))
    main, close_up = stage(random.Random(0), "crypt", [Exhibit()])
    assert close_up.label == "slab"
    assert close_up.picture.draw(256).getpixel((128, 128)) == (0, 0, 255)
    assert main.picture.draw(256).size == (256, 256)
    assert "crypt" not in theme_names()


@pytest.mark.parametrize(
    ("exhibits", "message"),
    [
        ([], "1 to 10"),
        ([Exhibit()] * 11, "1 to 10"),
        ([Exhibit(mount="door")] * 2, "one door"),
        ([Exhibit(mount="container")] * 8, "no furniture left"),
        ([Exhibit(furniture="piano")], "no 'piano'"),
        ([Exhibit(content=Oversized())], "must paint RGBA"),
    ],
)
def test_what_cannot_be_staged_is_refused(exhibits, message):
    with pytest.raises(LevelError, match=message):
        stage(random.Random(0), "school", exhibits)[1].picture.draw(256)
