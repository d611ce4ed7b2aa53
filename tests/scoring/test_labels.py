"""A label that identifies one scene names it."""

import json

import pytest

from escape_env import EscapeRoomEnv, score_reply
from escape_eval.cli import main
from escape_eval.episode import Recorder
from escape_eval.log import Episode
from levels.question import Question, Solution
from levels.schema import Level, Lock, View
from levels.suite import load_suite
from tests.fakes import Flat
from tests.runs.helpers import logged, read, run

LABELS = ("room", "desk", "trolley", "shadow box", "display case")


def room(labels=LABELS, target="fire", asked="What can the extinguisher be used on?"):
    views = [
        View(name=f"scene{n}", label=label, picture=Flat(shade=n))
        for n, label in enumerate(labels, 1)
    ]
    lock = Lock(
        question=Question(task="prop_usage", text=asked),
        solution=Solution(keys=(("scene4",), (target,), ("extinguisher",))),
    )
    return Level(id="room", family="room", views=views, locks=(lock,))


def marks(reply, level=None):
    lock = (level or room()).exit
    mark = score_reply(reply, lock.question, lock.solution)
    return round(mark.score * 3), mark.strict


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("The fire in the shadow box", (2, 1)),
        ("Use the extinguisher on the fire in the **Shadow-Box**.", (3, 1)),
        ("The fire in scene4 (shadow box), in this room.", (2, 1)),
        ("The fire in the shadow box, not the trolley.", (2, 1)),
        ("The fire on the desk in scene4.", (2, 1)),
        ("The fire on the trolley", (1, 0)),
        ("The fire in the shadow box or the trolley", (2, 0)),
        ("The fire is in the shadow box. It is also on the trolley.", (2, 0)),
        ("The fire is not in the shadow box.", (2, 0)),
        ("fire: desk, trolley, shadow box, display case", (2, 0)),
    ],
)
def test_a_reply_that_uses_labels(reply, expected):
    assert marks(reply) == expected


def test_a_label_must_point_to_one_scene():
    assert marks("The fire in the box", room(("room", "desk", "Box", "box"))) == (1, 0)
    lamp = room(("room", "shelf", "box", "desk"), "desk lamp")
    assert (marks("The desk lamp", lamp), marks("The desk lamp on the desk", lamp)) == (
        (1, 0),
        (2, 1),
    )


def test_generated_levels_take_labels_and_no_list_of_them():
    for level in load_suite("cvqa", "train", 40):
        labels = {view.name: view.label for view in level.views}
        reply = ", ".join(labels.get(key[0], key[0]) for key in level.exit.solution.keys)
        assert marks(reply, level) == (3, 1), (level.id, reply)
        for joint in (", ", ". ", "\n", " "):
            assert not marks(joint.join([*labels.values(), reply]), level)[1], level.id


def test_labels_reach_the_log_and_not_the_levels_own_record():
    level = room()
    assert "labels" not in level.model_dump_json(include={"locks"})
    recorder = Recorder(EscapeRoomEnv(levels=[level], image_size=32), 0)
    recorder.step("answer The fire in the shadow box")
    episode = recorder.episode()
    assert episode.strict and Episode.model_validate_json(episode.model_dump_json()) == episode


def test_an_older_log_is_scored_with_the_labels_of_its_levels(tmp_path):
    assert run(tmp_path, "--suite", "cvqa", "--episodes", 2, agent="oracle") == 0
    lines = logged(tmp_path)
    line, labels = lines[1], lines[1].pop("labels")
    attempt = line["steps"][-1]["attempt"]
    reply = ", ".join(labels.get(word, word) for word in attempt["reply"].split(", "))
    attempt.update(reply=reply, strict=0)
    line.update(outcome="wrong", strict=0)
    (tmp_path / "episodes.jsonl").write_text("".join(json.dumps(one) + "\n" for one in lines))
    assert main(["score", str(tmp_path)]) == 0
    assert "scene" not in reply and read(tmp_path)["strict"] == 1
