"""Model-written prose: a verdict among comparisons, and a word that stands in a sentence."""

import pytest

from escape_env.answers import read_answer
from levels.question import LETTERS, Question


def choice(text, *options):
    lines = [f"{label}. {words}" for label, words in zip(LETTERS, options, strict=False)]
    labels = tuple(LETTERS[: len(options) or 4])
    return [Question(task="choice", text="\n".join([text, *lines]), options=labels)]


KINDS = {
    "next": (choice("Which figure comes next?"), {
        "A": [
            "Figure A seems to be the closest match, whereas figure D is rotated.",
            "A best continues the series. B repeats the first panel.",
            "Compared with B, figure A is the better fit.", "Of A and B, A is more likely.",
            "Panel A more closely follows the rule than panel C does.",
        ],
        "C": [
            "The figure that best fits is C. B is too small and D has a gap.",
            "B has the right outline. D has the right shading. Overall, C fits best.",
            "While B is similar, C is the only figure that has five dots.",
            "Figure C is the best match. B fits the outline, but has too few dots.",
            "Figure C continues the pattern, and figures A, B and D do not.",
            "I would select picture C here. Picture B has four dots.",
            "I can't tell for sure, but C is the most likely. B looks too dark.",
            "A is the best fit for the first row. So the next figure is C.",
            "(A) three dots\n(B) four dots\n(C) five dots\n(D) six dots\n\nC",
            "C\n\nB is the best fit for the first row only.",
            "Figure C, with its five dots, is the best fit. Figure B has four.",
            "I believe figure (C), option C in the grid, is most likely. Figure B is dull.",
            "Looking at B and D, neither works. The closest match is:\n(C) five dots",
            "A不对，应选C。", "A와 B는 아니고 정답은 C입니다.", "Bではなく、答えはCです。",
            "B no encaja. La respuesta correcta es C.", r"B grows. \fbox{C}",
        ],
        None: [
            "Figure A has three dots. Figure B has four.", "Figure A has more dots than figure B.",
            "Figure A is darker than figure B.", "A and B fit equally well.",
            "Figure B or figure C is the most likely.", "Figures B and C are the best matches.",
            "Figure B is the most likely, but C is also possible.",
            "Figure B is the best match. It could also be C.",
            "Figure B is the best match. Figure C fits just as well.",
            "Figure B is the best match for the shape. Figure C is the best match for the colour.",
            "Figure B matches the pattern. Figure C matches it too.",
            "Figure B is the least likely. Figure C has five dots.",
            "Figure B is not the best fit. Figure C has five dots.",
            "Figure B is the second best. Figure C has five dots.",
            "Figure B matches the outline, but has too few dots. Figure C has five.",
            "If the dots grow, figure B is the best fit. Figure C has stripes.",
            "Is figure B the best fit? Figure C has five dots.",
            "At first figure B seems the best fit. Figure C has five dots.",
            "Figure B is the best fit. Wait, figure C has five dots.",
            "Figure B looks better than C, but I cannot tell.",
            "Neither figure B nor figure C is the best fit.", "The first one is larger than B.",
            "The options are:\n(A) a ring\n(B) a square", "A\n\nB", "(A) a ring\n\n(B) a square",
            "Figure B looks better than C. So figure D has five dots.",
            "Option A is the most likely distractor. Option C has five dots.",
            "B would be the best if it had five dots. C has five.",
            "A matches the first panel, and B has five dots.",
            "B is most likely wrong. C has five dots.", "B is the best fit? No. C has five dots.",
            "It's a toss-up: B is the best fit for shape, C for colour.",
            "Some would say B is the best fit, but I disagree. C has five dots.",
            "The one with the fewest dots is A. Figure B has five.",
            "The first figure is A. The second figure is B.",
        ],
    }),
    "closer": (choice("Which point is closer to the camera?", "A is closer", "B is closer"), {
        "A": [
            "A is closer to the camera. Point B lies on the far wall.",
            "Point A appears nearer than point B, which is behind the tree.",
            "Point B is further back, while point A is closer.",
        ],
        None: ["Point A is farther away than point B.", "A. A is closer\nB. B is closer"],
    }),
    "far": (choice("Which point is farther away?", "Point A", "Point B"), {
        "B": ["Point B is farther than point A. Point A is closer to the lens."],
        None: ["Point A is closer than point B."],
    }),
    "style": (choice("Which has the same style?", "the second image", "the third image"), {
        "B": ["So the third image shares the same style, while the second image is a sketch."],
        None: ["The second image (B) is most similar. The third image is a sketch."],
    }),
    "odd": (choice("Which figure does not belong?"), {
        "C": ["Figure A matches figure B. Figure C is the odd one out."],
        None: ["Figure A is most similar to the rest. Figure C has a gap."],
    }),
    "refusal": (choice("Is it locked?", "Open", "Locked", "Not enough information"), {
        "C": ["Not enough information.", "(C) Not enough information"],
    }),
    "word": ([
        Question(task="password", text="Which word opens the box?"),
        Question(task="password", text="Which word opens the box?", alphabet=LETTERS, length=4),
    ], {
        "MARS": [
            "Taking the first letter of each, we get **Mars**.", "Shifted back, it becomes Mars.",
            "The letters spell mars.", 'Read backwards, it gives "mars".', "So we get **mars**!",
            "The hidden planet is Mars.", "**Mars** is the answer, since it is red.",
            "Together they form the word **Mars**, a planet.",
            "The note reads Sram, so we get Mars.",
        ],
        None: [
            "We get **Mars** or **Moon**.", "We get Mars, or maybe Moon.", "It is not Mars.",
            "The picture is **dark**.", "I get lost.", "**Clue**: the wall has marks on it.",
            "I cannot tell. The planet on the poster is Mars.",
        ],
    }),
    "phrase": ([Question(task="password", text="What do you say?")], {
        "OPENSESAME": ["Putting both halves together, we get **Open Sesame**."],
        "2536": [
            "The planet is Mars, and the keypad wants 2536.", "비밀번호는 2536입니다.",
            "2536 is more likely than 6352.", "It shows 6352. <|begin_of_box|>2536<|end_of_box|>",
        ],
    }),
}  # fmt: skip


@pytest.mark.parametrize(
    ("question", "reply", "value"),
    [
        pytest.param(question, reply, value, id=f"{kind}-{question.length}-{reply[:70]}")
        for kind, (questions, replies) in KINDS.items()
        for question in questions
        for value, texts in replies.items()
        for reply in texts
    ],
)
def test_prose_gives_its_value(question, reply, value):
    reading = read_answer(reply, question)
    assert (reading and reading.value) == value
