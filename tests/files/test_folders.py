import json
import shutil
import tracemalloc

import gymnasium as gym
import pytest

import escape_env  # noqa: F401
from levels import Fact, LevelError, load_levels
from tests.files.writing import CODE, SAMPLES, contents, read_level, write_level

CONTRACT = [
    (CODE, "The code is 2536.", "2563"),
    (
        {
            "task": "sequence",
            "question": "The trophies are A to D from the left. Order them.",
            "answer": "BCDA",
        },
        "B, C, D, A",
        "ABCD",
    ),
    (
        {
            "task": "choice",
            "question": "Which figure comes next?",
            "options": ["A", "B", "C", "D"],
            "answer": "C",
        },
        "<ans>C</ans>",
        "D",
    ),
    ({"task": "true_false", "question": "There is a blue square.", "answer": "true"}, "Yes", "No"),
    *(
        (
            {
                "task": task,
                "question": "What can the USB stick be used on?",
                "keys": [["scene3"], ["computer", "pc"], ["usb"]],
            },
            "The USB stick fits the PC in scene3.",
            "The door.",
        )
        for task in ("prop_usage", "prop_collection", "password_clue")
    ),
]


@pytest.mark.parametrize(("fields", "right", "wrong"), CONTRACT)
def test_each_form_of_the_contract_can_be_won_and_lost(tmp_path, fields, right, wrong):
    env = gym.make("EscapeRoom-v0", levels=str(write_level(tmp_path, fields)), image_size=32)
    for reply, score in ((right, 1), (wrong, 0)):
        _, info = env.reset(seed=0)
        assert info["scenes"] == ("scene1", "scene2", "scene3")
        assert env.step(f"answer {reply}")[1] == score


def test_version_1_sample_of_key_steps():
    solution = load_levels(SAMPLES)[0].exit.solution
    assert (solution.answer, solution.evidence) == ("0420", (("scene2",),))
    assert [[(step.kind, step.view) for step in path] for path in solution.paths] == [
        [("see", "scene2"), ("conclude", None)],
        [("see", "scene1"), ("conclude", None)],
    ]
    assert solution.paths[0][0].facts == (Fact(subject="note", attribute="text", value="0420"),)
    assert solution.captions == ("A desk under a clock.", "A note with four digits.")
    assert solution.shortcuts[0].answer == "1200"


def test_version_1_sample_of_a_whole_room_can_be_escaped():
    env = gym.make("EscapeRoom-v0", levels=SAMPLES / "study", image_size=32)
    env.reset(seed=0)
    env.step("take bow")
    assert env.step("inspect scene2")[0]["image"][16, 16, 0] == 120
    assert env.step("enter 71 at drawer")[0]["image"][16, 16, 0] == 150
    for action in ("take blade", "combine bow and blade", "use key on door"):
        *_, info = env.step(action)
    assert info["outcome"] == "correct"


@pytest.mark.parametrize(
    ("encoding", "change"),
    [
        ("utf-8-sig", lambda text: text.replace("\n", "\r\n")),
        ("utf-16", str),
        ("cp1252", str),
        ("utf-8", lambda text: text.replace("é", "e\u0301").replace("the 4", "the\xa04")),
        ("utf-8", lambda text: text.replace('"task"', '// A note\n"Task"').replace("}\n}", "},}")),
        ("utf-8", lambda text: text.replace('"answer": "0420"', '"ANSWER": 0420, "hints": NaN')),
    ],
)
def test_a_level_file_reads_the_same_however_it_was_saved(tmp_path, encoding, change):
    folder = shutil.copytree(SAMPLES / "desk", tmp_path / "desk")
    text = (folder / "level.json").read_text("utf-8")
    (folder / "level.json").write_bytes(change(text).encode(encoding))
    assert contents(load_levels(folder)) == contents(load_levels(SAMPLES / "desk"))


@pytest.mark.parametrize("answer", [2536, 2536.0, [2, 5, 3, 6], " 2536 "])
def test_an_answer_may_be_a_bare_number(tmp_path, answer):
    assert read_level(tmp_path, CODE | {"answer": answer}).exit.solution.answer == "2536"


