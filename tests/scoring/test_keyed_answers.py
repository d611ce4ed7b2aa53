import pytest

from escape_env.answers import read_answer
from escape_env.scoring import score_reply
from levels.question import Question, Solution

USAGE = Question(task="prop_usage", text="What can the USB stick be used on?")
KEYS = (("scene3",), ("computer", "pc"), ("usb",))
NO_FOILS = Solution(keys=KEYS)
WITH_FOILS = Solution(keys=KEYS, foils=(("toaster",), ("piggy bank",)))
CLUE = Question(task="password_clue", text="Where are the clues to the numeric code?")
CLUE_TRUTH = Solution(keys=(("scene2",), ("poster",), ("colour", "color")), answer="8462")


@pytest.mark.parametrize("solution", [NO_FOILS, WITH_FOILS], ids=["no foils", "foils"])
@pytest.mark.parametrize(
    ("reply", "named", "strict"),
    [
        ("Use the USB stick on the computer in scene3.", 3, 1),
        ("scene3, computer, usb", 3, 1),
        ("Plug the usb-stick into the PC (Scene #3).", 3, 1),
        ("The USB goes in one of the computers in scene three.", 3, 1),
        ("ＵＳＢ: the computer's port in the third scene", 3, 1),
        ('{"scene": 3, "target": "computer", "prop": "USB"}', 3, 1),
        ("The computer in scene_03.", 2, 1),
        (
            "The USB stick fits the computer on the desk in scene3, seen at the left of scene1.",
            3,
            1,
        ),
        ("Use the USB on the computer in scene3, not on the toaster in scene2.", 3, 1),
        ("The toaster in scene2 is irrelevant. The USB fits the PC in scene3.", 3, 1),
        ("Use the USB on the computer or laptop in scene3.", 3, 1),
        ("The USB fits the PC in scene3. The others (scene2, scene4) are distractors.", 3, 1),
        ("The USB fits the PC in scene3, and scene2 and scene4 are irrelevant.", 3, 1),
        ("The USB fits the PC in scene3, and scene2 is irrelevant.", 3, 1),
        ("The USB fits the PC in scene3. Scenes 2, 4 and 5 hold nothing useful.", 3, 1),
        ("The USB fits the PC in scene3, not the toaster and the piggy bank.", 3, 1),
        ("The USB fits the PC: not scene2, scene3.", 3, 1),
        ("Scene2 and scene3 are irrelevant. The USB fits the PC.", 3, 0),
        ("Scene2 has a toaster, scene4 a piggy bank.\nAnswer: USB, computer, scene3", 3, 1),
        ("The toaster in scene2. Wait, no. The USB fits the computer in scene3.", 3, 1),
        ("The USB stick fits the PC in scene3.\nAnswer: the computer", 3, 1),
        (
            "The USB stick can be plugged into the computer in scene3, since that machine has a "
            "free port and may hold files, photos, or messages that reveal how to open the door.",
            3,
            1,
        ),
        ("What can the USB stick be used on?", 1, 0),
        ("Use the USB stick on the computer.", 2, 0),
        ("Use the USB stick on the computer in scene2.", 2, 0),
        ("Use the USB stick on the computer in scene30.", 2, 0),
        ("The USB fits the computer in scene2 or scene3.", 3, 0),
        ("The USB fits the computer in scene 3 or 2.", 3, 0),
        ("The USB fits the computer in scenes 1 and 3.", 3, 0),
        ("The USB fits the computer or the lamp in scene3.", 3, 0),
        ("The USB fits the computer or the gizmo in scene3.", 3, 0),
        ("scene1 scene2 scene3 scene4 usb computer lamp desk door", 3, 0),
        ("scene3: usb, computer, lamp, desk", 3, 0),
        ("scene3: usb, computer, gizmo, widget, doohickey, sprocket", 3, 0),
        ("scene3 usb computer gizmo widget doohickey sprocket flange gasket dongle", 3, 0),
        ("In scene3 try the USB on the lamp. Try the safe. Try the TV. Try the computer.", 3, 0),
        ("The USB is for the lamp, not the computer in scene3.", 3, 0),
        ("The USB fits the computer in scene3. Wait, that's wrong. It fits the lamp.", 3, 0),
        ("The USB may fit the computer in scene3. Answer: the lamp", 3, 0),
        ("<think>usb, computer, scene3</think>The lamp.", 0, 0),
    ],
)
def test_score_counts_items_and_strict_wants_a_real_answer(reply, named, strict, solution):
    mark = score_reply(reply, USAGE, solution)
    assert (mark.score, mark.strict) == (pytest.approx(named / 3), strict)
    assert read_answer(mark.parsed, USAGE).value == mark.parsed


