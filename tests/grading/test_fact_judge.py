"""The wordings that the fact judge was developed on."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from escape_eval.grading import Case, FactJudge
from escape_eval.grading.facts.terms import sole_term
from levels.props.catalogue import THINGS
from levels.question import Fact, KeyStep, Question, Solution
from levels.suite import load_suite
from tests.grading.rooms import case, judged

# + is right, - is wrong, ? cannot be judged.
WORDINGS = {
    "colour_order": """
        + scene5 has a green 8, a blue 1 and a red 9; the strip reads blue, yellow, green, red.
        + The **8** is printed in green, while the nine is red.
        - The 8 is blue and the 1 is green.
        + The 8 is not red.
        - The 8 isn't green.
        + The 8 is green, not blue.
        - The 8 is not green but red.
        + The red digit is 9 rather than 0.
        + I said red was 4, but it is 9.
        + There is no pink digit.
        - There is no red digit.
        - The strip goes yellow → blue → green → red.
        + The order is not red, green, yellow, blue.
        + Blue comes first, yellow second, green third and red last.
        - Green comes first, so the first digit is 8.
        + First, blue, which is 1; second, yellow, which is 0.
        + First, scene5 shows a red 9.
        + The digits 8 and 1 are green and blue respectively.
        - The digits 8 and 1 are blue and green respectively.
        + From left to right the digits are 8, 1, 0, 9.
        + The colours are red, green, blue and yellow.
        - scene2 shows a green 8.
        + Following scene2, green is 8.
        + So the 4-digit code is 1-0-8-9.
        - So the code is 8109.
        - This leaves 9, 8, 0, 1.
        + scene5 has the digits 0, 1, 8 and 9.
        + The code is not 8109.
        + Yellow comes before red.
        - Blue comes after green.
        + scene4 has no clue.
        - scene5 is irrelevant.
        - scene3 shows a notice about a day trip.
        ? Is the 8 red?
        ? If the 8 were red, that would matter.
        ? The wallpaper is striped.
    """,
    "decoy": """
        + scene6 shows a blue 7, but it is stamped VOID.
        - Blue is 7.
    """,
    "size_order": """
        + The largest digit is 1, the second largest 0, the second smallest 8 and the smallest 9.
        + The caption says to go from largest to smallest.
        - The caption says SMALLEST PRINT FIRST.
        + From biggest to smallest: 1, 0, 8, 9.
        - The 8 is the biggest.
    """,
    "roman_numerals": """
        + I see II marked 1st, I marked 2nd, VIII marked 3rd and IX marked 4th.
        - IX equals 8.
        + VIII = 8 and I = 1.
    """,
    "letter_code": """
        + The first row is G J V C, the second row is X W F Z and the third row is S D N M.
        + Row 1: GJVC
        - Row 2 reads G, J, V, C.
        + 1st: row 2, column 3 → F
        - The letter in the second row, third column is W.
        + The code is FCXJ.
    """,
    "counting": """
        + I count five triangles, one star, six squares and 4 circles.
        - There are three circles.
        + There are four shapes on the strip: star, square, triangle, circle.
    """,
    "clock_faces": """
        + The green clock points to eight o'clock and the blue one shows 2:00.
        - The red clock reads 3 o'clock.
    """,
    "torn_note": """
        + The left piece says THE SECRET with 10, and the right piece says CODE IS with 89.
        - The right piece shows 98.
        + 10 + 89 = 1089
    """,
    "keypad_path": """
        + The keypad reads 4 5 3 / 7 1 2 / 9 8 6.
        + It starts at middle right, goes to the centre, then bottom centre and ends at bottom left.
        - The top-left key is 1.
    """,
    "digit_shift": """
        + It starts with 0258 and the changes are +1, −2, +3, +1.
        + 5 + 3 = 8 and 2 - 2 = 0.
        - 8 + 1 = 7
        - 0258.
        - The changes are +1, +2, +3, +1.
    """,
    "trophy_order": """
        + Trophy A is blue, B is yellow, C is green and D is red.
        + A poster says blue, then red, then green.
        - Yellow goes before green.
        - A is red.
        + So the order is A, D, C, B.
    """,
    "bottle_levels": """
        + Bottle D is the fullest and B is the emptiest.
        - C is fuller than A.
    """,
    "book_years": """
        + The star is 1859, the circle 1894, the triangle 1915 and the square 1929.
        + So book A is the oldest and B is the newest.
        - The square book was printed in 1915.
    """,
    "box_weights": """
        + The triangle is heavier than the circle, and the star is lighter than the circle.
        - The square isn't heavier than the triangle.
        + So star < circle < triangle < square.
        - Box C is the lightest.
    """,
    "props": """
        + The coin in scene4 can be used on the money box in scene5.
        - scene2 shows a hammer.
        + The coin is of no use on the bicycle.
        - The coin fits the bicycle.
        - <ans>bicycle, scene2</ans>
    """,
    "sentences": """
        + The left tower has two blue blocks, and the middle tower has no blue blocks.
        - The second tower has two blue blocks.
        + There are 2 blue blocks in box 1 and no blue blocks in box 3.
        - So the statement is false.
    """,
}
LINES = [
    (room, line.strip()[2:], {"+": True, "-": False, "?": None}[line.strip()[0]])
    for room, text in WORDINGS.items()
    for line in text.strip().splitlines()
]
SEEN = "scene5 shows a green 8, a blue 1, a yellow 0 and a red 9. "
STRIP = "The strip reads blue, yellow, green, red. "


@pytest.mark.parametrize(("room", "step", "correct"), LINES)
def test_steps(room, step, correct):
    (verdict,) = judged(room, step).steps
    assert verdict.correct is correct


@pytest.mark.parametrize("suite", ["starter", "cvqa", "cpvqa,decoys=1", "sentences"])
def test_a_levels_own_key_steps_earn_full_marks(suite):
    for level in load_suite(suite, "train", 40):
        (path,) = level.exit.solution.paths
        judgment = judged(level, "\n".join(step.text for step in path))
        assert all(judgment.key_steps[0]), level.id
        assert all(step.correct and step.relevant for step in judgment.steps), level.id


@pytest.mark.parametrize(
    ("room", "reply", "found"),
    [
        ("colour_order", "1089", "0001"),
        ("colour_order", SEEN + "The code is 8109.", "1000"),
        ("colour_order", SEEN + STRIP + "The code is 1089.", "1101"),
        ("colour_order", STRIP + "Blue 1, yellow 0, green 8, red 9. <ans>1089</ans>", "1111"),
        ("colour_order", "The 8 is green, the 1 is blue and the 0 is yellow.", "0000"),
        ("colour_order", "The strip does not read blue, yellow, green, red.", "0000"),
        ("colour_order", "It is 1089 or 8109.", "0000"),
        ("plain_code", "The code is 1089.", "01"),
        ("plain_code", "The sign reads 1089, so that is the code.", "11"),
        ("digit_shift", "0+1=1\n2-2=0\n5+3=8\n8+1=9\nAnswer: 1089", "0011"),
    ],
)
def test_key_steps(room, reply, found):
    assert judged(room, reply).key_steps == (tuple(each == "1" for each in found),)


@pytest.mark.parametrize(
    ("room", "step", "error"),
    [
        ("colour_order", "The 8 is blue.", "visual perception"),
        ("box_weights", "The star is heavier than the circle.", "visual reasoning"),
        ("colour_order", "So the code is 8109.", "logical reasoning"),
        ("digit_shift", "5 + 3 = 9", "calculation"),
    ],
)
def test_error_types(room, step, error):
    assert judged(room, step).steps[0].error == error


@pytest.mark.parametrize(
    ("reply", "valid", "error"),
    [
        ("Red is 4. Wait, red is 9.", True, None),
        ("Red is 4. Let me check again. Red is 7.", False, "ineffective"),
        ("Red is 9. Let me double-check: red is 9.", False, "repetition"),
        ("Red is 9. I should verify that once more, let me re-read it.", False, "incompleteness"),
        ("Red is 9. Actually, red is 4.", False, "interference"),
        ("Red is 9. Wait, the light is poor.", None, None),
    ],
)
def test_reflections(reply, valid, error):
    (reflection,) = judged("colour_order", reply).reflections
    assert (reflection.step, reflection.valid, reflection.error) == (1, valid, error)


def test_distractors_are_irrelevant_and_plans_are_not_counted():
    reply = "Let me look at each scene. scene3 advertises a bake sale. scene4 shows a bus. " + STRIP
    plan, known, unknown, strip = judged("colour_order", reply).steps
    assert plan.kind == "background"
    assert (known.correct, known.relevant) == (True, False)
    assert (unknown.correct, unknown.relevant) == (None, False)
    assert strip.relevant
    assert judged("colour_order", "scene5 shows a mess.").steps[0].relevant


def test_a_users_own_facts_and_several_solutions():
    def seen(*fact):
        facts = [Fact(**dict(zip(Fact.model_fields, fact, strict=True)))]
        return KeyStep(kind="see", text="...", view="scene1", facts=facts)

    cat, jars = seen("cat", "colour", "black"), seen("shelf", "jars", "3")
    paths = ((cat, jars), (jars, KeyStep(kind="conclude", text="No facts here.")))
    question, solution = Question(task="password", text="Code?"), Solution(answer="7", paths=paths)
    reply = "The cat is white. On the shelf there are three jars."
    judgment = FactJudge().judge(Case(question, solution, {}, reply))
    assert [step.correct for step in judgment.steps] == [False, True]
    assert judgment.key_steps == ((False, True), (True, None))
    # The first sentence may state a key step in words that the judge cannot read.
    vague = Case(question, solution, {}, "The pet is as dark as coal. The shelf has three jars.")
    assert FactJudge().judge(vague).key_steps == ((None, None), (True, None))


def test_bullets_belong_to_the_scene_above_them():
    reply = 'Scene 2:\n- a green 8\n**Scene 5:**\n- a green 8\n- a sign: "0 1 8 9"\nRed is last.'
    verdicts = [step.correct for step in judged("colour_order", reply).steps]
    assert verdicts == [None, False, None, True, False, True]


def test_every_prop_is_known_by_its_name():
    assert [sole_term(thing.name) for thing in THINGS] == [("thing", t.name) for t in THINGS]


def test_thinking_is_graded_and_list_numbers_stay_with_their_step():
    reply = "<think>1. Red is 9. 2. Blue is 1.</think>The code is 1089."
    assert case("colour_order", reply).steps == (
        "1. Red is 9.",
        "2. Blue is 1.",
        "The code is 1089.",
    )


@settings(max_examples=120)
@given(
    st.sampled_from(list(WORDINGS)),
    st.lists(
        st.sampled_from(sorted({w for _, s, _ in LINES for w in s.split()})) | st.text(max_size=4)
    ),
)
def test_any_text_gets_a_verdict_for_each_step(room, words):
    reply = case(room, " ".join(words))
    assert len(FactJudge().judge(reply).steps) == len(reply.steps)