def test_names_as_people_write_them_and_stray_files(tmp_path):
    scenes = [
        "scene1.png",
        "Scene 2.JPG",
        "scene_03.webp",
        *(f"scene{n}.png" for n in range(4, 12)),
    ]
    for name in ("room10", "room9", "__MACOSX/room9", ".trash"):
        write_level(tmp_path / name, scenes=scenes)
    for stray in (".DS_Store", "room9/.DS_Store", "room9/._scene1.png", "room9/scene1.txt"):
        (tmp_path / stray).write_text("junk")
    (tmp_path / "notes").mkdir()
    levels = load_levels(tmp_path)
    assert [level.id for level in levels] == ["room9", "room10"]
    assert [view.name for view in levels[0].views] == [f"scene{n}" for n in range(1, 12)]
    assert levels[0].views[9].picture.draw(8).getpixel((0, 0)) == (100, 100, 100)


LOOP = [CODE | {"name": "a", "needs": "b"}, CODE | {"name": "b", "needs": "a"}]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ('{"task": "password",\n"answer" "1"}', "not valid JSON at line 2, column 10"),
        ('{"answer": "1", "answer": "2"}', "answer: given twice"),
        ("[]", "expected an object"),
        ("[" * 100_000, "nested too deeply"),
        (CODE | {"version": 2}, "version: this release reads format 1, not 2"),
        (CODE | {"task": "riddle"}, "task: Input should be 'password'"),
        (CODE | {"question": " "}, "question: missing or empty"),
        (CODE | {"answer": None}, "answer: missing or empty"),
        (CODE | {"anwser": "1"}, "unknown field 'anwser'; did you mean 'answer'"),
        (CODE | {"answer": 420}, 'answer: 420 is short .* "0420"'),
        ({"task": "Password", "question": "Four-digit code?", "answer": 42}, '"0042"'),
        (CODE | {"answer": ["2536", "6352"]}, "other_answers"),
        (CODE | {"task": "true_false"}, "answer: expected true or false"),
        (CODE | {"task": "choice", "options": ["A", "B"]}, "answer: '2536' is not one"),
        (CODE | {"task": "prop_usage", "keys": ["usb"]}, "keys: .* needs 3 items, not 1"),
        (CODE | {"evidence": ["scene7"]}, "there is no view 'scene7'"),
        (CODE | {"steps": [{"see": "a", "conclude": "b"}]}, "steps.0.0: a step has either"),
        (CODE | {"views": {"scene4": {}}}, "scene4: no picture"),
        (CODE | {"views": {f"v{n}": {} for n in range(62)}}, "65 views is over the limit of 64"),
        (CODE | {"captions": "x" * 2**20}, "over the limit of 1 MiB"),
        ({"locks": LOOP}, "cannot be finished: a waits for b, b waits for a"),
        ({"locks": [{"name": "door", "item": "key"}]}, "'door' refers to the item 'key'"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named_with_its_file_and_field(tmp_path, fields, cause):
    with pytest.raises(LevelError, match=f"level.json: .*{cause}"):
        read_level(tmp_path, fields)


@pytest.mark.parametrize(
    ("scenes", "cause"),
    [
        (["scene1.png", "Scene 1.jpg"], "Scene 1.jpg and scene1.png are both scene1"),
        (["scene0.png", "scene1.png"], "the first picture is scene0"),
        (["photo.png"], "the level has no pictures"),
    ],
)
def test_pictures_that_leave_the_scenes_unclear_are_refused(tmp_path, scenes, cause):
    with pytest.raises(LevelError, match=cause):
        read_level(tmp_path, scenes=scenes)


def test_a_level_without_its_file_is_reported_and_not_skipped(tmp_path):
    write_level(tmp_path / "a")
    (write_level(tmp_path / "b") / "level.json").unlink()
    levels = load_levels(tmp_path)
    assert (len(levels), levels[0].id) == (2, "a")
    with pytest.raises(LevelError, match=r"b: expected one level\.json, found none"):
        levels[1]


def test_ten_thousand_levels_open_without_being_read_and_none_is_kept(tmp_path):
    for number in range(10_000):
        (tmp_path / str(number)).mkdir()
        (tmp_path / str(number) / "level.json").touch()
    write_level(tmp_path / "9999", json.dumps(CODE | {"captions": "x" * 50_000}))
    load_levels(tmp_path / "9999")[0]
    tracemalloc.start()
    try:
        levels = load_levels(tmp_path)
        assert {levels[9999].id for _ in range(30)} == {"9999"}
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(levels) == 10_000
    assert kept < 2**20
