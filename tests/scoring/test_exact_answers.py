"""Model-written replies of the kinds that models produce, each with the value that it gives."""

import pytest

from escape_env.answers import read_answer
from escape_env.scoring import Mark, score_reply
from levels.question import DIGITS, LETTERS, Question, Solution

CODE = "What is the 4-digit code? Reply like this: ANSWER: 1234"
ORDER = "The trophies are A to D from the left, so they stand as ABCD. Order them."
FIGURES = "Which comes next?\nA. red circle\nB. blue square\nC. two dots\nD. red circle with a dot"


def shapes(task, text, alphabet):
    return [
        Question(task=task, text=text),
        Question(task=task, text=text, alphabet=alphabet, length=4),
    ]


KINDS = {
    "digits": (shapes("password", CODE, DIGITS), {
        "2536": [
            "2536", " 2536.", "**2536**", "`2536`", '"2536"', "2 5 3 6", "2, 5, 3, 6", "2,536",
            "25 36", "25-36", "２５３６", "٢٥٣٦", "②⑤③⑥", "2️⃣5️⃣3️⃣6️⃣", "25\u200b36", "[2, 5, 3, 6]",
            "2 → 5 → 3 → 6", "2->5->3->6", "2, 5, 3, and 6", "2 then 5 then 3 then 6", "2\n5\n3\n6",
            "**2** **5** **3** **6**", "two five three six", "The code is Two-Five-Three-Six.",
            r"\boxed{2536}", r"So $\boxed{\text{2536}}$ it is, not 6352.", r"\(2\,5\,3\,6\)",
            '{"code": "2536", "confidence": 0.95}', '{"seen": 1987, "answer": 2536}',
            '```json\n{"answer": "2536"}\n```', "<ans>2536</ans>", "<answer>\n2536\n</answer>",
            "<think>Maybe 1111. The code is 9999.</think>2536", "The code is 9999.</think>\n2536",
            "密码是2536。", "Der Code lautet 2536.", "2536<end_of_utterance>", "~~6352~~ 2536",
            "The code is 2536, not 6352.", "Not 6352 but 2536.", "It isn't 6352. It's 2536.",
            "The code is 6352. Wait, no, it is 2536.", "Answer: 6352. Actually, it's 2536.",
            "The code is 6352... scratch that. 2536", "1987 is a decoy; the keypad wants 2536.",
            "The calendar says 1987, but the code is 2536.", "The code is 2536 (the year is 1987).",
            "The code is 2536. The decoy code is 1987.", "The note shows 6352, which gives 2536.",
            "The code is 4 digits long: 2536", "The four-digit code is 2536", "2536 2536 2536",
            "Scene 3 shows 2536.", "In scene 2, 2536 is on the wall.", "2536 (I am 90% sure)",
            "Red is 2, blue is 5, green is 3 and pink is 6, so 2536.", "The 1st digit is 2. 2536",
            "1. Look at the desk\n2. Read the note\n3. Enter 2536", "The code is:\n\n2536",
            "2536 is the code, and 1987 is the year.", "I think the code is probably 2536.",
            "The code is 2536. I am not sure.", "The code for the door in scene 1 is 2536.",
            f"{CODE}\n2536", "ANSWER: <code>\nANSWER: 2536", "The code is 2536 (2-5-3-6).",
            "The code is 2536. 2 is red, and 5 is blue.", "The code is 2-5-3-6. 4 clues agree.",
            "2536\n\nThe calendar shows 1987 as well.", "Final answer: 2536. The code is not 1987.",
            "The USB port is next to a screen with 2536.", "The EXIT sign hangs over 2536.",
            "The code is 2536 and 1987 is a year.", "The code is 2, 5, 3, 6, one digit a clue.",
            "The code is 2536, but I could be wrong.", "The number displayed is 2536.",
            "4067 is stamped VOID. The other note says 2536.", "4067 (VOID), 2536",
            "The VOID card shows 4067, the other 2536.", "The card marked VOID\n2536", "2 5 3 6是",
        ],
        "0420": ["0420", "The code is 0-4-2-0", "zero four two zero", '{"answer": "0420"}'],
        "7315": ["The code is 7315", "The code is 2536. Sorry, I meant 7315."],
        "25361": ["25361", "The code is 2-5-3-6-1."],
        None: [
            "", "   ", "I cannot tell.", "The code is unknown.", "The code is not visible.", "N/A",
            "unknown", "UNKNOWN", "None", "The code is XXXX.", "ANSWER: <code>", "The code is ????",
            "The code is not 2536.", "I don't think it's 2536.", "2536 is wrong.", CODE,
            "2536 or 6352", "The code is either 2536 or 6352.", "The code is 2536, or maybe 6352.",
            "It could be 2536. It could be 6352.", "2536/6352", "Answer: 2536, 6352, 3526",
            "2536\n6352\n3526", "1. 2536\n2. 6352", "The code is 2536, but it might be 6352.",
            "Answer:\n2536\n6352\n3526", "The code is 2536 (or 6352).",
            "The code is 2536. Wait, that's wrong.", "<think>The code is 2536",
            "I can't determine the code. The calendar shows 1987.", "I need to see scene 3.",
            "A code such as 1234 would fit.", "There are 3 boxes and 2 chairs.",
            "It is a 4-digit code.", "The code is on the poster.", "The code is hidden.",
            "Neither 2536 nor 6352 works.", "inspect scene3", "The code is 25?6.",
        ],
    }),
    "letters": (shapes("password", "Which word opens the box?", LETTERS), {
        "BOLT": [
            "BOLT", "bolt", "Bolt.", "B-O-L-T", "b o l t", "The password is bolt.", "ＢＯＬＴ",
            'The word is "bolt".', "The letters spell BOLT.", "I read the USB label: BOLT",
            "The code is BOLT, not BLOT.", "I think I see B, O, L, T", "Answer: bolt",
            "Ignoring the VOID grid, BOLT", "BOLT (the VOID grid is ignored)",
        ],
        "FIVE": ["FIVE"],
        "LOOK": ["LOOK", "The code is LOOK."],
        None: ["The code is here.", "I do not know", "BOLT or BLOT", "It is very dark"],
    }),
    "order": (shapes("sequence", ORDER, LETTERS), {
        "BCDA": [
            "BCDA", "bcda", "b, c, d, a", "B C D A", "B → C → D → A", "B > C > D > A", "B-C-D-A",
            r"$B \to C \rightarrow D \to A$", '["B", "C", "D", "A"]', "(B), (C), (D), (A)",
            "B, then C, then D, and finally A", "B, C, D and A.", "1. B\n2. C\n3. D\n4. A",
            "- B\n- C\n- D\n- A", "Trophy B, Trophy C, Trophy D, Trophy A", "it goes bcda I think",
            "From ABCD we get BCDA.", "The original order is ABCD. The new one is BCDA.",
            "BCDA rather than ABCD", f"{ORDER} BCDA", "The order is B, C, D, A. A is last.",
            "A poster shows the order: B, C, D, A", "B is red and A is blue. Order: BCDA",
            "B (red), C (blue), D (green), A (gold)", "First B, second C, third D, fourth A.",
            "The order is B, C, D, A because A is the smallest.", "ABCD -> BCDA",
        ],
        "ABCD": ["A, B, C, D", "The order is ABCD."],
        None: ["BCDA or BCAD", ORDER, "A poster hangs there.", "The trophies are A to D."],
    }),
    "keypad of letters": (shapes("sequence", ORDER, LETTERS)[1:], {
        "BCDA": [
            "B (1831), C (1866), D (1950), A (1971)", "B (2 kg), C (3 kg), D (5 kg), A (8 kg)",
        ],
    }),
    "phrase": ([Question(task="sequence", text="Order the lights.")], {
        "REDGREENBLUE": [
            "red, green, blue", "Red -> Green -> Blue", "The order is red, green, blue.",
        ],
        "A7X2": ["A7X2", "The code is a7x2.", "A-7-X-2"],
        "1027": ["10, 2, 7", "The order is 10, 2, 7."],
        "↑↓←→": ["↑↓←→", "Answer: ↑ ↓ ← →"],
        "ECLAIR": ["Éclair"],
    }),
    "choice": ([Question(task="choice", text=FIGURES, options=tuple("ABCD"))], {
        "B": [
            "B", "b", "(b)", "B)", "B.", "**B**", "Ｂ", "Option B", "option b is right", "[B]",
            "<ans>B</ans>", "<ans> Option B </ans>", "<ANS>b</ANS>", r"\boxed{B}", "答案是B",
            '{"answer": "B"}', "The answer is b.", "blue square", "It is the Blue Square.",
            "B. blue square", "B: A square comes next", "A square follows, so B.", "I'd say B",
            "B is correct because A and C are round.", "Not A, not C, not D. B.",
            "the second option",
            "A is wrong. C is wrong. D doesn't fit. That leaves B.", "A and C are wrong; B fits.",
            "The answer is B, not A.", "Answer: A. Wait, it turns. It must be B.",
            "Put it as <ans>X</ans>. <ans>B</ans>", f"{FIGURES}\nAnswer: B", "Answer:\nB",
            "The answer is B. Option C has too few sides, and D too many.",
            "The answer is B, and C has too few sides.", "A 3-D shape, e.g. a cube: B",
            "<think>A? C?</think>B", "The answer is a square, which is B.",
            "The answer is B. Wait, let me check C: it has dots. Yes.",
            "Options:\nA: round\nB: square\nC: dots\nThe best option is B.",
            "B\n\nA circle would repeat, and C has dots.", "The answer is (B). A. is too round.",
        ],
        "A": [
            "A", "a", "A.", "Answer: A", "A is the answer.", "The answer is A because it is red.",
        ],
        "D": ["red circle with a dot", "D. A ring inside a square"],
        None: [
            "A or B", "B/C", "The answer is B or C.", "Answer: A, B, C, D", "E", "A B C D", FIGURES,
            "A picture of a dog", "I can't tell whether it is B.", "None of them", "It is not B.",
            "<ans>OptionX</ans>", "A. red circle\nB. blue square", "Both B and C are correct.",
            "<ans>A/B/C/D</ans>", "<ans></ans>",
        ],
    }),
    "truth": ([Question(task="true_false", text="There is no blue square. True or false?")], {
        "true": [
            "true", "True.", "TRUE", "Yes", "yes, there is no blue square", "It is not false.",
            "The statement is correct.", "<ans>true</ans>", '{"answer": true}', "1",
            "No square is blue, so it is true.", "True or false? True", "True, not false.",
            "False. Wait, no. True.", "The statement is true: no square is blue.",
            "It would be false if one were blue. Answer: true", "True. There is no such square.",
        ],
        "false": [
            "False", "no", "No, there is one.", "That isn't true.", "Incorrect.", "untrue", "0",
            "The statement is **false**.",
            "It is true that one is red, but the statement is false.",
            "The claim cannot be true.", "No there is a blue one",
        ],
        None: [
            "True or false", "There is no blue square.", "I have no idea.", "Nothing is noted.",
            "It may be true or false.", "I cannot tell if it is true.", "true/false", "Yes and no.",
        ],
    }),
}  # fmt: skip
CASES = [
    pytest.param(question, reply, value, id=f"{kind}-{question.length}-{reply[:50]}")
    for kind, (questions, replies) in KINDS.items()
    for question in questions
    for value, texts in replies.items()
    for reply in texts
]


@pytest.mark.parametrize(("question", "reply", "value"), CASES)
def test_reply_gives_its_value(question, reply, value):
    reading = read_answer(reply, question)
    assert (reading and reading.value) == value
    if value:
        assert read_answer(value, question).value == value


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("<think>2536?</think> The **4-digit** code is **２５３６**!", "２５３６"),
        ("Not 1111. The code is 2-5-3-6.", "2-5-3-6"),
    ],
)
def test_span_points_into_the_original_reply(reply, shown):
    [(start, end)] = read_answer(reply, Question(task="password", text="Code?")).spans
    assert reply[start:end] == shown


def test_any_listed_answer_counts_however_it_was_written():
    question = Question(task="password", text="Code?")
    solution = Solution(answer="open sesame", other_answers=("12:30", "let me in"))
    assert score_reply("The password is Open Sesame.", question, solution).strict == 1
    assert score_reply("Let me in.", question, solution).strict == 1
    assert score_reply("1230", question, solution) == Mark(1.0, 1, "1230")
    assert score_reply("1231", question, solution) == Mark(0.0, 0, "1231")
    assert score_reply("I cannot tell.", question, solution) == Mark(0.0, 0, None)