def test_a_foil_fails_the_strict_score():
    reply = "The USB fits the computer in scene3. It also fits the piggy-banks."
    assert score_reply(reply, USAGE, NO_FOILS).strict == 1
    assert score_reply(reply, USAGE, WITH_FOILS).strict == 0


@pytest.mark.parametrize("reply", ["", "I cannot tell what the USB stick is for.", "No idea."])
def test_a_refusal_is_unparsed(reply):
    mark = score_reply(reply, USAGE, NO_FOILS)
    assert (mark.parsed, mark.score) == (None, 0)


def test_replies_that_mean_the_same_pool_on_one_value():
    replies = ["Plug the flash drive into the PC in Scene 3.", "scene three: laptop, USB stick"]
    assert {read_answer(reply, USAGE).value for reply in replies} == {"computer, scene3, usb stick"}


def test_spans_cover_the_names():
    reply = "The **PC** in Scene 3."
    assert [reply[start:end] for start, end in read_answer(reply, USAGE).spans] == ["PC", "Scene 3"]


@pytest.mark.parametrize(
    ("keys", "reply"),
    [
        ((("scene4",), ("half-pipe",), ("gap",)), "The half pipes in scene 4 close the gap."),
        ((("scene2",), ("battery",), ("shelf",)), "Batteries, on the shelves of scene2"),
        ((("scene2",), ("clé",), ("coffre",)), "La cle ouvre le coffre de scene2."),
        ((("scene2",), ("钥匙",), ("箱子",)), "用钥匙打开scene2的箱子"),
        ((("scene2",), ("key card",), ("key",)), "The keycard and the key in scene2"),
        ((("scene1",), ("lock", "padlock"), ("key",)), "Use the key on the padlock in Scene 1."),
    ],
)
def test_users_keys_need_no_vocabulary(keys, reply):
    mark = score_reply(reply, Question(task="prop_collection", text="?"), Solution(keys=keys))
    assert (mark.score, mark.strict) == (1, 1)


def test_a_key_inside_a_longer_key_is_not_named():
    solution = Solution(keys=(("scene3",), ("CD player",), ("CD",)))
    mark = score_reply("scene3, CD player", Question(task="prop_collection", text="?"), solution)
    assert (mark.score, mark.strict) == (pytest.approx(2 / 3), 0)


def test_the_best_solution_counts_and_two_do_not_mix():
    question = Question(task="prop_collection", text="Find a prop.")
    solution = Solution(
        keys=(("scene2",), ("key",), ("padlock",)),
        other_keys=((("scene4",), ("coin",), ("piggy bank",)),),
    )
    assert score_reply("The coin fits the piggy bank in scene4", question, solution).strict == 1
    mixed = score_reply("The coin fits the padlock in scene4", question, solution)
    assert (mixed.score, mixed.strict) == (pytest.approx(2 / 3), 0)


@pytest.mark.parametrize(
    ("reply", "score", "strict"),
    [
        ("8462", 1, 1),
        ("The poster in scene2 gives the code 8-4-6-2.", 1, 1),
        ("The colours on the poster in scene 2.", 1, 1),
        ("Answer: poster. Its colors are in scene2.", 1, 1),
        ("The code is 8462 or 2648.", 0, 0),
        ("The code is 1111.", 0, 0),
        ("The poster in scene2 shows the colours red, green, blue and yellow.", 1, 1),
        ("The poster in scene2 has colours: star, heart, circle, square.", 1, 1),
        ("The colours on the poster in scene2. The easel in scene3 is stamped VOID.", 1, 1),
        ("The colours on the poster in scene2. The easel in scene3 is a clue too.", 1, 0),
        ("The poster.", 1 / 3, 0),
    ],
)
def test_a_password_clue_takes_the_clues_or_the_password(reply, score, strict):
    mark = score_reply(reply, CLUE, CLUE_TRUTH)
    assert (mark.score, mark.strict) == (pytest.approx(score), strict)
    assert mark.parsed is None or read_answer(mark.parsed, CLUE).value == mark.parsed
