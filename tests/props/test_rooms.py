from collections import Counter

import pytest
from PIL import Image

from levels.art import Exhibit, stage, theme_names
from levels.errors import LevelError
from levels.props.build import MAX_DISTRACTORS
from levels.props.catalogue import PAIRS, THINGS, thing
from levels.props.checks import pixel_problems, problems, solve
from levels.props.pictures import Displayed
from levels.props.truth import seen_in, words_in
from levels.suite import Draw
from tests.props.rooms import TASKS, room, thousand_rooms

each_task = pytest.mark.parametrize("task", TASKS)


def with_view(level, name, **fields):
    views = [view.model_copy(update=fields) if view.name == name else view for view in level.views]
    return level.model_copy(update={"views": tuple(views)})


def with_solution(level, **fields):
    solution = level.exit.solution.model_copy(update=fields)
    lock = level.exit.model_copy(update={"solution": solution})
    return level.model_copy(update={"locks": (lock,)})


def answer_scene(level):
    return level.exit.solution.keys[0][0]


def spare_scene(level):
    return next(v.name for v in level.views[1:] if v.name not in level.exit.solution.evidence[0])


@each_task
def test_a_thousand_rooms_have_one_answer_that_needs_its_views(task):
    rooms = thousand_rooms(task)
    assert [(level.id, found) for level in rooms if (found := problems(level))] == []
    assert len({dict(level.tags)["pair"] for level in rooms}) == len(PAIRS)


@each_task
def test_the_answer_is_equally_likely_in_every_scene(task):
    rooms = thousand_rooms(task)
    counts = Counter(map(answer_scene, rooms))
    expected = len(rooms) / (len(rooms[0].views) - 1)
    assert len(counts) == len(rooms[0].views) - 1
    assert all(abs(count - expected) < 4 * expected**0.5 for count in counts.values())


@each_task
def test_labels_do_not_tell_where_the_answer_is(task):
    rooms = thousand_rooms(task)
    shown = Counter(view.label for level in rooms for view in level.views[1:])
    right = Counter(level.view(answer_scene(level)).label for level in rooms)
    for label, count in shown.items():
        expected = count / (len(rooms[0].views) - 1)
        assert abs(right[label] - expected) < 4 * expected**0.5, label


@each_task
@pytest.mark.parametrize("distractors", [0, 1, MAX_DISTRACTORS])
def test_every_theme_takes_every_number_of_distractors(task, distractors):
    for index, theme in enumerate(theme_names()):
        level = room(task, index, theme=theme, distractors=distractors)
        assert problems(level) == []
        assert len(level.views) == 1 + len(level.exit.solution.evidence[0]) + distractors
        assert dict(level.tags)["theme"] == theme


@each_task
@pytest.mark.parametrize("distractors", [0, 3])
def test_variants_keep_or_change_the_answer(task, distractors):
    for index in range(10):
        original, keep, change = (
            room(task, index, distractors=distractors, variant=variant)
            for variant in ("original", "keep", "change")
        )
        assert problems(keep) == problems(change) == []
        assert keep.exit.question == original.exit.question
        assert keep.exit.solution.keys == original.exit.solution.keys
        assert keep.views[0].picture != original.views[0].picture
        assert change.exit.solution.keys != original.exit.solution.keys
        assert change.views[0].picture == original.views[0].picture


def test_no_decor_could_pass_for_an_object():
    rooms = thousand_rooms("prop_usage")
    decor = {place.label for level in rooms for place in level.views[0].picture.placements}
    assert "window" in decor
    assert not words_in(decor) & {word.lower() for each in THINGS for word in each.words}


@each_task
def test_a_room_is_rebuilt_the_same(task):
    assert room(task, 7).fingerprint() == thousand_rooms(task)[7].fingerprint()


@each_task
def test_the_evidence_alone_settles_the_answer(task):
    level = room(task)
    needed = level.exit.solution.evidence[0]
    seen = {name: level.view(name).facts for name in needed}
    unseen = [view.name for view in level.views[1:] if view.name not in needed]
    assert len(solve(level.exit.question, seen, unseen)) == 1


@each_task
def test_the_checks_catch_unfair_rooms(task):
    level = room(task)
    spare, (scene, target, prop) = spare_scene(level), level.exit.solution.keys
    second_target = (seen_in(spare, thing(target[0])),)
    faulty = {
        "allow 2 answers": with_view(level, spare, facts=second_target),
        "allow 0 answers": with_view(level, scene[0], facts=()),
        "label names": with_view(level, spare, label="floor lamp"),
        "keys are not": with_solution(level, keys=((spare,), target, prop)),
        "evidence is not": with_solution(level, evidence=((spare,),)),
        "foil uses": with_solution(level, foils=(target,)),
    }
    for message, broken in faulty.items():
        assert message in " ".join(problems(broken))


def test_every_object_is_whole_and_large_enough():
    level, rng = room("prop_usage"), Draw("props", 1, "train", 0).rng()
    shelf = stage(rng, theme_names()[0], [Exhibit(mount="stand")])[1]
    views = [
        shelf.model_copy(
            update={
                "picture": shelf.picture.model_copy(update={"content": Displayed(name=each.name)}),
                "facts": (seen_in(shelf.name, each),),
            }
        )
        for each in THINGS
    ]
    assert pixel_problems(level.model_copy(update={"views": views}), 160) == []


def test_the_pixel_check_catches_a_covered_object():
    level = room("prop_usage", distractors=1)
    assert pixel_problems(level, 256) == []
    (found,) = pixel_problems(with_view(level, "scene2", picture=level.views[2].picture), 256)
    assert found.endswith("in scene2 is covered")


@pytest.mark.parametrize(("fault", "side"), [("too small", 20), ("clipped", 1000)])
def test_the_pixel_check_catches_a_badly_sized_object(monkeypatch, fault, side):
    def paint(self, width, height):
        image = Image.new("RGBA", (width, height))
        image.paste("red", (10, 10, side, side))
        return image

    monkeypatch.setattr(Displayed, "paint", paint)
    (found,) = pixel_problems(room("prop_usage", distractors=0), 256)
    assert found.endswith(fault)


@pytest.mark.parametrize(
    ("task", "dials", "message"),
    [
        ("password", {}, "unknown prop task"),
        ("prop_usage", {"distractors": 9}, "0 to 8 distractors"),
        ("prop_usage", {"distractors": -1}, "0 to 8 distractors"),
        ("prop_usage", {"variant": "other"}, "unknown variant"),
    ],
)
def test_bad_dials_name_their_cause(task, dials, message):
    with pytest.raises(LevelError, match=message):
        room(task, **dials)
